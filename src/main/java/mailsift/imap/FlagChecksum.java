package mailsift.imap;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mailsift.imap.response.ResponseStreams;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageFlags;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;

/**
 * Computes a folder version without CONDSTORE, in one round trip: the folder's counters, and a hash
 * of its unread count and of the search results for the flags that few messages have.
 */
final class FlagChecksum {
  private static final List<String> SYSTEM_FLAG_KEYS = List.of("ANSWERED", "FLAGGED", "DELETED");

  private final ImapSession session;

  /** Cleared after a rejection, since some servers disconnect a client that repeats errors. */
  private boolean supportsKeywordSearch = true;

  FlagChecksum(ImapSession session) {
    this.session = session;
  }

  /**
   * Returns the version of the folder {@code name}, which was just opened with the result {@code
   * info}, or empty if the server rejects a command. It covers the newest messages, up to the
   * initial sync limit of {@code role}.
   */
  Optional<String> computeVersion(String name, FolderRole role, MailboxInfo info)
      throws ProtocolException {
    if (info.uidnext <= 0) {
      return Optional.empty();
    } else if (info.total == 0) {
      return Optional.of(FolderVersion.formatCounters(info.uidnext, 0, 0));
    }
    // Sequence numbers are stable while UIDNEXT and the message count are.
    String prefix = "SEARCH " + Math.max(1, info.total - role.getInitialSyncLimit() + 1) + ":* ";
    List<String> commands =
        Stream.concat(
                Stream.of("STATUS " + FolderStatusReader.quoteName(name) + " (UNSEEN)"),
                listSearchKeys(role).map(prefix::concat))
            .toList();
    List<String> results = new ArrayList<>();
    ResponseStreams.sendPipelined(
        session.getConnection(),
        commands,
        response -> {
          if (Stream.of("STATUS", "SEARCH", "ESEARCH").anyMatch(response::keyEquals)) {
            // ESEARCH repeats the command's tag, which differs each time.
            results.add(response.toString().replaceFirst("(?i)\\(TAG [^)]*\\)", ""));
          }
        });
    if (results.size() < commands.size()) {
      // If other commands failed too, the cause is not the keywords, and may be transient.
      supportsKeywordSearch &= results.size() != 1 + SYSTEM_FLAG_KEYS.size();
      return Optional.empty();
    }
    return Optional.of(FolderVersion.formatCounters(info.uidnext, info.total, results.hashCode()));
  }

  /** Some clients set a ham keyword on every message, and it is a label only in Junk. */
  private Stream<String> listSearchKeys(FolderRole role) {
    Stream<MessageFlags> keywordFlags =
        role == FolderRole.JUNK
            ? Stream.of(MessageFlags.JUNK, MessageFlags.NOT_JUNK)
            : Stream.of(MessageFlags.JUNK);
    return Stream.concat(
        SYSTEM_FLAG_KEYS.stream(),
        keywordFlags.filter(_ -> supportsKeywordSearch).map(FlagMapper::formatKeywordSearch));
  }
}
