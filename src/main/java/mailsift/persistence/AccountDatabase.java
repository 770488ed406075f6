package mailsift.persistence;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mailsift.classifier.Classifier;
import mailsift.model.ContactRepository;
import mailsift.model.ExampleRepository;
import mailsift.model.TrainingExample;
import mailsift.state.SyncStateRepository;
import mailsift.util.TransactionRunner;

/** One account's database. It is thread-safe, and serializes transactions. */
public final class AccountDatabase implements TransactionRunner, AutoCloseable {
  private final H2Connection connection;
  private final ClassifierStateTables stateTables;
  private final TokenTables tokenTables;
  private final JdbcExampleRepository examples;
  private final ContactRepository contacts;
  private boolean inTransaction;

  /** Opens {@code accountName.mv.db} in {@code directory}, creating or migrating it as needed. */
  public AccountDatabase(Path directory, String accountName) {
    this(new DatabaseFile(getFile(directory, accountName), accountName));
  }

  AccountDatabase(DatabaseFile file) {
    connection = SchemaMigrator.CURRENT.openDatabase(file);
    stateTables = new ClassifierStateTables(connection);
    tokenTables = new TokenTables(connection);
    examples = new JdbcExampleRepository(connection, stateTables, tokenTables, this);
    contacts = new JdbcContactRepository(connection);
  }

  public static Path getFile(Path directory, String accountName) {
    return directory.resolve(accountName + ".mv.db");
  }

  /** Renames {@code file} to an unused {@code .old-N} name, and returns that path. */
  public static Path quarantine(Path file) {
    Path quarantinePath = findUnusedQuarantinePath(file);
    try {
      linkToQuarantine(file, quarantinePath);
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw DatabaseExceptionTranslator.translateIoException(file, e, e);
    }
    return quarantinePath;
  }

  static Path findUnusedQuarantinePath(Path file) {
    return IntStream.iterate(1, suffix -> suffix + 1)
        .mapToObj(suffix -> file.resolveSibling(file.getFileName() + ".old-" + suffix))
        .filter(candidate -> !Files.exists(candidate))
        .findFirst()
        .orElseThrow();
  }

  /** Uses a hard link, so that {@code file} exists until the instant when it is replaced. */
  static void linkToQuarantine(Path file, Path quarantinePath) throws IOException {
    if (Files.exists(file)) {
      Files.createLink(quarantinePath, file);
    }
    new CommitCounterFile(file).delete();
  }

  H2Connection getConnection() {
    return connection;
  }

  /** Returns a number that changes with every commit. It does not open the file. */
  public long getCommitCount() {
    return connection.getKnownCommitCount();
  }

  public SyncStateRepository getSyncState() {
    return new JdbcSyncStateRepository(connection, this);
  }

  public ExampleRepository getExamples() {
    return examples;
  }

  public ContactRepository getContacts() {
    return contacts;
  }

  /** Reads every page and verifies every checksum, to detect corruption before the data is used. */
  public void verify() {
    runInTransaction(() -> {
      connection.readAllPages();
      connection.forEachRow(
          "SELECT tokens FROM dictionary_part",
          row -> TokenDictionary.decodeTokens(row.getBytes(1)));
      connection.forEachRow(
          "SELECT numbers FROM lesson_tokens", row -> new VarintReader(row.getBytes(1)));
      connection.forEachRow(
          "SELECT changes FROM word_count", row -> new VarintReader(row.getBytes(1)));
    });
  }

  /** Whether untraining every example from the stored counts leaves them empty. Saves nothing. */
  public boolean countsMatchExamples(Classifier classifier) {
    synchronized (connection) {
      stateTables.invalidateCache();
      examples.invalidateCache();
      try {
        for (TrainingExample example : examples.findRetained()) {
          if (example.update() != null) {
            classifier.untrain(
                stateTables.getState(), examples.loadTokens(example), example.update());
          }
        }
        return stateTables.getState().isEmpty();
      } finally {
        stateTables.invalidateCache();
      }
    }
  }

  /** Reclaims file space, and frees the caches of bulk work. Call it between sync cycles. */
  public void runIdleMaintenance() {
    synchronized (connection) {
      runInTransaction(() -> connection.rewriteSparseChunks(true));
      stateTables.releaseIndex();
      tokenTables.releaseCaches();
      connection.releaseCaches();
    }
  }

  /**
   * Frees the counts and examples that are cached in the heap, and closes the file. The next use
   * reopens it and loads what it needs. Waits for a transaction on another thread, and discards the
   * changes of one on this thread.
   */
  public void unload() {
    synchronized (connection) {
      stateTables.invalidateCache();
      examples.releaseExamples();
      tokenTables.releaseCaches();
      connection.rollBack();
    }
  }

  /** Returns the last argument of {@link #bindToMailStore}, or an empty string before any. */
  public String getMailStoreId() {
    return callInTransaction(
        () -> connection.query("SELECT mailbox FROM setup", row -> row.getString(1)).getFirst());
  }

  /**
   * Invalidates the sync state if {@code mailStoreId} differs from the stored one. UIDs are
   * specific to a mail store, whereas the training examples remain valid.
   */
  public void bindToMailStore(String mailStoreId) {
    runInTransaction(() -> {
      if (!getMailStoreId().equals(mailStoreId)) {
        invalidateSyncState();
        connection.update("UPDATE setup SET mailbox = ?", mailStoreId);
      }
    });
  }

  /**
   * Forces a full rescan, after a restore or a change of mail store. No server reports a negative
   * UIDVALIDITY, so the next sync cycle matches every folder by fingerprint and treats no message
   * as new. The state of a delivered message that awaits classification or a move is deleted, so
   * that a move by mailsift is not mistaken for a correction.
   */
  void invalidateSyncState() {
    runInTransaction(() -> {
      // H2 would evaluate an IN subquery on a modified table again for each row.
      for (long fingerprint :
          connection.query(
              "SELECT fingerprint FROM intent UNION SELECT fingerprint FROM agenda WHERE awaits_verdict",
              row -> row.getLong(1))) {
        connection.update(
            "DELETE FROM message WHERE placer IN ('DELIVERY', 'PROVIDER') AND fingerprint = ?",
            fingerprint);
      }
      connection.update(
          "DELETE FROM agenda a WHERE NOT EXISTS (SELECT 1 FROM message m WHERE m.fingerprint = a.fingerprint)");
      connection.update("DELETE FROM intent");
      connection.update("DELETE FROM sweep");
      connection.update("UPDATE folder SET validity = -1");
    });
  }

  @Override
  public <T> T callInTransaction(Supplier<T> action) {
    synchronized (connection) {
      if (inTransaction) {
        return action.get();
      }
      inTransaction = true;
      try {
        T result = action.get();
        stateTables.saveChanges();
        connection.commit();
        // Compact in small separate commits, since H2 writes a large commit several times.
        // Rewriting is first, so that each step finds the space that the previous one has freed.
        while (connection.rewriteSparseChunks(false)
            || tokenTables.runCompactionStep()
            || stateTables.compactNextClass()) {
          connection.commit();
        }
        return result;
      } catch (RuntimeException | Error e) {
        examples.invalidateCache();
        unload();
        throw e;
      } finally {
        inTransaction = false;
      }
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
