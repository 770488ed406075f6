package mailsift.testing;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mailsift.persistence.AccountDatabase;

/** An empty, migrated database. Flyway runs once per JVM, and tests get a copy of the file. */
public final class DatabaseTemplate {
  private static final String ACCOUNT_NAME = "default";
  private static byte[] content;

  private DatabaseTemplate() {}

  /** Creates {@code dataDirectory} with the database of the default account. */
  public static synchronized void copyTo(Path dataDirectory) {
    Path file = AccountDatabase.getFile(dataDirectory, ACCOUNT_NAME);
    try {
      Files.createDirectories(dataDirectory, asFileAttribute(fromString("rwx------")));
      if (content == null) {
        new AccountDatabase(dataDirectory, ACCOUNT_NAME).close();
        content = Files.readAllBytes(file);
      } else {
        Files.write(file, content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void copyIfAbsent(Path dataDirectory) {
    if (Files.notExists(AccountDatabase.getFile(dataDirectory, ACCOUNT_NAME))) {
      copyTo(dataDirectory);
    }
  }

  public static AccountDatabase openCopy(Path dataDirectory) {
    copyTo(dataDirectory);
    return new AccountDatabase(dataDirectory, ACCOUNT_NAME);
  }
}
