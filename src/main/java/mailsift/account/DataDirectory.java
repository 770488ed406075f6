package mailsift.account;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mailsift.config.AccountSettings;
import mailsift.util.Heartbeat;
import mailsift.util.MailsiftException;
import mailsift.util.PrivateFiles;

/**
 * Grants one process at a time the lock on an account in {@code data.dir}. If a daemon holds the
 * lock, other processes connect to its control socket.
 */
public final class DataDirectory {
  private static final int RETRY_INTERVAL_MILLIS = 50;
  private static final int RETRIES_BEFORE_LOGGING = 60;
  private static final int STICKY_BIT = 01000;

  /** Access to an account's database, either through a daemon or direct. */
  public sealed interface Access {}

  /** A connection to the daemon that holds the lock. */
  public record DaemonConnection(SocketChannel channel) implements Access {}

  /**
   * An exclusive file lock, held until it is closed or the process exits. Its heartbeat updates the
   * modification time of the lock file.
   */
  public static final class DirectoryLock implements Access, AutoCloseable {
    private final FileChannel lock;
    private final Heartbeat heartbeat;

    private DirectoryLock(FileChannel lock) {
      this.lock = lock;
      // Closing any other descriptor of the file would release the lock.
      heartbeat = new Heartbeat(() -> lock.write(ByteBuffer.allocate(1), 0));
    }

    /** Call once the control socket is served, so that an idle daemon does not write to disk. */
    public void stopHeartbeat() {
      heartbeat.close();
    }

    @Override
    public void close() {
      try (lock) {
        heartbeat.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private DataDirectory() {}

  /**
   * Connects to the account's daemon, or else acquires the lock. Blocks while another command, or a
   * daemon that is starting or stopping, holds the lock, and throws if its heartbeat stops.
   */
  public static Access connectOrLock(AccountSettings settings) {
    return connectOrLock(settings, Heartbeat.TIMEOUT);
  }

  static Access connectOrLock(AccountSettings settings, Duration timeout) {
    Path directory = settings.getDataDirectory();
    Path lockFile = directory.resolve(settings.getName() + ".lock");
    createIfMissing(directory);
    try {
      restrictPermissions(directory);
      long lastHeartbeatMillis = 0;
      long millisSinceHeartbeat = 0;
      for (int retryCount = 0; ; retryCount++) {
        Optional<Access> access = connectToDaemon(settings).map(DaemonConnection::new);
        access = access.isPresent() ? access : tryLock(lockFile);
        if (access.isPresent()) {
          return access.get();
        }
        long heartbeatMillis = lockFile.toFile().lastModified();
        millisSinceHeartbeat =
            heartbeatMillis == lastHeartbeatMillis
                ? millisSinceHeartbeat + RETRY_INTERVAL_MILLIS
                : 0;
        lastHeartbeatMillis = heartbeatMillis;
        if (millisSinceHeartbeat > timeout.toMillis()) {
          throw new MailsiftException(
              "Timed out: the mailsift process that holds %s has not responded for %s seconds, and may be suspended. Resume it with fg or SIGCONT, or end it."
                  .formatted(lockFile, timeout.toSeconds()));
        }
        if (retryCount == RETRIES_BEFORE_LOGGING) {
          SanitizedLog.info(
              "Waiting for another mailsift process to release its lock in " + directory);
        }
        Thread.sleep(RETRY_INTERVAL_MILLIS);
      }
    } catch (IOException e) {
      throw createAccessException(directory, e);
    } catch (InterruptedException e) {
      throw new MailsiftException(
          "Interrupted while waiting for the lock in the data directory " + directory + ".", e);
    }
  }

  public static void createIfMissing(Path directory) {
    try {
      PrivateFiles.createDirectories(directory);
    } catch (IOException e) {
      throw createAccessException(directory, e);
    }
  }

  /** Returns a connection to the daemon that runs the account, if there is one. */
  public static Optional<SocketChannel> connectToDaemon(AccountSettings settings) {
    try {
      return ControlSocket.connect(ControlSocket.getPath(settings));
    } catch (IOException e) {
      throw createAccessException(settings.getDataDirectory(), e);
    }
  }

  /**
   * Returns the account's database with its earlier copies, and its OAuth grant and alert state.
   * The lock file is omitted, because deleting it would let two processes hold a lock.
   */
  public static List<Path> listAccountFiles(AccountSettings settings) throws IOException {
    String pattern = settings.getName() + "\\.(mv\\.db|grant|failing)(\\.commits|\\.old-\\d+)?";
    try (Stream<Path> files = Files.list(settings.getDataDirectory())) {
      return files.filter(file -> file.getFileName().toString().matches(pattern)).sorted().toList();
    }
  }

  private static MailsiftException createAccessException(Path directory, IOException cause) {
    return new MailsiftException(
        "Cannot use the data directory %s: %s. Set data.dir to a writable directory."
            .formatted(directory, MailsiftException.describeIoFailure(cause)),
        cause);
  }

  /**
   * Acquires the lock, or throws an exception that ends with {@code remedy} if a daemon holds it.
   */
  public static DirectoryLock acquireLock(AccountSettings settings, String remedy) {
    Access access = connectOrLock(settings);
    if (access instanceof DaemonConnection connection) {
      throw closeAndReportRunningDaemon(connection.channel(), settings, remedy);
    }
    return (DirectoryLock) access;
  }

  /**
   * Throws an exception that ends with {@code remedy} if a daemon is running. Does not wait for the
   * lock.
   */
  public static void requireNoDaemon(AccountSettings settings, String remedy) {
    Optional<SocketChannel> daemonChannel = connectToDaemon(settings);
    if (daemonChannel.isPresent()) {
      throw closeAndReportRunningDaemon(daemonChannel.get(), settings, remedy);
    }
  }

  private static MailsiftException closeAndReportRunningDaemon(
      SocketChannel daemonChannel, AccountSettings settings, String remedy) {
    try {
      daemonChannel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new MailsiftException(
        "mailsift is already running on %s. %s".formatted(settings.getDataDirectory(), remedy));
  }

  /**
   * Removes group and other permissions from {@code directory}. If it is sticky or has
   * subdirectories, like /tmp or a home directory, other programs may depend on it, so this only
   * logs a warning.
   */
  private static void restrictPermissions(Path directory) throws IOException {
    Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(directory);
    if (!permissions.retainAll(PrivateFiles.DIRECTORY_PERMISSIONS)) {
      return;
    }
    try (Stream<Path> entries = Files.list(directory)) {
      boolean isSticky = ((int) Files.getAttribute(directory, "unix:mode") & STICKY_BIT) != 0;
      if (!isSticky && entries.noneMatch(Files::isDirectory)) {
        Files.setPosixFilePermissions(directory, permissions);
        return;
      }
    } catch (FileSystemException _) {
      // Only the owner of the directory can change its permissions.
    }
    SanitizedLog.warn(
        "Other users can access the data directory %s, but not mailsift's files in it. Set data.dir to a dedicated directory that you own."
            .formatted(directory));
  }

  private static Optional<Access> tryLock(Path lockFile) throws IOException {
    FileChannel channel = PrivateFiles.open(lockFile);
    try {
      if (channel.tryLock() != null) {
        return Optional.of(new DirectoryLock(channel));
      }
    } catch (OverlappingFileLockException _) {
      // This process already holds the lock, which is handled like any other holder.
    }
    channel.close();
    return Optional.empty();
  }
}
