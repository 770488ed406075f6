package mailsift.imap;

import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import mailsift.config.ServerSettings;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;

/** Watches INBOX for changes with IDLE (RFC 2177) on a dedicated connection. */
public final class IdleWatcher {
  /** Some providers close a connection after five minutes of inactivity. */
  private static final Duration MAX_IDLE_DURATION = Duration.ofMinutes(4);

  private final ServerSettings server;

  public IdleWatcher(ServerSettings server) {
    this.server = server;
  }

  /**
   * Calls {@code onChange} for each change, and throws when the connection fails or the thread is
   * interrupted. Returns normally only if the server does not support IDLE.
   */
  public void watchInbox(Runnable onChange) {
    Duration readTimeout =
        Collections.min(List.of(server.timeout().multipliedBy(4), MAX_IDLE_DURATION));
    IMAPProtocol imap = new ImapConnector(server).connect(readTimeout);
    try {
      if (imap.hasCapability("IDLE")) {
        imap.examine("INBOX");
        imap.addResponseHandler(response -> {
          if (response.isUnTagged() && !response.isOK()) {
            onChange.run();
          }
        });
        imap.idleStart();
        // Covers earlier changes. A restart starts no cycle, as all accounts can restart together.
        onChange.run();
        while (true) {
          finishIdleCommand(imap, readTimeout.dividedBy(4));
          imap.idleStart();
        }
      }
    } catch (ProtocolException e) {
      if (!ImapExceptionTranslator.isUnsupported(e)) {
        throw new ImapExceptionTranslator(server).translateCommandFailure("wait for new mail", e);
      }
    } finally {
      imap.disconnect();
    }
  }

  /**
   * Ends IDLE at the first response or read timeout after {@code minDuration}. Keepalives prevent
   * the timeout, and once Dovecot has rotated its index log, it reports changes only every 30
   * seconds until the next IDLE.
   */
  private static void finishIdleCommand(IMAPProtocol imap, Duration minDuration)
      throws ProtocolException {
    long startNanos = System.nanoTime();
    boolean isDoneSent = false;
    while (true) {
      Response response = imap.readIdleResponse();
      boolean isTimeout = response.getException() instanceof SocketTimeoutException;
      if ((isDoneSent || !isTimeout) && !imap.processIdleResponse(response)) {
        return;
      }
      if (!isDoneSent && System.nanoTime() - startNanos >= minDuration.toNanos()) {
        imap.idleAbort();
        isDoneSent = true;
      }
    }
  }
}
