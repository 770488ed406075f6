package mailsift.persistence;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import mailsift.classifier.ClassCounts;
import mailsift.classifier.ClassifierState;
import mailsift.classifier.Label;
import org.jspecify.annotations.Nullable;

/** Loads the classifier state on first use, and appends its changes as rows of count deltas. */
final class ClassifierStateTables {
  /** A row of {@code class_count}, as last saved. */
  private record ClassRow(int id, long totalWeight, List<Long> fieldTotals) {
    ClassRow(int id, ClassCounts counts) {
      this(id, counts.getTotalWeight(), Arrays.stream(counts.getFieldTotals()).boxed().toList());
    }
  }

  /**
   * A class is compacted when its stored deltas exceed its distinct tokens by 20% plus this many.
   */
  private static final int COMPACTION_MARGIN_TOKENS = 20_000;

  private final H2Connection connection;
  private final IdentityHashMap<ClassCounts, ClassRow> savedRows = new IdentityHashMap<>();
  private final Map<Integer, Integer> storedDeltaCountsByClassId = new HashMap<>();
  private final Queue<ClassCounts> compactionQueue = new ArrayDeque<>();
  private @Nullable ClassifierState state;

  ClassifierStateTables(H2Connection connection) {
    this.connection = connection;
  }

  ClassifierState getState() {
    if (state == null) {
      state = loadState();
    }
    return state;
  }

  /** Discards the cached state, which may hold changes that were rolled back. */
  void invalidateCache() {
    state = null;
    savedRows.clear();
    storedDeltaCountsByClassId.clear();
    compactionQueue.clear();
  }

  void releaseIndex() {
    if (state != null) {
      state.getFolderCounts().releaseIndex();
    }
  }

  void saveChanges() {
    if (state != null) {
      state.getCounts().asMap().forEach((label, counts) -> saveClass(label, false, counts));
      state.getFolderCounts().asMap().forEach((label, counts) -> saveClass(label, true, counts));
    }
  }

  private void saveClass(Label label, boolean isFolderClass, ClassCounts counts) {
    ClassRow savedRow = savedRows.get(counts);
    if (savedRow == null && counts.getTotalWeight() == 0) {
      return;
    }
    ClassRow row = new ClassRow(savedRow == null ? savedRows.size() : savedRow.id(), counts);
    if (!row.equals(savedRow)) {
      connection.update(
          "MERGE INTO class_count VALUES (?, ?, ?, ?, ?)",
          row.id(),
          label.name(),
          isFolderClass,
          row.totalWeight(),
          row.fieldTotals().toArray());
      savedRows.put(counts, row);
    }
    saveTokenDeltas(row.id(), counts);
  }

  /** Replaces the deltas of one queued class by their sums. Returns false if none is queued. */
  boolean compactNextClass() {
    ClassCounts counts = compactionQueue.poll();
    if (counts == null) {
      return false;
    }
    int classId = requireNonNull(savedRows.get(counts)).id();
    connection.update("DELETE FROM word_count WHERE class = ?", classId);
    storedDeltaCountsByClassId.remove(classId);
    counts.markAllUnsaved();
    saveTokenDeltas(classId, counts);
    return true;
  }

  private void saveTokenDeltas(int classId, ClassCounts counts) {
    CountDeltaCodec deltas = new CountDeltaCodec(counts);
    if (deltas.getTokenCount() == 0) {
      return;
    }
    int deltaCount =
        storedDeltaCountsByClassId.merge(classId, deltas.getTokenCount(), Integer::sum);
    if (deltaCount
        > counts.getDistinctTokenCount()
            + counts.getDistinctTokenCount() / 5
            + COMPACTION_MARGIN_TOKENS) {
      compactionQueue.add(counts);
    }
    long id = connection.queryLong("SELECT MAX(id) FROM word_count");
    for (byte[] encodedDeltas : deltas.encodeRows()) {
      connection.update("INSERT INTO word_count VALUES (?, ?, ?)", ++id, classId, encodedDeltas);
    }
  }

  private ClassifierState loadState() {
    ClassifierState loadedState = new ClassifierState();
    Map<Integer, ClassCounts> countsByClassId = new HashMap<>();
    invalidateCache();
    connection.forEachRow(
        "SELECT * FROM class_count",
        row -> countsByClassId.put(row.getInt("id"), restoreClass(loadedState, row)));
    connection.forEachRow(
        "SELECT class, changes FROM word_count ORDER BY id",
        row ->
            storedDeltaCountsByClassId.merge(
                row.getInt(1),
                CountDeltaCodec.applyRow(
                    row.getBytes(2), requireNonNull(countsByClassId.get(row.getInt(1)))),
                Integer::sum));
    connection.forEachRow(
        "SELECT * FROM lesson WHERE turn > 0",
        row -> loadedState.recordUpdate(requireNonNull(ModelUpdateColumns.readUpdate(row))));
    return loadedState;
  }

  private ClassCounts restoreClass(ClassifierState loadedState, ResultSet row) throws SQLException {
    ClassCounts counts =
        (row.getBoolean("among_folders") ? loadedState.getFolderCounts() : loadedState.getCounts())
            .getClassCounts(new Label(row.getString("label")));
    long[] fieldTotals =
        Arrays.stream(row.getObject("field_totals", Long[].class))
            .mapToLong(total -> total)
            .toArray();
    counts.restoreTotals(row.getLong("messages"), fieldTotals);
    savedRows.put(counts, new ClassRow(row.getInt("id"), counts));
    return counts;
  }
}
