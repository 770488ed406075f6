package mailsift.persistence.h2;

import static java.util.Comparator.comparingLong;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.mvstore.DataUtils;

/** The chunks of a file in the order of their positions. It selects those to rewrite. */
record ChunkLayout(List<Chunk> chunks) {
  /**
   * One chunk, from byte {@code start} to {@code end}.
   *
   * @param fillPercent the part of it that is live; 0 for a dead chunk
   * @param isPinned whether it holds part of a transaction log, which cannot be rewritten
   */
  record Chunk(int id, long start, long end, long fillPercent, boolean isPinned) {
    long getLiveBytes() {
      return (end - start) * fillPercent / 100;
    }

    boolean isRewritable() {
      return fillPercent > 0 && !isPinned;
    }
  }

  /** Bounds the time of one step, and the space that its pages occupy twice. */
  static final int STEP_BYTES = 1 << 20;

  /** The unit in which H2 allocates its file. */
  static final int BLOCK_BYTES = 4096;

  /** Parses H2's layout map. It omits the newest chunk, whose position H2 has not recorded yet. */
  static ChunkLayout parse(Map<String, String> layoutMap) {
    return new ChunkLayout(
        layoutMap.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(DataUtils.LAYOUT_CHUNK))
            .map(entry -> parseChunk(DataUtils.parseMap(entry.getValue())))
            .filter(chunk -> chunk.start() > 0)
            .sorted(comparingLong(Chunk::start))
            .toList());
  }

  private static Chunk parseChunk(Map<String, String> fields) {
    long block = DataUtils.readHexLong(fields, "block", 0);
    long pageBytes = Math.max(1, DataUtils.readHexLong(fields, "max", 0));
    return new Chunk(
        (int) DataUtils.readHexLong(fields, "chunk", 0),
        block * BLOCK_BYTES,
        (block + DataUtils.readHexLong(fields, "len", 0)) * BLOCK_BYTES,
        Math.ceilDiv(100 * DataUtils.readHexLong(fields, "liveMax", pageBytes), pageBytes),
        fields.containsKey("pinCount"));
  }

  /** Returns the chunks that small commits and their merges leave. */
  ChunkLayout retainSmallChunks() {
    return new ChunkLayout(
        chunks.stream().filter(chunk -> chunk.end() - chunk.start() <= STEP_BYTES / 4).toList());
  }

  /**
   * Returns the IDs of the sparsest chunks, which free the most space for each byte written. Only a
   * single chunk can exceed {@link #STEP_BYTES}.
   */
  Set<Integer> selectSparseChunks(int maxFillPercent) {
    Set<Integer> ids = new HashSet<>();
    long liveBytes = 0;
    for (Chunk chunk : chunks.stream().sorted(comparingLong(Chunk::fillPercent)).toList()) {
      if (chunk.isRewritable()
          && chunk.fillPercent() <= maxFillPercent
          && (ids.isEmpty() || liveBytes + chunk.getLiveBytes() <= STEP_BYTES)) {
        ids.add(chunk.id());
        liveBytes += chunk.getLiveBytes();
      }
    }
    return ids;
  }

  /**
   * Returns the ID of the last chunk that fits into a gap before it, if any. H2 fills the first gap
   * that is large enough, so rewriting such chunks frees the end of the file.
   */
  Set<Integer> selectChunkToMoveForward() {
    Set<Integer> ids = Set.of();
    long maxGapBytes = 0;
    for (int i = 1; i < chunks.size(); i++) {
      Chunk chunk = chunks.get(i);
      maxGapBytes = Math.max(maxGapBytes, chunk.start() - chunks.get(i - 1).end());
      if (chunk.isRewritable() && chunk.end() - chunk.start() <= maxGapBytes) {
        ids = Set.of(chunk.id());
      }
    }
    return ids;
  }
}
