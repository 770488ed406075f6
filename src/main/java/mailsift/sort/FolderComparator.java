package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import mailsift.mail.DigestHeader;
import mailsift.mail.Fingerprint;
import mailsift.mail.Message;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MailStore.FetchScope;
import mailsift.mailstore.MailStore.FetchedMessage;
import mailsift.mailstore.MailStore.FlagListing;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UidRange;
import mailsift.model.SentMessage;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.SyncStateRepository;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/** Compares the messages of one folder on the server with their saved copies. */
final class FolderComparator {
  /** What a scan retains of a fetched message. */
  private record IdentifiedMessage(
      long uid,
      Instant internalDate,
      long fingerprint,
      Optional<SentMessage> sentMessage,
      Optional<Instant> digestEndTime) {
    static IdentifiedMessage of(FetchedMessage fetched, Message message, boolean isInSentFolder) {
      return new IdentifiedMessage(
          fetched.uid(),
          fetched.internalDate(),
          Fingerprint.compute(message),
          isInSentFolder && message.isManuallySent()
              ? Optional.of(SentMessage.of(message, fetched.internalDate()))
              : Optional.empty(),
          DigestHeader.findEndTime(message));
    }
  }

  private final MailStore mailStore;
  private final SyncStateRepository syncState;
  private final BatchFetcher fetcher;
  private final ProgressMonitor progress;

  FolderComparator(SortContext context) {
    mailStore = context.mailStore();
    syncState = context.syncState();
    fetcher = new BatchFetcher(context.mailStore(), context.parser());
    progress = context.progress();
  }

  /**
   * Lists the changes after {@code sinceVersion}, or runs a full scan if it is null.
   *
   * @param previousUidNext the UIDNEXT of the previous scan, or 0 if it is unknown
   * @param kind the kind of each copy with a new UID
   */
  FolderChanges computeChanges(
      FolderSyncState folderState,
      @Nullable String sinceVersion,
      long previousUidNext,
      AddedCopy.Kind kind) {
    Folder folder = folderState.folder();
    long minUid = folderState.minUid();
    FlagListing listing =
        Optional.ofNullable(sinceVersion)
            .flatMap(version -> mailStore.fetchChangesSince(folder, minUid, version))
            .orElseGet(() ->
                new FlagListing(
                    List.of(UidRange.startingAt(minUid)),
                    mailStore.fetchFlagsFrom(folder, minUid)));
    Map<Long, MessageFlags> unmatchedFlags = new TreeMap<>(listing.flagsByUid());
    // A sweep also saves copies below minUid, which the listing does not cover.
    Set<MessageCopy> knownCopies =
        new LinkedHashSet<>(syncState.findCopiesInRange(folder, new UidRange(0, minUid - 1)));
    if (!knownCopies.isEmpty()) {
      unmatchedFlags.putAll(
          mailStore.fetchFlags(folder, knownCopies.stream().map(MessageCopy::uid).toList()));
    }
    listing
        .ranges()
        .forEach(range -> knownCopies.addAll(syncState.findCopiesInRange(folder, range)));
    FolderChanges changes = new FolderChanges(folderState);
    for (MessageCopy copy : knownCopies) {
      MessageFlags flags = unmatchedFlags.remove(copy.uid());
      if (flags == null) {
        changes.removedCopies.add(copy);
      } else if (!flags.equals(copy.flags())) {
        changes.addFlagChange(copy, flags);
      }
    }
    changes.previousUidNext = previousUidNext;
    if (previousUidNext > 0) {
      // A known copy in the range arrived during an earlier scan.
      long seenCount =
          Stream.concat(
                  listing.flagsByUid().keySet().stream(),
                  syncState.findCopiesInRange(folder, UidRange.startingAt(previousUidNext)).stream()
                      .map(MessageCopy::uid))
              .filter(uid -> uid >= previousUidNext && uid < folderState.uidNext())
              .distinct()
              .count();
      changes.skippedUidCount = Math.max(0, folderState.uidNext() - previousUidNext - seenCount);
    }
    fingerprintUnknownCopies(unmatchedFlags, changes, kind);
    changes.arrivals.sort(Comparator.comparingLong(arrival -> arrival.copy().uid()));
    if (!unmatchedFlags.isEmpty()) {
      // Some fetches failed. A null version forces a rescan even if the folder does not change.
      changes.folderState =
          new FolderSyncState(
              folder, minUid, folderState.lastChangeTime(), null, folderState.uidNext());
    }
    return changes;
  }

  /** Adds the save dates to the arrivals of {@code changes}, if the server records them. */
  void loadSaveDates(FolderChanges changes) {
    Map<Long, Instant> saveDates =
        mailStore.fetchSaveDates(
            changes.folderState.folder(),
            changes.arrivals.stream().map(arrival -> arrival.copy().uid()).toList());
    changes.arrivals.replaceAll(arrival ->
        new FolderChanges.Arrival(
            arrival.copy(), arrival.internalDate(), saveDates.get(arrival.copy().uid())));
  }

  /**
   * Adds each fetchable message of {@code unmatchedFlags} to {@code changes} and removes it from
   * the map. A body is fetched only if the fingerprint needs it.
   */
  private void fingerprintUnknownCopies(
      Map<Long, MessageFlags> unmatchedFlags, FolderChanges changes, AddedCopy.Kind kind) {
    Folder folder = changes.folderState.folder();
    boolean isSentFolder = folder.getRole() == FolderRole.SENT;
    try (ProgressMonitor.Task task =
        progress.startTask("Reading " + folder.name(), unmatchedFlags.size())) {
      for (FetchScope scope : List.of(FetchScope.HEADER, FetchScope.FULL)) {
        fetcher.fetchInBatches(
            folder,
            List.copyOf(unmatchedFlags.keySet()),
            scope,
            (fetched, message) ->
                scope == FetchScope.FULL || isSentFolder || !Fingerprint.needsBody(message)
                    ? Optional.of(IdentifiedMessage.of(fetched, message, isSentFolder))
                    : Optional.<IdentifiedMessage>empty(),
            batch ->
                batch
                    .flatMap(Optional::stream)
                    .forEach(message -> {
                      addArrival(
                          message,
                          requireNonNull(unmatchedFlags.remove(message.uid())),
                          changes,
                          kind);
                      task.advance(1);
                    }));
      }
    }
  }

  private static void addArrival(
      IdentifiedMessage message, MessageFlags flags, FolderChanges changes, AddedCopy.Kind kind) {
    MessageCopy copy =
        new MessageCopy(changes.folderState.folder(), message.uid(), message.fingerprint(), flags);
    changes.addCopy(copy, kind);
    changes.arrivals.add(new FolderChanges.Arrival(copy, message.internalDate(), null));
    message.sentMessage().ifPresent(changes.sentMessages::add);
    message
        .digestEndTime()
        .ifPresent(endTime -> changes.digestEndTimes.put(copy.fingerprint(), endTime));
  }
}
