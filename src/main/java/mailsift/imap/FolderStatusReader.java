package mailsift.imap;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import mailsift.imap.response.ResponseStreams;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore.FolderStatus;
import mailsift.mailstore.UnreadableFolders;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.BASE64MailboxEncoder;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.Status;

/**
 * Reads the status of folders with LIST-STATUS (RFC 5819), then with pipelined STATUS, then with
 * EXAMINE. Each step covers the folders for which the previous one returned nothing.
 */
final class FolderStatusReader {
  /** Keeps a LIST command, and a pipeline of STATUS commands, to a few kilobytes. */
  private static final int MAX_FOLDERS_PER_ROUND_TRIP = 100;

  /** Angus Mail's parser does not terminate on some other input. */
  private static final Pattern VALID_STATUS = Pattern.compile("(?s).*\\([\\w -]+\\) *");

  private final ImapSession session;
  private final FlagReader flagReader;
  private final FolderFailureIsolator isolator;

  FolderStatusReader(ImapSession session, FlagReader flagReader, FolderFailureIsolator isolator) {
    this.session = session;
    this.flagReader = flagReader;
    this.isolator = isolator;
  }

  FolderStatus openFolder(String name, FolderMapping mapping) {
    return isolator.openFolder(
        name,
        mapping.role(),
        () -> {
          MailboxInfo info = session.examine(name);
          return new FolderStatus(
              new Folder(name, mapping, info.uidvalidity),
              info.total,
              flagReader.readVersion(name, mapping.role(), info).orElse(null),
              true,
              Math.max(0, info.uidnext));
        });
  }

  /** Implements {@link mailsift.mailstore.MailStore#fetchStatuses}. */
  List<FolderStatus> fetchStatuses(Map<String, FolderMapping> folders) {
    // STATUS of the selected folder may be stale (RFC 3501, section 6.3.10).
    List<String> names =
        folders.entrySet().stream()
            .filter(folder -> canUseStatus(folder.getValue().role()))
            .map(Map.Entry::getKey)
            .filter(name -> !session.isSelected(name) && !isolator.isSuspended(name))
            .filter(session::hasStableUidValidity)
            .toList();
    Map<String, Status> responses =
        isolator.executeForAccount("read the folder statuses", () -> requestStatuses(names));
    List<FolderStatus> statuses = new ArrayList<>();
    folders.forEach((name, mapping) -> {
      Status response = responses.get(name);
      UnreadableFolders.runOrSkip(
          mapping.role(),
          () ->
              statuses.add(
                  response == null || (!mapping.role().isOptional() && response.highestmodseq <= 0)
                      ? openFolder(name, mapping)
                      : toFolderStatus(response, mapping)));
    });
    return statuses;
  }

  /** A flag change in a sorted folder must not wait for a rescan, so it needs HIGHESTMODSEQ. */
  private boolean canUseStatus(FolderRole role) {
    return role.isOptional() || (role == FolderRole.SORTED && hasFolderModSeq());
  }

  private Map<String, Status> requestStatuses(List<String> names) throws ProtocolException {
    Map<String, Status> responses = new HashMap<>();
    try {
      for (List<String> batch :
          names.stream()
              .gather(Gatherers.<String>windowFixed(MAX_FOLDERS_PER_ROUND_TRIP))
              .toList()) {
        String items = getStatusItems();
        // Naming the folders keeps the server from reading ignored, shared and virtual ones.
        if (session.supportsExtension("LIST-STATUS")) {
          String patterns = batch.stream().map(FolderStatusReader::quoteName).collect(joining(" "));
          collectStatuses(
              List.of("LIST \"\" (%s) RETURN (STATUS %s)".formatted(patterns, items)), responses);
        }
        collectStatuses(
            batch.stream()
                .filter(name -> !responses.containsKey(name))
                .map(name -> "STATUS " + quoteName(name) + " " + items)
                .toList(),
            responses);
      }
    } catch (ProtocolException e) {
      if (ImapExceptionTranslator.isOverload(e)) {
        throw e;
      }
      // A corrupt folder can end the connection. EXAMINE identifies it, or reports an outage.
      session.close();
    }
    return responses;
  }

  /** Gmail's HIGHESTMODSEQ is omitted, because a change in any folder may advance it. */
  private boolean hasFolderModSeq() {
    return session.supportsExtension("CONDSTORE")
        && !session.supportsExtension(GmailExtensions.CAPABILITY);
  }

  private String getStatusItems() {
    return hasFolderModSeq()
        ? "(MESSAGES UIDNEXT UIDVALIDITY UNSEEN HIGHESTMODSEQ)"
        : "(MESSAGES UIDNEXT UIDVALIDITY UNSEEN)";
  }

  private void collectStatuses(List<String> commands, Map<String, Status> responses)
      throws ProtocolException {
    ResponseStreams.sendPipelined(
        session.getConnection(),
        commands,
        response -> {
          if (response.keyEquals("STATUS") && VALID_STATUS.matcher(response.toString()).matches()) {
            Status status = new Status(response);
            if (status.uidvalidity > 0 && status.uidnext > 0 && status.total >= 0) {
              responses.put(status.mbox, status);
            }
          }
        });
  }

  private static FolderStatus toFolderStatus(Status status, FolderMapping mapping) {
    boolean hasModSeq = status.highestmodseq > 0;
    return new FolderStatus(
        new Folder(status.mbox, mapping, status.uidvalidity),
        status.total,
        hasModSeq
            ? new FolderVersion(status.highestmodseq, status.uidnext, status.total, 0).toString()
            : FolderVersion.formatCounters(status.uidnext, status.total, status.unseen),
        hasModSeq,
        status.uidnext);
  }

  /** Modified UTF-7 is printable ASCII, so a quoted string can hold every name. */
  static String quoteName(String name) {
    return '"' + BASE64MailboxEncoder.encode(name).replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
