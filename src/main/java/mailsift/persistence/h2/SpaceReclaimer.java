package mailsift.persistence.h2;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/**
 * Makes the space of replaced pages reusable, in small steps.
 *
 * <p>Left to itself, H2 may overwrite a chunk that recovery needs to find the last commit, and then
 * silently recovers an older one. Here, chunks are freed only while the file header points to the
 * newest chunk, which records them as dead. Recovery therefore always has an intact starting point.
 */
public final class SpaceReclaimer {
  /** The URL options with which H2 only appends, as it must until {@link #takeControl}. */
  public static final String APPEND_ONLY_OPTIONS = ";REUSE_SPACE=FALSE;MAX_COMPACT_TIME=0";

  /**
   * The flag in the file header that marks a regular shutdown. While it is on the disk, H2 recovers
   * an old commit if a dead chunk has been overwritten.
   */
  private static final String CLEAN_FLAG = "clean";

  /**
   * H2 frees a chunk by itself once it has been dead for this many writes, which only a very large
   * transaction reaches. It exceeds the 20 chunks that recovery may follow from the file header.
   */
  private static final int VERSIONS_TO_KEEP = 32;

  /** Rewriting aims at this much garbage in the live chunks. Less would cost more writes. */
  private static final long TARGET_GARBAGE_BYTES = 5 << 20;

  private static final int MIN_FILL_LIMIT_PERCENT = 40;
  private static final int MAX_IDLE_FILL_LIMIT_PERCENT = 70;

  /** Higher, because large commits also leave large gaps between the chunks. */
  private static final int MAX_BULK_FILL_LIMIT_PERCENT = 85;

  /** Each small commit leaves a chunk with a few live pages, which are merged at this interval. */
  private static final int COMMITS_PER_REWRITE = 16;

  /** After a large commit, chunks move into the gaps until these total less than this. */
  private static final long MAX_GAP_BYTES = 8 << 20;

  /** While the gaps total more than this, small commits fit in, and large chunks can wait. */
  private static final long MIN_GAP_BYTES = 2 << 20;

  /** A commit makes one step due for each multiple of this that its pages take in the heap. */
  private static final int COMMIT_BYTES_PER_STEP = ChunkLayout.STEP_BYTES / 4;

  private final Connection connection;
  private final MVStore store;
  private final FileStore<?> fileStore;

  /**
   * The rewrite steps that commits have made due. The size of a step adds none, so that rewriting
   * ends.
   */
  private int dueStepCount;

  private boolean hasRewrittenPages;

  private SpaceReclaimer(Connection connection) throws SQLException {
    this.connection = connection;
    store = H2Internals.getMvStore(connection);
    fileStore = store.getFileStore();
  }

  /** Call it directly after opening {@code connection} with {@link #APPEND_ONLY_OPTIONS}. */
  public static SpaceReclaimer takeControl(Connection connection) throws SQLException {
    SpaceReclaimer reclaimer = new SpaceReclaimer(connection);
    reclaimer.store.setVersionsToKeep(VERSIONS_TO_KEEP);
    // A negative retention time makes H2 ignore the clock.
    reclaimer.store.setRetentionTime(-1);
    reclaimer.store.setReuseSpace(true);
    reclaimer.runExclusively(reclaimer::freeDeadChunks);
    return reclaimer;
  }

  /** Commits the open transaction, which is number {@code commitCount}, and frees dead chunks. */
  public void commit(long commitCount) throws SQLException {
    dueStepCount += commitCount % COMMITS_PER_REWRITE == 0 ? 1 : 0;
    dueStepCount += hasRewrittenPages ? 0 : store.getUnsavedMemory() / COMMIT_BYTES_PER_STEP;
    hasRewrittenPages = false;
    // H2 writes the file header with the next chunk, in order to clear this flag.
    store.getStoreHeader().put(CLEAN_FLAG, 1);
    connection.commit();
    runExclusively(this::freeDeadChunks);
  }

  /**
   * Moves the live pages of some sparse chunks into the next commit, so that those chunks die.
   * Unless {@code isIdle}, it leaves one step undone, so that a small commit is not delayed.
   *
   * @return whether there are pages to commit
   */
  public boolean rewriteSparseChunks(boolean isIdle) throws SQLException {
    if (dueStepCount > (isIdle ? 0 : 1)) {
      Set<Integer> chunkIds = selectChunks(isIdle);
      runExclusively(() -> hasRewrittenPages = !chunkIds.isEmpty() && rewriteChunks(chunkIds) > 0);
      dueStepCount = hasRewrittenPages ? dueStepCount - 1 : 0;
    }
    return hasRewrittenPages;
  }

  /**
   * Closes the file as a crash would, which discards an open transaction and writes nothing. A
   * regular shutdown would set {@link #CLEAN_FLAG}, so that a session of one commit reused nothing.
   */
  public static void shutDownWithoutWriting(Connection connection) throws SQLException {
    H2Internals.getDatabase(connection).shutdownImmediately();
    try {
      connection.close();
    } catch (SQLException _) {
      // It tries to roll back an open transaction in the closed file, and is closed all the same.
    }
  }

  private void freeDeadChunks() {
    long headerVersion = DataUtils.readHexLong(store.getStoreHeader(), "version", 0);
    if (headerVersion == fileStore.lastChunkVersion()
        && !store.getStoreHeader().containsKey(CLEAN_FLAG)) {
      store.setVersionsToKeep(0);
      fileStore.dropUnusedChunks();
      store.setVersionsToKeep(VERSIONS_TO_KEEP);
    }
  }

  private Set<Integer> selectChunks(boolean isIdle) {
    ChunkLayout layout = ChunkLayout.parse(fileStore.getLayoutMap());
    long gapBytes = fileStore.size() * (100 - fileStore.getFillRate()) / 100;
    if (isIdle && gapBytes > MIN_GAP_BYTES) {
      return layout.retainSmallChunks().selectSparseChunks(computeFillLimitPercent(isIdle));
    }
    Set<Integer> chunkIds =
        !isIdle && gapBytes > MAX_GAP_BYTES ? layout.selectChunkToMoveForward() : Set.of();
    return chunkIds.isEmpty()
        ? layout.selectSparseChunks(computeFillLimitPercent(isIdle))
        : chunkIds;
  }

  /** A chunk decays from full to the limit, so on average it has half the garbage of the limit. */
  private int computeFillLimitPercent(boolean isIdle) {
    return Math.clamp(
        100 - 2 * 100 * TARGET_GARBAGE_BYTES / fileStore.size(),
        MIN_FILL_LIMIT_PERCENT,
        isIdle ? MAX_IDLE_FILL_LIMIT_PERCENT : MAX_BULK_FILL_LIMIT_PERCENT);
  }

  /**
   * Returns the number of rewritten pages. The public {@code MVStore.compact} chooses the chunks
   * itself and prefers old ones, even if they are full, which multiplies the bytes written.
   */
  private int rewriteChunks(Set<Integer> chunkIds) {
    try {
      Method method = FileStore.class.getDeclaredMethod("compactRewrite", Set.class);
      method.setAccessible(true);
      return (int) method.invoke(fileStore, chunkIds);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void runExclusively(Runnable operation) throws SQLException {
    try {
      store.executeFilestoreOperation(operation);
    } catch (MVStoreException e) {
      throw new SQLException(e);
    }
  }
}
