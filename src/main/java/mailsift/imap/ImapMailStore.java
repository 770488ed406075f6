package mailsift.imap;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import mailsift.classifier.Label;
import mailsift.config.AccountSettings.FolderNames;
import mailsift.config.ServerSettings;
import mailsift.mail.Message;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.MailStore.FetchScope;
import mailsift.mailstore.MailStore.FetchedMessage;
import mailsift.mailstore.MailStore.FlagListing;
import mailsift.mailstore.MailStoreConnection;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UnreadableFolders;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.CommandFailedException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.BASE64MailboxEncoder;

/** A mail store backed by one IMAP connection. Not thread-safe. */
public final class ImapMailStore implements MailStoreConnection {
  /** Keeps a command line within the 8,192 octets that RFC 7162 asks servers to accept. */
  private static final int MAX_UIDS_PER_COMMAND = 500;

  private static final DateTimeFormatter SEARCH_DATE_FORMAT =
      DateTimeFormatter.ofPattern("d-MMM-yyyy", Locale.US).withZone(ZoneOffset.UTC);

  private final ImapSession session;
  private final MessageDownloader downloader;
  private final FlagReader flagReader;
  private final FolderFailureIsolator isolator;
  private final FolderStatusReader statusReader;
  private final FolderNames names;
  private final FolderDiscovery discovery;

  public ImapMailStore(ServerSettings server, FolderNames names, boolean mayCreateFolders) {
    this.session = new ImapSession(server);
    this.downloader = new MessageDownloader(session);
    this.flagReader = new FlagReader(session);
    this.isolator = new FolderFailureIsolator(session);
    this.statusReader = new FolderStatusReader(session, flagReader, isolator);
    this.names = names;
    this.discovery = new FolderDiscovery(names, mayCreateFolders);
  }

  @Override
  public void authenticate() {
    session.getConnection();
  }

  @Override
  public FolderListing listFolders(Map<Label, String> knownDestinations) {
    FolderRoleResolver roles =
        discovery.discoverFolders(
            knownDestinations,
            () -> session.execute("list the folders", this::resolveRolesWithReconnect),
            name ->
                session.execute(
                    "create the folder " + name, () -> FolderCommands.createFolder(session, name)));
    flagReader.updateFolderRoles(roles);
    return roles.getListing();
  }

  /** LIST is the first command of each sync cycle, so the connection has been idle. */
  private FolderRoleResolver resolveRolesWithReconnect() throws ProtocolException {
    return session.sendWithReconnect(() -> FolderCommands.resolveRoles(session, names));
  }

  @Override
  public Optional<String> findDestinationFolder(Label label) {
    return discovery.findDestinationFolder(label);
  }

  @Override
  public FolderStatus openFolder(String name, FolderMapping mapping) {
    return statusReader.openFolder(name, mapping);
  }

  @Override
  public List<FolderStatus> fetchStatuses(Map<String, FolderMapping> folders) {
    return statusReader.fetchStatuses(folders);
  }

  @Override
  public long findMinUidOfNewest(Folder folder, int count) {
    return isolator.readFolder(folder, () -> flagReader.findMinUidOfNewest(folder, count));
  }

  @Override
  public Map<Long, MessageFlags> fetchFlagsFrom(Folder folder, long minUid) {
    return isolator.readFolder(folder, () -> flagReader.fetchFlagsFrom(folder, minUid));
  }

  @Override
  public Optional<FlagListing> fetchChangesSince(Folder folder, long minUid, String version) {
    FolderVersion previous = FolderVersion.parse(version).orElse(null);
    if (previous == null) {
      return Optional.empty();
    }
    return isolator.readFolder(
        folder,
        () -> {
          try {
            return session
                .<Optional<FlagListing>>sendWithFallback(
                    "CONDSTORE",
                    () -> flagReader.fetchChangesSince(folder, minUid, previous),
                    Optional::empty)
                // An unparsable MODSEQ in this listing makes it unreliable.
                .filter(_ -> session.supportsExtension("CONDSTORE"));
          } catch (CommandFailedException e) {
            if (ImapExceptionTranslator.affectsAccount(e)) {
              throw e;
            }
            // The caller falls back to a full scan, which reports any persistent failure.
            return Optional.empty();
          }
        });
  }

  @Override
  public Map<Long, MessageFlags> fetchFlags(Folder folder, Collection<Long> uids) {
    Map<Long, MessageFlags> flagsByUid = new TreeMap<>();
    isolator.readFolder(
        folder,
        () ->
            sendInBatches(
                uids,
                batch -> {
                  session.selectForReading(folder);
                  flagsByUid.putAll(flagReader.fetchFlags(batch));
                }));
    return flagsByUid;
  }

  @Override
  public long[] searchWithoutUserActionFlags(
      Folder folder, MessageFlags ignoredFlags, Instant since) {
    // SINCE compares dates in the server's time zone, so subtract a margin of one day.
    String criteria =
        "UNDELETED UNANSWERED UNFLAGGED"
            + (MessageFlags.SEEN.hasUserActionFlagsExcept(ignoredFlags) ? " UNSEEN" : "")
            + (since.isAfter(Instant.EPOCH)
                ? " SINCE " + SEARCH_DATE_FORMAT.format(since.minus(Duration.ofDays(1)))
                : "");
    return session.execute(
        "search " + folder.name(),
        () -> {
          session.selectForReading(folder);
          return session.searchUids(criteria);
        });
  }

