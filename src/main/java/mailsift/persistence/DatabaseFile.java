package mailsift.persistence;

import java.nio.file.Files;
import java.nio.file.Path;
import mailsift.util.AtomicFileWriter;

/** The path of an H2 file, and the account whose data it holds, which error messages name. */
record DatabaseFile(Path path, String account) {
  /** Returns the same account's database at {@code copyPath}. */
  DatabaseFile withPath(Path copyPath) {
    return new DatabaseFile(copyPath, account);
  }

  /** H2 would take an empty file for a new database. */
  void requireNonEmpty() {
    if (Files.isRegularFile(path) && path.toFile().length() == 0) {
      throw DatabaseExceptionTranslator.createCorruptionException(this, "it is empty", null);
    }
  }

  /** The caller must hold the account's lock. */
  void deleteAbandonedFiles() {
    AtomicFileWriter.deleteAbandonedFiles(path);
    // The legacy name is also that of the database of an account named rewriting-ACCOUNT.
    Path otherAccountLock =
        path.resolveSibling(AtomicFileWriter.TEMPORARY_PREFIX + account + ".lock");
    if (Files.notExists(otherAccountLock)) {
      AtomicFileWriter.deleteLegacyTemporaryFile(path);
    }
  }
}
