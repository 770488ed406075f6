package mailsift.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Writes files that only their owner may read. */
public final class PrivateFiles {
  private static final Set<PosixFilePermission> FILE_PERMISSIONS = fromString("rw-------");

  public static final Set<PosixFilePermission> DIRECTORY_PERMISSIONS =
      Set.copyOf(fromString("rwx------"));

  public static final FileAttribute<?> OWNER_ONLY_PERMISSIONS = asFileAttribute(FILE_PERMISSIONS);

  private PrivateFiles() {}

  /**
   * Opens {@code file} for writing, as a file lock requires. Creates it and its parents if absent.
   */
  public static FileChannel open(Path file) throws IOException {
    return open(file, StandardOpenOption.CREATE);
  }

  private static FileChannel open(Path file, StandardOpenOption createOption) throws IOException {
    createDirectories(getParent(file));
    return FileChannel.open(
        file, Set.of(createOption, StandardOpenOption.WRITE), OWNER_ONLY_PERMISSIONS);
  }

  /** Creates {@code directory} and its parents if absent. It may be a symbolic link. */
  public static void createDirectories(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, asFileAttribute(DIRECTORY_PERMISSIONS));
    }
  }

  public static void restrictToOwner(Path file) throws IOException {
    Files.setPosixFilePermissions(file, FILE_PERMISSIONS);
  }

  static Path getParent(Path file) {
    return file.toAbsolutePath().resolveSibling("");
  }

  /** Fails if the file exists. */
  public static void create(Path file, String text) throws IOException {
    open(file, StandardOpenOption.CREATE_NEW).close();
    append(file, text);
  }

  /** Replaces {@code file} atomically: a crash leaves either the old content or {@code text}. */
  public static void replace(Path file, String text) throws IOException {
    createDirectories(getParent(file));
    // The fixed temporary name of earlier versions.
    Files.deleteIfExists(file.resolveSibling(file.getFileName() + ".new"));
    AtomicFileWriter.write(file, temporaryFile -> create(temporaryFile, text));
  }

  public static void append(Path file, String text) throws IOException {
    // An interrupt would close a FileChannel in the middle of the write.
    try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write(text.getBytes(UTF_8));
      out.getFD().sync();
    }
  }
}
