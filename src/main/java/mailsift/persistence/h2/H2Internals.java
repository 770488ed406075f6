package mailsift.persistence.h2;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.WriteBuffer;

/**
 * Operations for which H2 has no SQL statement. Its unchecked exceptions are wrapped in {@link
 * SQLException}.
 */
public final class H2Internals {
  private H2Internals() {}

  /** Reads every page of every table and index, which fails if one is corrupt. */
  public static void readAllPages(Connection connection) throws SQLException {
    try {
      MVStore store = getMvStore(connection);
      for (String mapName : store.getMapNames()) {
        if (mapName.startsWith("table.") || mapName.startsWith("index.")) {
          store.openMap(mapName).keyIterator(null).forEachRemaining(_ -> {});
        }
      }
    } catch (MVStoreException | DbException e) {
      throw new SQLException(e);
    }
  }

  /** Clears the page cache and removes the write buffer from its pool. */
  public static void releaseCaches(Connection connection) throws SQLException {
    FileStore<?> fileStore = getMvStore(connection).getFileStore();
    if (fileStore != null && fileStore.getCacheSizeUsed() > 0) {
      fileStore.setCacheSize(fileStore.getCacheSize());
      WriteBuffer _ = fileStore.getWriteBuffer();
    }
  }

  /**
   * Writes the live pages of a closed database to a new file. Both are H2 file names. The source
   * must have no unfinished transaction, whose undo log refers to map IDs that the copy changes.
   */
  public static void copyLivePages(String sourceName, String targetName) throws SQLException {
    try {
      MVStore.compact(sourceName, targetName, true, null);
    } catch (MVStoreException | DbException | CompletionException e) {
      throw new SQLException(e);
    }
  }

  /**
   * Whether opening a file read-only failed because it has an unfinished transaction that is too
   * large to recover in H2's write buffer.
   */
  public static boolean needsWritableRecovery(SQLException openFailure) {
    return openFailure.getCause() instanceof MVStoreException cause
        && cause.getErrorCode() == DataUtils.ERROR_WRITING_FAILED;
  }

  static MVStore getMvStore(Connection connection) throws SQLException {
    return getDatabase(connection).getStore().getMvStore();
  }

  static Database getDatabase(Connection connection) throws SQLException {
    return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession()).getDatabase();
  }
}
