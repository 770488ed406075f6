package mailsift.util;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The uniquely named, owner-only directory that holds the temporary file of one {@link
 * AtomicFileWriter} call. The writer locks a lock file in it, so a lock that another process can
 * acquire means that the writer was killed. The temporary file itself cannot carry the lock: H2
 * locks it too, and closing any descriptor of a file releases the process's POSIX locks on it.
 */
final class StagingDirectory implements AutoCloseable {
  static final String PREFIX = "rewriting-";

  /** Specific enough that no directory of the user's matches. */
  private static final String NAME_PREFIX = PREFIX + "mailsift-";

  /**
   * The names of this process's directories, whose locks it would release by probing them. Guarded
   * by the class monitor.
   */
  private static final Set<Path> ACTIVE_NAMES = new HashSet<>();

  private final Path directory;
  private final FileChannel lockChannel;

  private StagingDirectory(Path directory, FileChannel lockChannel) {
    this.directory = directory;
    this.lockChannel = lockChannel;
  }

  /** Retries if another process deletes the new directory as abandoned before it is locked. */
  static synchronized StagingDirectory create(Path parent) throws IOException {
    while (true) {
      Path directory = parent.resolve(NAME_PREFIX + UUID.randomUUID());
      Files.createDirectory(directory, asFileAttribute(PrivateFiles.DIRECTORY_PERMISSIONS));
      Path lockFile = getLockFile(directory);
      FileChannel channel;
      try {
        channel =
            FileChannel.open(
                lockFile, Set.of(CREATE_NEW, WRITE), PrivateFiles.OWNER_ONLY_PERMISSIONS);
      } catch (NoSuchFileException _) {
        continue;
      }
      StagingDirectory staging = new StagingDirectory(directory, channel);
      boolean locked = false;
      try {
        locked = channel.tryLock() != null && Files.exists(lockFile);
      } finally {
        if (!locked) {
          staging.close();
        }
      }
      if (locked) {
        ACTIVE_NAMES.add(directory.getFileName());
        return staging;
      }
    }
  }

  /** Deletes each staging directory in {@code parent} whose writer has terminated. */
  static synchronized void deleteAbandoned(Path parent) {
    try (DirectoryStream<Path> directories = Files.newDirectoryStream(parent, NAME_PREFIX + "*")) {
      for (Path directory : directories) {
        if (!ACTIVE_NAMES.contains(directory.getFileName())
            && Files.isDirectory(directory, NOFOLLOW_LINKS)) {
          deleteIfUnlocked(directory);
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      // The subsequent write reports a missing or unreadable parent.
    }
  }

  private static void deleteIfUnlocked(Path directory) {
    try (FileChannel channel = FileChannel.open(getLockFile(directory), WRITE)) {
      if (channel.tryLock() != null) {
        deleteFiles(directory);
      }
    } catch (IOException _) {
      // The directory is empty or belongs to another user.
    }
    deleteIfEmpty(directory);
  }

  Path resolve(Path fileName) {
    return directory.resolve(fileName);
  }

  @Override
  public void close() {
    try (lockChannel) {
      deleteFiles(directory);
    } catch (IOException _) {
      // The result of the write is unaffected, and deleteAbandoned retries.
    }
    deleteIfEmpty(directory);
    synchronized (StagingDirectory.class) {
      ACTIVE_NAMES.remove(directory.getFileName());
    }
  }

  /** The lock file is created first and deleted last, so a directory without one is empty. */
  private static void deleteFiles(Path directory) throws IOException {
    Path lockFile = getLockFile(directory);
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(file -> !file.equals(lockFile)).toList()) {
        Files.deleteIfExists(file);
      }
    }
    Files.deleteIfExists(lockFile);
  }

  private static void deleteIfEmpty(Path directory) {
    boolean _ = directory.toFile().delete();
  }

  /** Named after the directory, so that it never has the name of the temporary file. */
  private static Path getLockFile(Path directory) {
    return directory.resolve(directory.getFileName() + ".lock");
  }
}
