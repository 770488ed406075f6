package mailsift.persistence;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import mailsift.persistence.h2.H2Internals;
import mailsift.persistence.h2.OrderedWriteFilePath;
import mailsift.persistence.h2.SpaceReclaimer;
import mailsift.util.FileIdentity;
import mailsift.util.MailsiftException;
import org.jspecify.annotations.Nullable;

/**
 * One connection to an H2 file. It stays read-only until the first write, because H2 rewrites a
 * file's header on merely opening it for writing.
 */
final class H2Connection implements AutoCloseable {
  /** Maps the current row of a result set to a value. */
  interface RowMapper<T> {
    T mapRow(ResultSet row) throws SQLException;
  }

  /** Processes the current row of a result set. */
  interface RowHandler {
    void handleRow(ResultSet row) throws SQLException;
  }

  /**
   * WRITE_DELAY=0 makes a commit write at once, and disables H2's background thread. No query plan
   * needs statistics.
   */
  private static final String WRITABLE_OPTIONS =
      SpaceReclaimer.APPEND_ONLY_OPTIONS + ";WRITE_DELAY=0;COMPRESS=TRUE;ANALYZE_AUTO=0";

  private final DatabaseFile file;
  private final CommitCounterFile commitCounterFile;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private @Nullable Connection connection;
  private @Nullable FileIdentity fileIdentity;
  private boolean writable;
  private @Nullable SpaceReclaimer spaceReclaimer;
  private boolean hasUncommittedChanges;
  private boolean closed;

  /** The commit count that was last read or written, which a reopened file must still have. */
  private long knownCommitCount;

  /**
   * Cached, since H2 may keep its lock on a file that it failed to open and then report only that.
   */
  private @Nullable MailsiftException corruptionFailure;

  H2Connection(DatabaseFile file) {
    this.file = file;
    this.commitCounterFile = new CommitCounterFile(file.path());
  }

  /** The URL of a file that is not in use yet, and whose writes therefore need no order. */
  static String buildJdbcUrl(Path file) {
    return buildJdbcUrl(toH2FileName(file)) + SpaceReclaimer.APPEND_ONLY_OPTIONS;
  }

  private static String buildJdbcUrl(String h2FileName) {
    return "jdbc:h2:"
        + h2FileName.replaceFirst("\\.mv\\.db$", "")
        + ";TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE;CACHE_SIZE=8192";
  }

  /**
   * The {@code retry:} prefix makes H2 reopen the file if a thread interrupt closes its channel.
   */
  private static String toH2FileName(Path file) {
    return "retry:" + file.toAbsolutePath();
  }

  /**
   * Copies a file that is not in use. It omits the free space, which may still hold expired senders
   * and subjects.
   */
  static void copyLivePages(DatabaseFile source, DatabaseFile target) {
    source.requireNonEmpty();
    try {
      // Opening the file for writing ends a transaction of which it holds a part.
      DriverManager.getConnection(buildJdbcUrl(source.path())).close();
      H2Internals.copyLivePages(toH2FileName(source.path()), toH2FileName(target.path()));
    } catch (SQLException e) {
      throw DatabaseExceptionTranslator.translateException(source, e);
    }
  }

  <T> List<T> query(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
    List<T> results = new ArrayList<>();
    forEachRow(sql, row -> results.add(mapper.mapRow(row)), parameters);
    return results;
  }

  <T> @Nullable T queryFirst(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
    List<T> results = query(sql, mapper, parameters);
    return results.isEmpty() ? null : results.getFirst();
  }

  long queryLong(String sql, @Nullable Object... parameters) {
    return query(sql, row -> row.getLong(1), parameters).getFirst();
  }

  synchronized void forEachRow(String sql, RowHandler handler, @Nullable Object... parameters) {
    boolean _ =
        decodeStoredValue(() -> {
          try (ResultSet rows = prepareStatement(sql, parameters).executeQuery()) {
            while (rows.next()) {
              handler.handleRow(rows);
            }
            return true;
          } catch (SQLException e) {
            throw translateException(e);
          }
        });
  }

  /** Reports a failure of {@code decoder} as corruption. It needs no lock. */
  <T> T decodeStoredValue(Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (UncheckedIOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw DatabaseExceptionTranslator.createCorruptionException(
          file, "a row cannot be decoded", e);
    }
  }

  /**
   * Reports corruption if there are fewer than {@code minCommitCount} commits. H2 silently opens a
   * truncated file at its last complete commit.
   */
  synchronized void requireMinCommitCount(long minCommitCount) {
    long commitCount = queryLong("SELECT commits FROM setup");
    if (commitCount < minCommitCount) {
      throw DatabaseExceptionTranslator.createCorruptionException(
          file,
          "it has %s commits, expected at least %s".formatted(commitCount, minCommitCount),
          null);
    }
    knownCommitCount = commitCount;
  }