  @Override
  public Map<Long, Instant> fetchSaveDates(Folder folder, Collection<Long> uids) {
    Map<Long, Instant> datesByUid = new TreeMap<>();
    isolator.readFolder(
        folder,
        () ->
            sendInBatches(
                uids, batch -> datesByUid.putAll(flagReader.fetchSaveDates(folder, batch))));
    return datesByUid;
  }

  @Override
  public boolean archivesOnDelete() {
    return session.supportsExtension(GmailExtensions.CAPABILITY);
  }

  @Override
  public boolean movesByCopy() {
    return !session.supportsExtension("MOVE");
  }

  @Override
  public long getRemainingDownloadMessageCount() {
    return session.getConnection().hasCapability(GmailExtensions.CAPABILITY)
        ? Math.max(0, GmailExtensions.MAX_BYTES_PER_DAY - downloader.countBytesInLastDay())
            / Message.MAX_READ_BYTES
        : Long.MAX_VALUE;
  }

  @Override
  public void fetchMessages(
      Folder folder, Collection<Long> uids, FetchScope scope, Consumer<FetchedMessage> consumer) {
    UnreadableFolders.runOrSkip(
        folder.getRole(),
        () ->
            isolator.readFolder(
                folder,
                () ->
                    sendInBatches(
                        uids, batch -> downloader.fetchMessages(folder, batch, scope, consumer))));
  }

  @Override
  public Set<Long> moveMessages(
      Folder folder, Collection<Long> uids, MessageFlags ignoredFlags, String destination) {
    Set<Long> movedUids = new HashSet<>();
    executeInBatches(
        "move mail from " + folder.name() + " to " + destination,
        uids,
        batch -> {
          session.selectForWriting(folder);
          List<Long> movableUids =
              filterByCurrentFlags(batch, flags -> !flags.hasUserActionFlagsExcept(ignoredFlags));
          if (!movableUids.isEmpty()) {
            String uidSet = ImapSession.formatUidSet(movableUids);
            Argument mailboxArgument =
                new Argument().writeString(BASE64MailboxEncoder.encode(destination));
            session.sendWithFallback(
                "MOVE",
                () -> session.sendCommand("UID MOVE " + uidSet, mailboxArgument),
                () -> session.sendCommand("UID COPY " + uidSet, mailboxArgument));
            movedUids.addAll(movableUids);
          }
        });
    return movedUids;
  }

  @Override
  public Set<Long> removeMessages(Folder folder, Collection<Long> uids, MessageFlags ignoredFlags) {
    Set<Long> removedUids = new HashSet<>();
    executeInBatches(
        "finish a move in " + folder.name(),
        uids,
        batch -> {
          session.selectForWriting(folder);
          List<Long> removableUids =
              filterByCurrentFlags(
                  batch,
                  flags -> flags.isDeleted() || !flags.hasUserActionFlagsExcept(ignoredFlags));
          if (!removableUids.isEmpty()) {
            String uidSet = ImapSession.formatUidSet(removableUids);
            session.sendCommand("UID STORE " + uidSet + " +FLAGS.SILENT (\\Deleted)", null);
            // EXPUNGE without UIDs would also remove messages that the user has flagged \Deleted.
            session.sendWithFallback(
                "UIDPLUS", () -> session.sendCommand("UID EXPUNGE " + uidSet, null), () -> true);
            removedUids.addAll(removableUids);
          }
        });
    return removedUids;
  }

  @Override
  public void setSeenFlag(Folder folder, Collection<Long> uids, boolean isSeen) {
    executeInBatches(
        "set flags in " + folder.name(),
        uids,
        batch -> {
          session.selectForWriting(folder);
          session.sendCommand(
              "UID STORE %s %sFLAGS.SILENT (\\Seen)"
                  .formatted(ImapSession.formatUidSet(batch), isSeen ? "+" : "-"),
              null);
        });
  }

  @Override
  public void appendToInbox(byte[] message) {
    session.execute("append the digest to INBOX", () -> session.appendMessage("INBOX", message));
  }

  @Override
  public void close() {
    session.close();
  }

  /**
   * Refetches the flags of {@code uids} and returns those that exist and satisfy {@code condition}.
   */
  private List<Long> filterByCurrentFlags(List<Long> uids, Predicate<MessageFlags> condition)
      throws ProtocolException {
    Map<Long, MessageFlags> currentFlags = flagReader.fetchFlags(uids);
    return uids.stream()
        .filter(uid -> currentFlags.containsKey(uid) && condition.test(currentFlags.get(uid)))
        .toList();
  }

  private interface BatchCommands {
    void send(List<Long> uids) throws ProtocolException;
  }

  private void executeInBatches(String action, Collection<Long> uids, BatchCommands commands) {
    session.execute(action, () -> sendInBatches(uids, commands));
  }

  /** Always returns true, so that a call can be the body of {@link ImapSession.Commands}. */
  private static boolean sendInBatches(Collection<Long> uids, BatchCommands commands)
      throws ProtocolException {
    for (List<Long> batch :
        uids.stream().gather(Gatherers.<Long>windowFixed(MAX_UIDS_PER_COMMAND)).toList()) {
      commands.send(batch);
    }
    return true;
  }
}
