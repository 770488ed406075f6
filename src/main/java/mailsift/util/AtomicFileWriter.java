package mailsift.util;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * Replaces a file by renaming a temporary file, so that a failure or crash leaves either the old
 * content or the new. Concurrent writers of one target all succeed, and the last rename wins.
 */
public final class AtomicFileWriter {
  public static final String TEMPORARY_PREFIX = StagingDirectory.PREFIX;

  /** Writes the new content of the target. */
  public interface ContentWriter {
    /**
     * Creates {@code temporaryFile}, which has the file name of the target and is in an owner-only
     * directory. Any other file that it creates in that directory is deleted afterwards.
     */
    void writeTo(Path temporaryFile) throws IOException;
  }

  private AtomicFileWriter() {}

  /** Leaves {@code target} owner-only and synced to disk, even if the thread is interrupted. */
  public static void write(Path target, ContentWriter writer) throws IOException {
    deleteAbandonedFiles(target);
    Path parent = PrivateFiles.getParent(target);
    try (StagingDirectory staging = StagingDirectory.create(parent)) {
      Path temporaryFile = staging.resolve(target.getFileName());
      writer.writeTo(temporaryFile);
      PrivateFiles.restrictToOwner(temporaryFile);
      syncToDisk(temporaryFile);
      Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
      syncToDisk(parent);
    }
  }

  /** Deletes the temporary files that killed writers left in the directory of {@code target}. */
  public static void deleteAbandonedFiles(Path target) {
    StagingDirectory.deleteAbandoned(PrivateFiles.getParent(target));
  }

  /**
   * Deletes {@code rewriting-NAME}, the fixed temporary name that earlier versions used for a
   * database or backup {@code target}.
   */
  public static void deleteLegacyTemporaryFile(Path target) {
    try {
      Files.deleteIfExists(target.resolveSibling(TEMPORARY_PREFIX + target.getFileName()));
    } catch (IOException _) {
      // The file blocks no writer, and the next call retries.
    }
  }

  /** An interrupt would close a {@code FileChannel}, but does not affect an asynchronous one. */
  private static void syncToDisk(Path path) throws IOException {
    try (AsynchronousFileChannel channel =
        AsynchronousFileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