  synchronized long getKnownCommitCount() {
    return knownCommitCount;
  }

  /** Reads every page of every table and index, which fails if one is corrupt. */
  synchronized void readAllPages() {
    try {
      H2Internals.readAllPages(getOrOpenConnection());
    } catch (SQLException e) {
      throw translateException(e);
    }
  }

  /** Frees the megabytes of cached pages and write buffer that H2 retains for an idle account. */
  synchronized void releaseCaches() {
    try {
      if (connection != null) {
        H2Internals.releaseCaches(connection);
      }
    } catch (SQLException e) {
      throw translateException(e);
    }
  }

  synchronized void update(String sql, @Nullable Object... parameters) {
    try {
      if (!writable) {
        disconnect();
        writable = true;
      }
      hasUncommittedChanges = true;
      prepareStatement(sql, parameters).executeUpdate();
    } catch (SQLException e) {
      throw translateException(e);
    }
  }

  /** Commits any changes. They are on the disk when this returns. */
  synchronized void commit() {
    if (!hasUncommittedChanges) {
      requireSameFile();
      return;
    }
    requireMinCommitCount(knownCommitCount);
    long commitCount = knownCommitCount + 1;
    update("UPDATE setup SET commits = ?", commitCount);
    try {
      requireNonNull(spaceReclaimer).commit(commitCount);
    } catch (SQLException e) {
      throw translateException(e);
    }
    knownCommitCount = commitCount;
    hasUncommittedChanges = false;
    requireSameFile();
    commitCounterFile.writeCount(commitCount);
  }

  /** Runs one step of {@link SpaceReclaimer#rewriteSparseChunks}. Call it between transactions. */
  synchronized boolean rewriteSparseChunks(boolean isIdle) {
    try {
      hasUncommittedChanges = spaceReclaimer != null && spaceReclaimer.rewriteSparseChunks(isIdle);
      return hasUncommittedChanges;
    } catch (SQLException e) {
      throw translateException(e);
    }
  }

  /**
   * H2 continues to write to a file that has been unlinked. Those commits would be lost, and their
   * count would make the file that is then at its path appear truncated.
   */
  private void requireSameFile() {
    if (fileIdentity != null && !fileIdentity.isCurrent()) {
      throw new MailsiftException(
          MailsiftException.Kind.DATABASE_REMOVED,
          "The database %s was removed or replaced while in use. mailsift stopped moving mail, because it cannot record moves. Put data.dir back or restore a backup, and then start mailsift; without a database it trains again from the server."
              .formatted(file.path()),
          null);
    }
  }

  /**
   * Rolls back by disconnecting, which works even when a full disk has broken the session. The next
   * query reopens the file read-only, which needs no free space unless the transaction was large.
   */
  synchronized void rollBack() {
    hasUncommittedChanges = false;
    try {
      disconnect();
    } catch (SQLException _) {
      // The caller reports the failure that caused the rollback.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      disconnect();
    } catch (SQLException e) {
      throw translateException(e);
    }
  }

  private PreparedStatement prepareStatement(String sql, @Nullable Object[] parameters)
      throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = getOrOpenConnection().prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  private Connection getOrOpenConnection() throws SQLException {
    if (closed) {
      throw MailsiftException.ofShutdown(null);
    }
    if (corruptionFailure != null) {
      throw corruptionFailure;
    }
    if (connection == null) {
      requireSameFile();
      String modeOptions = writable ? WRITABLE_OPTIONS : ";ACCESS_MODE_DATA=r";
      try {
        connection =
            DriverManager.getConnection(
                buildJdbcUrl(OrderedWriteFilePath.wrapFileName(toH2FileName(file.path())))
                    + ";IFEXISTS=TRUE;LAZY_QUERY_EXECUTION=TRUE"
                    + modeOptions);
      } catch (SQLException e) {
        if (!writable && H2Internals.needsWritableRecovery(e)) {
          writable = true;
          return getOrOpenConnection();
        }
        MailsiftException exception = translateException(e);
        corruptionFailure =
            exception.getKind() == MailsiftException.Kind.CORRUPTION ? exception : null;
        throw exception;
      }
      connection.setAutoCommit(false);
      spaceReclaimer = writable ? SpaceReclaimer.takeControl(connection) : null;
      fileIdentity = FileIdentity.read(file.path());
    }
    return connection;
  }

  /** Closes the file. The next statement reopens it. */
  private void disconnect() throws SQLException {
    statements.clear();
    spaceReclaimer = null;
    writable = false;
    Connection closing = connection;
    connection = null;
    if (closing != null && !closing.isClosed()) {
      SpaceReclaimer.shutDownWithoutWriting(closing);
    }
  }

  private MailsiftException translateException(Exception failure) {
    return DatabaseExceptionTranslator.translateException(file, failure);
  }
}
