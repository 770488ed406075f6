package mailsift.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import mailsift.account.Account;
import mailsift.account.ControlSocket;
import mailsift.account.DataDirectory;
import mailsift.account.SanitizedLog;
import mailsift.config.AccountSettings;
import mailsift.util.DaemonThreads;
import mailsift.util.FileIdentity;
import mailsift.util.Heartbeat;
import mailsift.util.MailsiftException;

/** Serves other mailsift processes on the socket of an account, or on that of the daemon. */
public final class ControlServer implements AutoCloseable {
  /** Receives one request and sends its response. */
  private interface RequestHandler {
    void handleRequest(ControlChannel channel) throws IOException;
  }

  private static final Duration ACCEPT_RETRY_DELAY = Duration.ofSeconds(5);

  private final FileIdentity socketFile;
  private final RequestHandler handler;
  private final ServerSocketChannel server;

  /** The caller must hold the account's lock. */
  public ControlServer(AccountSettings settings, Account account) {
    this(
        ControlSocket.getPath(settings),
        channel -> executeRequest(channel.receiveRequest(), account, channel));
  }

  private ControlServer(Path socketPath, RequestHandler handler) {
    this.handler = handler;
    try {
      server = ControlSocket.listen(socketPath);
    } catch (IOException e) {
      throw createListenException(socketPath.resolveSibling(""), e);
    }
    socketFile = FileIdentity.read(socketPath);
    DaemonThreads.start("control", this::acceptConnections);
  }

  public static ControlServer startForDaemon(
      Path dataDirectory, Function<Reload, Reload.Result> reloader) {
    DataDirectory.createIfMissing(dataDirectory);
    try {
      return new ControlServer(
          ControlSocket.createDaemonPath(dataDirectory),
          channel -> {
            Reload reload = channel.receiveReload();
            Optional<Reload.Result> result = tryExecute(() -> reloader.apply(reload), channel);
            if (result.isPresent()) {
              channel.sendReloadResult(result.get());
            }
          });
    } catch (IOException e) {
      throw createListenException(dataDirectory, e);
    }
  }

  private static MailsiftException createListenException(Path directory, IOException cause) {
    return new MailsiftException(
        "Cannot create the control socket in %s: %s. Set data.dir to a directory on a local disk."
            .formatted(directory, MailsiftException.describeIoFailure(cause)),
        cause);
  }

  /** Returns false if the data directory has been removed or replaced. */
  public boolean hasSocketFile() {
    return socketFile.isCurrent();
  }

  private void acceptConnections() {
    while (server.isOpen()) {
      try {
        SocketChannel client = server.accept();
        DaemonThreads.start("request", () -> serveConnection(client));
      } catch (IOException e) {
        // close() ends the loop. A failure such as too many open files would repeat at once.
        if (server.isOpen()) {
          SanitizedLog.warn(
              "Cannot accept a connection on %s: %s."
                  .formatted(socketFile.path(), MailsiftException.describeIoFailure(e)));
          LockSupport.parkNanos(ACCEPT_RETRY_DELAY.toNanos());
        }
      }
    }
  }

  private void serveConnection(SocketChannel client) {
    try (client) {
      serveRequests(new ControlChannel(client));
    } catch (IOException _) {
      // A client ends its connection by closing the socket.
    }
  }

  private void serveRequests(ControlChannel channel) throws IOException {
    try {
      if (exchangeVersions(channel)) {
        while (true) {
          handler.handleRequest(channel);
        }
      }
    } catch (ProtocolException e) {
      SanitizedLog.warn("Closed a control connection after a malformed frame: " + e.getMessage());
    }
  }

  /**
   * Returns whether the client is compatible. Always replies, so that a client can report a
   * mismatch.
   */
  private static boolean exchangeVersions(ControlChannel channel) throws IOException {
    ProtocolVersion clientVersion = channel.receiveVersion();
    if (!clientVersion.isCompatible()) {
      SanitizedLog.warn(ProtocolVersion.describeMismatch(clientVersion, ProtocolVersion.CURRENT));
    }
    channel.sendVersion(ProtocolVersion.CURRENT);
    return clientVersion.isCompatible();
  }

  private static <A> void executeRequest(
      Request<A> request, Account account, ControlChannel channel) throws IOException {
    Optional<A> result =
        tryExecute(
            () -> account.getMemory().callAsLocalJob(() -> request.execute(account)), channel);
    if (result.isPresent()) {
      channel.sendResult(request, result.get());
    }
  }

  /** Runs {@code job} with a heartbeat. If it fails, sends the failure and returns empty. */
  private static <A> Optional<A> tryExecute(Supplier<A> job, ControlChannel channel)
      throws IOException {
    try (Heartbeat _ = new Heartbeat(channel::sendHeartbeat)) {
      return Optional.of(job.get());
    } catch (RuntimeException e) {
      channel.sendFailure(ControlChannel.Failure.fromException(e));
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    try (server) {
      // In a replaced data directory, the path may be the socket of another daemon.
      if (hasSocketFile()) {
        ControlSocket.delete(socketFile.path());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
