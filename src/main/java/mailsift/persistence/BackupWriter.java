package mailsift.persistence;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import mailsift.util.AtomicFileWriter;
import mailsift.util.MailsiftException;
import mailsift.util.SuggestedCommand;
import mailsift.util.TemporaryDirectory;

/**
 * Writes verified and compacted copies of databases to a {@link BackupArchive}, without locking
 * them.
 */
public final class BackupWriter {
  /** A daemon that is training in bulk commits a few times a second. */
  private static final int MAX_COPY_ATTEMPTS = 200;

  private BackupWriter() {}

  /**
   * Saves those of {@code accounts} that have a database in {@code dataDirectory}, and returns
   * them. Any failure leaves {@code target} unchanged.
   */
  public static List<String> write(Path dataDirectory, List<String> accounts, Path target) {
    List<String> savedAccounts =
        accounts.stream()
            .filter(account -> !Files.notExists(AccountDatabase.getFile(dataDirectory, account)))
            .toList();
    if (savedAccounts.isEmpty()) {
      throw new MailsiftException(
          "There is no database in %s to back up. Check data.dir, or run mailsift first."
              .formatted(dataDirectory));
    }
    try {
      if (Files.exists(target)) {
        requireReplaceable(
            target, accounts.stream().filter(account -> !savedAccounts.contains(account)).toList());
      }
      Path realTarget = Files.exists(target) ? target.toRealPath() : target;
      AtomicFileWriter.deleteLegacyTemporaryFile(realTarget);
      AtomicFileWriter.write(
          realTarget,
          file -> {
            try (ZipOutputStream output = BackupArchive.createOutput(file)) {
              for (String account : savedAccounts) {
                addCopy(
                    output,
                    new DatabaseFile(AccountDatabase.getFile(dataDirectory, account), account));
              }
            }
          });
    } catch (IOException e) {
      throw new MailsiftException(
          "Cannot create the backup %s: %s. Specify a file in a writable directory with free space."
              .formatted(target, MailsiftException.describeIoFailure(e)),
          e);
    }
    return savedAccounts;
  }

  /** Protects unrelated files, and a backup that has the only copy of a deleted database. */
  private static void requireReplaceable(Path target, List<String> accountsWithoutDatabase)
      throws IOException {
    if (!BackupArchive.isBackup(target)) {
      throw new MailsiftException(
          "%s exists and is not a backup, so it was not overwritten. Specify another file."
              .formatted(target));
    }
    try (BackupArchive previousBackup = new BackupArchive(target)) {
      for (String account : accountsWithoutDatabase) {
        if (previousBackup.getAccounts().contains(account)) {
          throw new MailsiftException(
              "Account %s has no database, but %s has a backup of it, so it was not overwritten. Run \"%s FILE\", or specify another file."
                  .formatted(account, target, new SuggestedCommand("restore", account)));
        }
      }
    } catch (ZipException | EOFException _) {
      // A corrupt backup cannot be restored, so replacing it loses nothing.
    }
  }

  private static void addCopy(ZipOutputStream output, DatabaseFile original) throws IOException {
    try (TemporaryDirectory directory = TemporaryDirectory.create("mailsift-backup")) {
      DatabaseFile snapshot = original.withPath(directory.path().resolve("snapshot.mv.db"));
      DatabaseFile copy = original.withPath(directory.path().resolve(BackupArchive.DATABASE_NAME));
      new CommitCounterFile(copy.path())
          .writeCount(new CommitCounterFile(original.path()).readCount());
      takeSnapshot(original.path(), snapshot.path());
      try {
        H2Connection.copyLivePages(snapshot, copy);
        try (AccountDatabase database = new AccountDatabase(copy)) {
          database.verify();
        }
      } catch (MailsiftException e) {
        throw e.getKind() == MailsiftException.Kind.CORRUPTION
            ? DatabaseExceptionTranslator.createCorruptionException(
                original, "a copy of it failed verification, so no backup was created", e)
            : e;
      }
      BackupArchive.addDatabase(output, copy);
    }
  }

  /**
   * A running daemon may overwrite a part that was already copied. A copy that a second read
   * confirms is the file at one instant, and so equals the state after a crash.
   */
  private static void takeSnapshot(Path original, Path snapshot) throws IOException {
    for (int attempt = 0; attempt < MAX_COPY_ATTEMPTS; attempt++) {
      Files.copy(original, snapshot, StandardCopyOption.REPLACE_EXISTING);
      if (Files.mismatch(original, snapshot) < 0) {
        return;
      }
    }
    throw new MailsiftException(
        "The database %s changed during each of %s attempts to copy it, so no backup was created. Repeat the command when the daemon has finished training."
            .formatted(original, MAX_COPY_ATTEMPTS));
  }
}
