package mailsift.classifier;

import mailsift.classifier.ClassCounts.CountConsumer;

/**
 * A hash table with linear probing, from a token to one count in each of two columns. A token is
 * stored next to its counts, so that scoring it against ham and spam costs one cache miss. Two maps
 * with separate key and value arrays cost four.
 */
final class TokenCountMap {
  private static final int MIN_CAPACITY = 16;
  private static final double MAX_LOAD_FACTOR = 0.65;
  private static final double LOAD_FACTOR_AFTER_RESIZE = 0.42;

  /** A slot is a token and then its two counts in one long. It is empty if both counts are 0. */
  private long[] slots = new long[2 * MIN_CAPACITY];

  private int entryCount;
  private final int[] nonzeroCountsByColumn = new int[2];

  /** Returns the number of tokens whose count in {@code column} is not 0. */
  int getTokenCount(int column) {
    return nonzeroCountsByColumn[column];
  }

  int getCount(long token, int column) {
    return extractCount(slots[findSlot(token) + 1], column);
  }

  /** Returns the counts of {@code tokens}, indexed by column and then like {@code tokens}. */
  int[][] getAllCounts(long[] tokens) {
    // The first probe yields the counts, or -1 if the slot has another token. The loop is
    // branchless, so that its cache misses overlap.
    long[] pairs = new long[tokens.length];
    for (int i = 0; i < tokens.length; i++) {
      int slot = computeHomeSlot(tokens[i]);
      long pair = slots[slot + 1];
      pairs[i] = pair | -(Long.signum(slots[slot] ^ tokens[i]) & Long.signum(pair) & 1);
    }
    int[] firstCounts = new int[tokens.length];
    int[] secondCounts = new int[tokens.length];
    for (int i = 0; i < tokens.length; i++) {
      long pair = pairs[i] == -1 ? slots[findSlot(tokens[i]) + 1] : pairs[i];
      firstCounts[i] = extractCount(pair, 0);
      secondCounts[i] = extractCount(pair, 1);
    }
    return new int[][] {firstCounts, secondCounts};
  }

  /** Passes each nonzero count in {@code column} to {@code consumer}. */
  void forEach(int column, CountConsumer consumer) {
    for (int slot = 0; slot < slots.length; slot += 2) {
      int count = extractCount(slots[slot + 1], column);
      if (count != 0) {
        consumer.accept(slots[slot], count);
      }
    }
  }

  /** Adds {@code delta} to a count, and returns the previous count. */
  int add(long token, int column, int delta) {
    int slot = findSlot(token);
    long oldPair = slots[slot + 1];
    int oldCount = extractCount(oldPair, column);
    int newCount = oldCount + delta;
    long newPair = replaceCount(oldPair, column, newCount);
    slots[slot] = token;
    slots[slot + 1] = newPair;
    nonzeroCountsByColumn[column] += (newCount != 0 ? 1 : 0) - (oldCount != 0 ? 1 : 0);
    if (oldPair == 0 && newPair != 0 && ++entryCount > MAX_LOAD_FACTOR * slots.length / 2) {
      resize();
    } else if (oldPair != 0 && newPair == 0) {
      entryCount--;
      closeGap(slot);
    }
    return oldCount;
  }

  void clearColumn(int column) {
    entryCount = nonzeroCountsByColumn[1 - column];
    nonzeroCountsByColumn[column] = 0;
    for (int slot = 0; slot < slots.length; slot += 2) {
      slots[slot + 1] = replaceCount(slots[slot + 1], column, 0);
    }
    resize();
  }

  /** Returns the slot of {@code token}, or the empty slot in which it would be inserted. */
  private int findSlot(long token) {
    int slot = computeHomeSlot(token);
    while (slots[slot] != token && slots[slot + 1] != 0) {
      slot = getNextSlot(slot);
    }
    return slot;
  }

  /** Scales a Fibonacci hash to the capacity, which need not be a power of two. */
  private int computeHomeSlot(long token) {
    long hash = (token * 0x9E3779B97F4A7C15L) >>> 32;
    return (int) ((hash * slots.length) >>> 32) & ~1;
  }

  private int getNextSlot(int slot) {
    return slot + 2 == slots.length ? 0 : slot + 2;
  }

  /** Reinserts the entries after {@code emptiedSlot}, since a probe stops at an empty slot. */
  private void closeGap(int emptiedSlot) {
    for (int slot = getNextSlot(emptiedSlot); slots[slot + 1] != 0; slot = getNextSlot(slot)) {
      long pair = slots[slot + 1];
      slots[slot + 1] = 0;
      insert(slots[slot], pair);
    }
  }

  private void resize() {
    long[] oldSlots = slots;
    slots = new long[2 * Math.max(MIN_CAPACITY, (int) (entryCount / LOAD_FACTOR_AFTER_RESIZE))];
    for (int slot = 0; slot < oldSlots.length; slot += 2) {
      if (oldSlots[slot + 1] != 0) {
        insert(oldSlots[slot], oldSlots[slot + 1]);
      }
    }
  }

  private void insert(long token, long pair) {
    int slot = findSlot(token);
    slots[slot] = token;
    slots[slot + 1] = pair;
  }

  private static int extractCount(long pair, int column) {
    return (int) (pair >>> (Integer.SIZE * column));
  }

  private static long replaceCount(long pair, int column, int count) {
    int shift = Integer.SIZE * column;
    return (pair & ~(0xffffffffL << shift)) | (Integer.toUnsignedLong(count) << shift);
  }
}
