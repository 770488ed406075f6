package mailsift.imap;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mailsift.config.ServerSettings;
import mailsift.imap.response.ResponseStreams;
import mailsift.imap.response.SearchResults;
import mailsift.mailstore.Folder;
import mailsift.mailstore.UidStability;
import mailsift.util.MailsiftException;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.CommandFailedException;
import org.eclipse.angus.mail.iap.ConnectionException;
import org.eclipse.angus.mail.iap.ParsingException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.ResyncData;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.UIDSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lazily opened IMAP connection and its selected folder. */
final class ImapSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ImapSession.class);

  private static final Map<String, String> EXTENSIONS_BY_FETCH_ITEM =
      Map.of("MODSEQ", "CONDSTORE", "SAVEDATE", "SAVEDATE");

  /** A sequence of IMAP commands with a result. */
  interface Commands<T> {
    T send() throws ProtocolException;
  }

  /** The UIDs of a command belong to an earlier UIDVALIDITY, so it was not sent. */
  static final class UidValidityChangedException extends ProtocolException {
    private static final long serialVersionUID = 1;

    UidValidityChangedException(String message) {
      super(message);
    }
  }

  private record Selection(String name, MailboxInfo info) {}

  private final ImapConnector connector;
  private final ImapExceptionTranslator exceptionTranslator;
  private final Duration timeout;
  private final Set<String> rejectedExtensions = new HashSet<>();

  /** The extensions with an unparsable response. They stay off after a reconnect. */
  private final Set<String> disabledExtensions = new TreeSet<>();

  private final UidStability uidStability = new UidStability();
  private @Nullable RedactingImapProtocol connection;
  private @Nullable MailsiftException backoffCause;
  private long backoffEndNanos;
  private @Nullable Selection selection;
  private @Nullable FolderNamespaces namespaces;
  private boolean isQresyncEnabled;

  ImapSession(ServerSettings server) {
    connector = new ImapConnector(server);
    exceptionTranslator = new ImapExceptionTranslator(server);
    timeout = server.timeout();
  }

  /**
   * Runs {@code commands}; {@code action} describes them in the error message. Disconnects after
   * any failure, because the connection state is then unknown.
   */
  <T> T execute(String action, Commands<T> commands) {
    try {
      return executeAndStayConnected(action, commands);
    } catch (MailsiftException e) {
      close();
      throw e;
    }
  }

  /** Like {@link #execute}, but retains the connection if the command completed with NO. */
  <T> T executeAndStayConnected(String action, Commands<T> commands) {
    try {
      return commands.send();
    } catch (UidValidityChangedException e) {
      throw new MailsiftException(String.valueOf(e.getMessage()), e);
    } catch (ProtocolException e) {
      selection = null;
      if (!(e instanceof CommandFailedException || e instanceof ParsingException)) {
        close();
      }
      throw startBackoff(exceptionTranslator.translateCommandFailure(action, e));
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /**
   * Connects and authenticates if necessary, and enables QRESYNC if the server supports it. Fails
   * without connecting during a backoff that the server has suggested.
   */
  IMAPProtocol getConnection() {
    if (connection != null) {
      return connection;
    }
    Duration remainingBackoff = Duration.ofNanos(backoffEndNanos - System.nanoTime());
    if (backoffCause != null && remainingBackoff.isPositive()) {
      throw new MailsiftException(MailsiftException.describe(backoffCause), backoffCause)
          .withRetryDelay(remainingBackoff);
    }
    RedactingImapProtocol imap;
    try {
      imap = connector.connect(timeout);
    } catch (MailsiftException e) {
      throw startBackoff(e);
    }
    connection = imap;
    uidStability.recordGreeting(imap.getGreeting());
    imap.setInvalidItemListener(item -> {
      if (EXTENSIONS_BY_FETCH_ITEM.containsKey(item)) {
        disableExtension(EXTENSIONS_BY_FETCH_ITEM.get(item));
      }
    });
    isQresyncEnabled =
        supportsExtension("CONDSTORE")
            && supportsExtension("QRESYNC")
            && Stream.of(imap.command("ENABLE QRESYNC", null))
                .anyMatch(response -> response.toString().matches("(?i)\\* ENABLED .*QRESYNC.*"));
    return imap;
  }

  /** Repeats {@code commands} on a new connection if the server has closed the idle one. */
  <T> T sendWithReconnect(Commands<T> commands) throws ProtocolException {
    boolean wasConnected = connection != null;
    try {
      return commands.send();
    } catch (ConnectionException e) {
      if (!wasConnected || ImapExceptionTranslator.isOverload(e)) {
        throw e;
      }
      close();
      return commands.send();
    }
  }

  private MailsiftException startBackoff(MailsiftException failure) {
    backoffCause = failure;
    backoffEndNanos = System.nanoTime() + MailsiftException.getRetryDelay(failure).toNanos();
    return failure;
  }

  private void disableExtension(String extension) {
    if (disabledExtensions.add(extension)) {
      LOG.warn(
          "The server sent an unparsable {} response. mailsift continues without that extension.",
          extension);
    }
  }

  Set<String> getDisabledExtensions() {
    return disabledExtensions;
  }

  /**
   * Runs {@code withExtension}, or {@code fallback} if {@code extension} is unsupported or its
   * response is unparsable. A proxy may advertise a capability that its backend server rejects.
   */
  <T> T sendWithFallback(String extension, Commands<T> withExtension, Commands<T> fallback)
      throws ProtocolException {
    if (supportsExtension(extension)) {
      try {
        return withExtension.send();
      } catch (ProtocolException e) {
        if (ImapExceptionTranslator.isUnparsable(e)) {
          disableExtension(extension);
        } else if (ImapExceptionTranslator.isUnsupported(e)) {
          rejectedExtensions.add(extension);
        } else {
          throw e;
        }
      }
    }
    return fallback.send();
  }

  /** Always returns true, so that a call can be the body of {@link Commands}. */
  boolean sendCommand(String command, @Nullable Argument argument) throws ProtocolException {
    getConnection().simpleCommand(command, argument);
    return true;
  }

  boolean supportsExtension(String extension) {
    return getConnection().hasCapability(extension)
        && !rejectedExtensions.contains(extension)
        && !disabledExtensions.contains(extension);
  }

  boolean isQresyncEnabled() {
    return isQresyncEnabled;
  }

  /** Sends NAMESPACE once per connection. */
  FolderNamespaces getNamespaces() throws ProtocolException {
    if (namespaces == null) {
      namespaces =
          sendWithFallback(
              "NAMESPACE",
              () -> FolderNamespaces.of(getConnection().namespace()),
              () -> FolderNamespaces.NONE);
    }
    return namespaces;
  }

  boolean isSelected(String name) {
    return selection != null && selection.name().equals(name);
  }

  /** Returns whether STATUS reports a UIDVALIDITY that {@link #examine} will confirm. */
  boolean hasStableUidValidity(String name) {
    return uidStability.isUidValidityStable(name);
  }

  /**
   * Opens {@code name} for reading even if it is already selected. Unlike CLOSE, this deselects the
   * previous folder without expunging it.
   */
  MailboxInfo examine(String name) throws ProtocolException {
    selection = null;
    IMAPProtocol imap = getConnection();
    boolean usesSelect = uidStability.requiresSelect(name);
    MailboxInfo info =
        sendWithFallback(
            "CONDSTORE",
            () ->
                usesSelect
                    ? imap.select(name, ResyncData.CONDSTORE)
                    : imap.examine(name, ResyncData.CONDSTORE),
            () -> usesSelect ? imap.select(name) : imap.examine(name));
    uidStability.recordUidValidity(name, info.uidvalidity);
    if (!usesSelect && uidStability.requiresSelect(name)) {
      return examine(name);
    }
    if (disabledExtensions.contains("CONDSTORE")) {
      info.highestmodseq = -1;
    }
    selection = new Selection(name, info);
    return info;
  }

  MailboxInfo selectForReading(Folder folder) throws ProtocolException {
    if (selection != null && selection.name().equals(folder.name())) {
      return requireSameUidValidity(folder, selection.info());
    }
    // The expected value may come from STATUS.
    uidStability.recordUidValidity(folder.name(), folder.uidValidity());
    return requireSameUidValidity(folder, examine(folder.name()));
  }

  /** Courier rejects an APPEND to the folder that is open read-only. */
  boolean appendMessage(String name, byte[] message) throws ProtocolException {
    if (isSelected(name)) {
      selection = null;
      getConnection().select(name);
    }
    return sendCommand("APPEND", new Argument().writeString(name).writeBytes(message));
  }

  void selectForWriting(Folder folder) throws ProtocolException {
    selection = null;
    MailboxInfo info = requireSameUidValidity(folder, getConnection().select(folder.name()));
    if (info.mode == jakarta.mail.Folder.READ_ONLY) {
      throw new MailsiftException(
          "Folder %s is read-only, so no message can be moved out of it. Check the account's permissions."
              .formatted(folder.name()));
    }
    selection = new Selection(folder.name(), info);
  }

  void fetch(String command, Consumer<FetchResponse> consumer) throws ProtocolException {
    ResponseStreams.streamResponses(
        getConnection(),
        command,
        response -> {
          if (response instanceof FetchResponse fetchResponse) {
            consumer.accept(fetchResponse);
          }
        });
  }

  /** Returns the UIDs that match {@code criteria}, in ascending order. */
  long[] searchUids(String criteria) throws ProtocolException {
    Response[] responses = getConnection().command("UID SEARCH " + criteria, null);
    getConnection().handleResult(responses[responses.length - 1]);
    return SearchResults.readUids(responses);
  }

  static String formatUidSet(Collection<Long> uids) {
    return UIDSet.toString(
        UIDSet.createUIDSets(uids.stream().mapToLong(uid -> uid).sorted().toArray()));
  }

  /** Disconnects without LOGOUT, which would block on a broken connection. */
  @Override
  public void close() {
    if (connection != null) {
      connection.disconnect();
    }
    connection = null;
    selection = null;
    namespaces = null;
    rejectedExtensions.clear();
  }

  private static MailboxInfo requireSameUidValidity(Folder folder, MailboxInfo info)
      throws UidValidityChangedException {
    if (info.uidvalidity != folder.uidValidity()) {
      throw new UidValidityChangedException(
          "UIDVALIDITY of %s changed from %s to %s. The next sync rescans that folder."
              .formatted(folder.name(), folder.uidValidity(), info.uidvalidity));
    }
    return info;
  }
}
