package mailsift.account;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mailsift.config.AccountSettings;
import mailsift.util.DaemonThreads;
import mailsift.util.Heartbeat;
import mailsift.util.MailsiftException;
import mailsift.util.PrivateFiles;

/** The Unix domain sockets in the data directory: one for each account, and one for each daemon. */
public final class ControlSocket {
  /** Below the size of {@code sun_path}, which is 104 bytes on some systems and 108 on Linux. */
  private static final int MAX_PATH_BYTES = 100;

  private static final String DAEMON_SUFFIX = ".daemon";

  private interface AddressAction<T> {
    T apply(UnixDomainSocketAddress address) throws IOException;
  }

  private ControlSocket() {}

  public static Path getPath(AccountSettings settings) {
    return settings.getDataDirectory().resolve(settings.getName() + ".sock");
  }

  /**
   * Returns an unused path, because daemons that run different accounts can share {@code
   * directory}. Deletes the sockets of killed daemons.
   */
  public static Path createDaemonPath(Path directory) throws IOException {
    for (Path socketPath : listDaemonPaths(directory)) {
      Optional<SocketChannel> socket = connect(socketPath);
      if (socket.isPresent()) {
        socket.get().close();
      } else {
        delete(socketPath);
      }
    }
    return directory.resolve(
        "%016x%s".formatted(ThreadLocalRandom.current().nextLong(), DAEMON_SUFFIX));
  }

  public static List<Path> listDaemonPaths(Path directory) throws IOException {
    if (Files.notExists(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(
              file -> file.getFileName().toString().matches("\\p{XDigit}{16}\\" + DAEMON_SUFFIX))
          .toList();
    }
  }

  /**
   * Binds {@code socketPath}. The caller must hold the account's lock or use {@link
   * #createDaemonPath}, so an existing socket file is stale and is deleted.
   */
  public static ServerSocketChannel listen(Path socketPath) throws IOException {
    delete(socketPath);
    ServerSocketChannel server =
        callWithAddress(
            socketPath,
            address -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
    PrivateFiles.restrictToOwner(socketPath);
    return server;
  }

  /** Returns a connection to {@code socketPath}, or empty if no process is listening on it. */
  public static Optional<SocketChannel> connect(Path socketPath) throws IOException {
    try {
      return Files.exists(socketPath)
          ? Optional.of(callWithAddress(socketPath, ControlSocket::connectWithTimeout))
          : Optional.empty();
    } catch (SocketException _) {
      return Optional.empty();
    }
  }

  /** A connect blocks once the backlog of a suspended daemon is full. */
  private static SocketChannel connectWithTimeout(UnixDomainSocketAddress address)
      throws IOException {
    SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
    CountDownLatch finished = new CountDownLatch(1);
    DaemonThreads.start("connect-timeout", () -> closeAfterTimeout(socket, finished));
    try {
      socket.connect(address);
      return socket;
    } catch (ClosedByInterruptException e) {
      throw e;
    } catch (ClosedChannelException e) {
      throw createTimeoutException(Heartbeat.TIMEOUT, e);
    } finally {
      finished.countDown();
    }
  }

  private static void closeAfterTimeout(SocketChannel socket, CountDownLatch finished) {
    try {
      if (!finished.await(Heartbeat.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        socket.close();
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static MailsiftException createTimeoutException(Duration timeout, IOException cause) {
    return new MailsiftException(
        "Timed out: the daemon has not responded for %s seconds, and may be suspended. Resume it with fg or SIGCONT, or restart it."
            .formatted(timeout.toSeconds()),
        cause);
  }

  public static void delete(Path socketPath) throws IOException {
    Files.deleteIfExists(socketPath);
  }

  /**
   * Applies {@code action} to the address of {@code socketPath}, through a temporary symbolic link
   * if the path exceeds {@link #MAX_PATH_BYTES}.
   */
  private static <T> T callWithAddress(Path socketPath, AddressAction<T> action)
      throws IOException {
    if (socketPath.toString().getBytes(UTF_8).length <= MAX_PATH_BYTES) {
      return action.apply(UnixDomainSocketAddress.of(socketPath));
    }
    Path tempDirectory = Files.createTempDirectory("mailsift");
    Path link =
        Files.createSymbolicLink(
            tempDirectory.resolve("data"), socketPath.toAbsolutePath().getParent());
    try {
      return action.apply(UnixDomainSocketAddress.of(link.resolve(socketPath.getFileName())));
    } finally {
      Files.delete(link);
      Files.delete(tempDirectory);
    }
  }
}
