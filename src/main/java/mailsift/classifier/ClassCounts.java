package mailsift.classifier;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The token counts of one class, with change tracking for incremental persistence. */
public final class ClassCounts {
  /** Receives a token with its count, or with the delta of its count. */
  public interface CountConsumer {
    void accept(long token, int count);
  }

  private final TokenCountMap counts;
  private final int column;
  private long totalWeight;
  private long[] fieldTotals = {};

  /**
   * The persisted count of each token modified since the last save. Null if nothing is persisted.
   */
  private @Nullable Long2IntOpenHashMap savedCounts;

  /** The counts are stored in {@code column} of {@code counts}. */
  ClassCounts(TokenCountMap counts, int column) {
    this.counts = counts;
    this.column = column;
  }

  /** Returns the sum of the weights of this class's training examples. */
  public long getTotalWeight() {
    return totalWeight;
  }

  /** Returns the sum of the token counts in each field. */
  public long[] getFieldTotals() {
    return fieldTotals.clone();
  }

  public int getCount(long token) {
    return counts.getCount(token, column);
  }

  public int getDistinctTokenCount() {
    return counts.getTokenCount(column);
  }

  boolean isEmpty() {
    return totalWeight == 0
        && getDistinctTokenCount() == 0
        && Arrays.stream(fieldTotals).allMatch(total -> total == 0);
  }

  long getFieldTotal(int field) {
    return field < fieldTotals.length ? fieldTotals[field] : 0;
  }

  public void forEach(CountConsumer consumer) {
    counts.forEach(column, consumer);
  }

  void add(long[][] tokensByField, int weight) {
    totalWeight += weight;
    fieldTotals = Arrays.copyOf(fieldTotals, Math.max(fieldTotals.length, tokensByField.length));
    for (int field = 0; field < tokensByField.length; field++) {
      fieldTotals[field] += (long) weight * tokensByField[field].length;
      for (long token : tokensByField[field]) {
        int oldCount = counts.add(token, column, weight);
        if (savedCounts != null) {
          savedCounts.putIfAbsent(token, oldCount);
        }
      }
    }
  }

  void clear() {
    if (savedCounts != null) {
      forEach(savedCounts::putIfAbsent);
    }
    counts.clearColumn(column);
    totalWeight = 0;
    fieldTotals = new long[0];
  }

  /** Loads the persisted totals and starts change tracking. */
  public void restoreTotals(long savedTotalWeight, long[] savedFieldTotals) {
    totalWeight = savedTotalWeight;
    fieldTotals = savedFieldTotals.clone();
    savedCounts = new Long2IntOpenHashMap();
  }

  /**
   * Adds a persisted {@code delta} to the count of {@code token}, without tracking it as a change.
   */
  public void restoreCount(long token, int delta) {
    counts.add(token, column, delta);
  }

  /** Makes the next {@link #drainChanges} report every count. */
  public void markAllUnsaved() {
    savedCounts = null;
  }

  /**
   * Passes each nonzero delta since the last restore or drain to {@code consumer}, in ascending
   * token order.
   */
  public void drainChanges(CountConsumer consumer) {
    long[] modifiedTokens = savedCounts == null ? listTokens() : savedCounts.keySet().toLongArray();
    Arrays.sort(modifiedTokens);
    for (long token : modifiedTokens) {
      int delta = getCount(token) - (savedCounts == null ? 0 : savedCounts.get(token));
      if (delta != 0) {
        consumer.accept(token, delta);
      }
    }
    savedCounts = new Long2IntOpenHashMap();
  }

  private long[] listTokens() {
    LongList tokens = new LongArrayList(getDistinctTokenCount());
    forEach((token, _) -> tokens.add(token));
    return tokens.toLongArray();
  }
}
