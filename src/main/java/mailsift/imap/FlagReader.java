package mailsift.imap;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import mailsift.imap.response.ResponseStreams;
import mailsift.imap.response.SaveDateItem;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore.FlagListing;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UidRange;
import org.eclipse.angus.mail.iap.CommandFailedException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.UID;
import org.eclipse.angus.mail.imap.protocol.UIDSet;

/** Fetches the UIDs, flags and save dates of the messages in a folder. */
final class FlagReader {
  private static final int MAX_ATTEMPTS = 3;

  private final ImapSession session;
  private final FlagChecksum checksum;
  private Optional<String> allMailFolder = Optional.empty();
  private Predicate<FetchResponse> archiveFilter = _ -> true;
  private int folderNamesHash;

  FlagReader(ImapSession session) {
    this.session = session;
    checksum = new FlagChecksum(session);
  }

  void updateFolderRoles(FolderRoleResolver roles) {
    allMailFolder = roles.getAllMailFolder();
    archiveFilter = GmailExtensions.createArchiveFilter(roles.getListedNames());
    folderNamesHash = Set.copyOf(roles.getListedNames()).hashCode();
  }

  /**
   * Returns the version of the folder that was just opened with the result {@code info}, if it can
   * be determined. An optional folder has its version from STATUS, and no checksum covers the
   * labels that filter All Mail.
   */
  Optional<String> readVersion(String name, FolderRole role, MailboxInfo info)
      throws ProtocolException {
    Optional<String> version = computeVersion(name, info).map(FolderVersion::toString);
    return version.isPresent() || role.isOptional() || isAllMail(name)
        ? version
        : checksum.computeVersion(name, role, info);
  }

  /** Returns empty unless {@code info} has both HIGHESTMODSEQ and UIDNEXT. */
  private Optional<FolderVersion> computeVersion(String name, MailboxInfo info) {
    return Optional.of(
            new FolderVersion(
                info.highestmodseq,
                info.uidnext,
                info.total,
                isAllMail(name) ? folderNamesHash : 0))
        .filter(version -> version.highestModSeq() > 0 && version.uidNext() > 0);
  }

  long findMinUidOfNewest(Folder folder, int count) throws ProtocolException {
    int olderCount = session.selectForReading(folder).total - count;
    SortedMap<Long, MessageFlags> newestFlags =
        olderCount > 0
            ? fetchWithRetry("FETCH " + (olderCount + 1) + ":* (UID FLAGS)", _ -> true)
            : new TreeMap<>();
    return newestFlags.isEmpty() ? 1L : newestFlags.firstKey();
  }

  /**
   * Fetches {@code uids} from the selected folder, ignoring unsolicited responses for other UIDs.
   */
  Map<Long, MessageFlags> fetchFlags(Collection<Long> uids) throws ProtocolException {
    Map<Long, MessageFlags> flagsByUid =
        fetchWithRetry("UID FETCH " + ImapSession.formatUidSet(uids) + " (UID FLAGS)", _ -> true);
    flagsByUid.keySet().retainAll(Set.copyOf(uids));
    return flagsByUid;
  }

  /** Implements {@link mailsift.mailstore.MailStore#fetchSaveDates} for one batch of UIDs. */
  Map<Long, Instant> fetchSaveDates(Folder folder, Collection<Long> uids) throws ProtocolException {
    Map<Long, Instant> datesByUid = new TreeMap<>();
    session.selectForReading(folder);
    try {
      return session.sendWithFallback(
          SaveDateItem.NAME,
          () -> {
            session.fetch(
                "UID FETCH " + ImapSession.formatUidSet(uids) + " (UID SAVEDATE)",
                response ->
                    SaveDateItem.findSaveDate(response)
                        .filter(_ -> response.getItem(UID.class) != null)
                        .ifPresent(date -> datesByUid.put(response.getItem(UID.class).uid, date)));
            return datesByUid;
          },
          Map::of);
    } catch (CommandFailedException _) {
      // A message was expunged concurrently (RFC 2180). The dates are optional evidence.
      return datesByUid;
    }
  }

  Map<Long, MessageFlags> fetchFlagsFrom(Folder folder, long minUid) throws ProtocolException {
    return session.selectForReading(folder).total == 0
        ? Map.of()
        // The range "N:*" includes the last message even if its UID is below N.
        : fetchWithRetry(
                "UID FETCH " + minUid + ":* " + getFetchItems(folder), getMessageFilter(folder))
            .tailMap(minUid);
  }

