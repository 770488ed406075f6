package mailsift.classifier;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Near-duplicate detection by MinHash with locality-sensitive hashing (LSH) banding (Broder, "On
 * the Resemblance and Containment of Documents", 1997; "Mining of Massive Datasets", chapter 3).
 *
 * <p>Each band hashes the sender and {@link #ROWS_PER_BAND} MinHash values into one token. Two
 * messages of one sender with Jaccard similarity J share a band with probability J^rows. Messages
 * of different senders share none.
 */
final class MinHashSignature {
  /** Two messages with half their tokens in common (J = 1/3) share about 5 bands. */
  private static final int BAND_COUNT = 48;

  private static final int ROWS_PER_BAND = 2;

  /** The near-duplicate threshold. Common words alone can produce fewer shared bands. */
  static final int MIN_SHARED_BANDS = 3;

  private static final Hasher64 HASHER = Hashing.komihash5_0();

  /**
   * One permutation per row. Tokens are already hashes, so multiplication by an odd number modulo
   * 2^64 suffices.
   */
  private static final long[] MULTIPLIERS =
      LongStream.range(0, BAND_COUNT * ROWS_PER_BAND)
          .map(row -> HASHER.hashLongLongToLong(0, row) | 1)
          .toArray();

  private MinHashSignature() {}

  /**
   * Returns one hash per band over the fields with a weight of at least 1, or an empty array if
   * they have no tokens. The last field of {@code tokensByField} must be the sender.
   */
  static long[] compute(long[][] tokensByField, FieldWeights fieldWeights) {
    long[] tokens =
        IntStream.range(0, tokensByField.length)
            .filter(field -> fieldWeights.getWeight(field) >= 1)
            .mapToObj(field -> tokensByField[field])
            .flatMapToLong(Arrays::stream)
            .toArray();
    long[] bands = new long[tokens.length == 0 ? 0 : BAND_COUNT];
    Arrays.fill(bands, Arrays.stream(tokensByField[tokensByField.length - 1]).sum());
    for (int row = 0; row < bands.length * ROWS_PER_BAND; row++) {
      long minHash = Long.MAX_VALUE;
      for (long token : tokens) {
        minHash = Math.min(minHash, token * MULTIPLIERS[row]);
      }
      bands[row / ROWS_PER_BAND] = HASHER.hashLongLongToLong(bands[row / ROWS_PER_BAND], minHash);
    }
    return bands;
  }
}
