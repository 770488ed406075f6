package mailsift.sort;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.SentMessage;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/** The differences between one folder on the server and its sync state. */
final class FolderChanges {
  /** A known copy whose flags differ from {@code previousFlags}. */
  record FlagChange(MessageCopy copy, MessageFlags previousFlags) {}

  /**
   * A copy with a new UID, and its timestamps on the server.
   *
   * @param saveDate null if the server does not record it, or it was not requested
   */
  record Arrival(MessageCopy copy, Instant internalDate, @Nullable Instant saveDate) {
    /** Returns the best estimate of when the copy entered its folder. */
    Instant getArrivalTime() {
      return saveDate == null ? internalDate : saveDate;
    }

    boolean isUnknownTo(SyncStateRepository syncState) {
      return syncState.findMessageState(copy.fingerprint()) == null;
    }
  }

  FolderSyncState folderState;

  /** The local time of the previous scan; null if the folder is new or has a new UIDVALIDITY. */
  @Nullable Instant previousScanTime;

  /** The UIDNEXT of the previous scan; 0 if unknown. */
  long previousUidNext;

  /** The number of UIDs that were assigned and expunged between the previous scan and this one. */
  long skippedUidCount;

  /** In ascending UID order. */
  final List<Arrival> arrivals = new ArrayList<>();

  final List<MessageCopy> copiesToSave = new ArrayList<>();
  final List<MessageCopy> removedCopies = new ArrayList<>();
  final List<AddedCopy> addedCopies = new ArrayList<>();
  final List<FlagChange> flagChanges = new ArrayList<>();
  final List<SentMessage> sentMessages = new ArrayList<>();

  /** The end time of the period that each digest message covers, by fingerprint. */
  final Map<Long, Instant> digestEndTimes = new HashMap<>();

  FolderChanges(FolderSyncState folderState) {
    this.folderState = folderState;
  }

  void addCopy(MessageCopy copy, AddedCopy.Kind kind) {
    copiesToSave.add(copy);
    if (copy.isNotDeleted() && copy.getRole() != FolderRole.SENT) {
      addedCopies.add(new AddedCopy(copy, kind));
    }
  }

  void addFlagChange(MessageCopy previousCopy, MessageFlags flags) {
    MessageCopy copy =
        new MessageCopy(
            previousCopy.folder(), previousCopy.uid(), previousCopy.fingerprint(), flags);
    if (previousCopy.isNotDeleted()) {
      copiesToSave.add(copy);
      flagChanges.add(new FlagChange(copy, previousCopy.flags()));
    } else {
      // Some clients undo a move by clearing \Deleted on the source copy.
      addCopy(copy, AddedCopy.Kind.OLD);
    }
  }

  /** Returns the added copies other than the {@code newestCount} with the highest UIDs. */
  Stream<MessageCopy> findCopiesBeforeNewest(long newestCount) {
    return addedCopies.stream()
        .map(AddedCopy::copy)
        .sorted(Comparator.comparingLong(MessageCopy::uid).reversed())
        .skip(newestCount);
  }

  /** Sets the kind of the added copies that are among {@code copies}. */
  void markCopies(Set<MessageCopy> copies, AddedCopy.Kind kind) {
    addedCopies.replaceAll(
        added -> copies.contains(added.copy()) ? new AddedCopy(added.copy(), kind) : added);
  }

  FolderRole getRole() {
    return folderState.folder().getRole();
  }

  /** Returns the copies that were expunged or are newly seen with {@code \Deleted}. */
  Stream<MessageCopy> findDepartedCopies() {
    return Stream.concat(
        removedCopies.stream(), copiesToSave.stream().filter(copy -> !copy.isNotDeleted()));
  }

  boolean isEmpty() {
    return copiesToSave.isEmpty() && removedCopies.isEmpty() && skippedUidCount == 0;
  }
}