  /**
   * Fetches the changes since {@code previous} with CHANGEDSINCE (RFC 7162), or returns empty if a
   * full scan is required. Without QRESYNC, only the message count shows that nothing was expunged.
   */
  Optional<FlagListing> fetchChangesSince(Folder folder, long minUid, FolderVersion previous)
      throws ProtocolException {
    FolderVersion current =
        computeVersion(folder.name(), session.selectForReading(folder)).orElse(null);
    if (current == null
        || current.filterHash() != previous.filterHash()
        || current.highestModSeq() < previous.highestModSeq()
        || current.messageCount() == 0
        || current.uidNext() <= minUid) {
      return Optional.empty();
    }
    // A message that arrived during the previous scan may have been recorded and then expunged.
    List<UidRange> ranges =
        new ArrayList<>(List.of(UidRange.startingAt(Math.max(minUid, previous.uidNext()))));
    SortedMap<Long, MessageFlags> flags = new TreeMap<>();
    TreeSet<Long> changedUids = new TreeSet<>();
    ResponseStreams.streamResponses(
        session.getConnection(),
        "UID FETCH %s:%s %s (CHANGEDSINCE %s%s)"
            .formatted(
                minUid,
                current.uidNext() - 1,
                getFetchItems(folder),
                previous.highestModSeq(),
                session.isQresyncEnabled() ? " VANISHED" : ""),
        response -> {
          if (response instanceof FetchResponse fetchResponse
              && fetchResponse.getItem(UID.class) != null
              && fetchResponse.getItem(FLAGS.class) != null
              // Unsolicited FETCH responses lack X-GM-LABELS.
              && (!isAllMail(folder.name()) || fetchResponse.getExtensionItems() != null)) {
            changedUids.add(fetchResponse.getItem(UID.class).uid);
            collectFlags(fetchResponse, getMessageFilter(folder), flags);
          } else if (response.keyEquals("VANISHED")) {
            for (UIDSet vanished :
                UIDSet.parseUIDSets(response.getRest().replaceFirst(".* ", ""))) {
              ranges.add(
                  new UidRange(
                      Math.max(minUid, Math.min(vanished.start, vanished.end)),
                      Math.max(vanished.start, vanished.end)));
            }
          }
        });
    changedUids.headSet(previous.uidNext()).stream()
        .filter(uid -> uid >= minUid)
        .forEach(uid -> ranges.add(new UidRange(uid, uid)));
    long addedCount =
        changedUids.stream()
            .filter(uid -> uid >= previous.uidNext() && uid < current.uidNext())
            .count();
    return session.isQresyncEnabled()
            || previous.messageCount() + addedCount == current.messageCount()
        ? Optional.of(new FlagListing(ranges, flags.tailMap(minUid)))
        : Optional.empty();
  }

  private String getFetchItems(Folder folder) {
    return isAllMail(folder.name()) ? "(UID FLAGS X-GM-LABELS)" : "(UID FLAGS)";
  }

  private Predicate<FetchResponse> getMessageFilter(Folder folder) {
    return isAllMail(folder.name()) ? archiveFilter : _ -> true;
  }

  private boolean isAllMail(String name) {
    return allMailFolder.equals(Optional.of(name));
  }

  /**
   * Retries after NO, which a server may return when another client has just expunged a message
   * (RFC 2180).
   */
  private SortedMap<Long, MessageFlags> fetchWithRetry(
      String command, Predicate<FetchResponse> filter) throws ProtocolException {
    for (int attempt = 1; ; attempt++) {
      try {
        SortedMap<Long, MessageFlags> flagsByUid = new TreeMap<>();
        session.fetch(command, response -> collectFlags(response, filter, flagsByUid));
        return flagsByUid;
      } catch (CommandFailedException e) {
        if (attempt == MAX_ATTEMPTS || ImapExceptionTranslator.isTransient(e)) {
          throw e;
        }
        session.getConnection().noop();
      }
    }
  }

  private static void collectFlags(
      FetchResponse response, Predicate<FetchResponse> filter, Map<Long, MessageFlags> flagsByUid) {
    UID uid = response.getItem(UID.class);
    FLAGS flags = response.getItem(FLAGS.class);
    if (uid != null && flags != null && filter.test(response)) {
      flagsByUid.put(uid.uid, FlagMapper.toMessageFlags(flags));
    }
  }
}
