package mailsift.token;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * Removes the duplicates from lists of hashes. Unlike a general hash set, it does not branch on
 * whether a hash is new, which the processor cannot predict.
 */
final class DuplicateFilter {
  private static final int SLOTS_PER_HASH = 4;

  /** The distinct hashes start at index 1. Index 0 is a sentinel: the hash being searched. */
  private final long[] distinctHashes;

  /** A hash table of indexes into {@link #distinctHashes}. An empty slot points to the sentinel. */
  private final int[] slots;

  /** Allocates enough space for each of {@code lists}. */
  DuplicateFilter(LongArrayList[] lists) {
    int maxSize = 0;
    for (LongArrayList list : lists) {
      maxSize = Math.max(maxSize, list.size());
    }
    distinctHashes = new long[maxSize + 1];
    slots = new int[computeSlotCount(maxSize)];
  }

  long[] selectFirstOccurrences(LongArrayList hashes) {
    int mask = computeSlotCount(hashes.size()) - 1;
    Arrays.fill(slots, 0, mask + 1, 0);
    int endIndex = 1;
    for (int i = 0; i < hashes.size(); i++) {
      long hash = hashes.getLong(i);
      distinctHashes[0] = hash;
      int slot = (int) hash & mask;
      while (distinctHashes[slots[slot]] != hash) {
        slot = (slot + 1) & mask;
      }
      int newCount = 1 - Integer.signum(slots[slot]);
      slots[slot] += newCount * endIndex;
      distinctHashes[endIndex] = hash;
      endIndex += newCount;
    }
    return Arrays.copyOfRange(distinctHashes, 1, endIndex);
  }

  private static int computeSlotCount(int hashCount) {
    return HashCommon.nextPowerOfTwo(SLOTS_PER_HASH * hashCount + 1);
  }
}
