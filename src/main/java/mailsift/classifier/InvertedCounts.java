package mailsift.classifier;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the classes in which a token occurs. That takes one lookup for each class, until bulk work
 * on many classes justifies the time and memory of an inverted index.
 *
 * <p>The <i>postings</i> of a token are pairs of a class index and a positive count, in ascending
 * order of the class index.
 */
final class InvertedCounts {
  /** With fewer classes, the index is no faster. */
  private static final int MIN_INDEXED_CLASS_COUNT = 12;

  /** The index is built after this many lookups for each count, which take about as long. */
  private static final int LOOKUPS_PER_INDEXED_COUNT = 10;

  private static final int[] NO_POSTINGS = {};

  private final List<Label> classes;
  private final ClassCounts[] counts;
  private final int[] buffer;
  private @Nullable Long2ObjectMap<int[]> index;
  private long lookupCount;

  InvertedCounts(CountsByClass countsByClass, List<Label> classes) {
    this.classes = classes;
    counts = classes.stream().map(countsByClass::getClassCounts).toArray(ClassCounts[]::new);
    buffer = new int[2 * counts.length];
  }

  List<Label> getClasses() {
    return classes;
  }

  /** Returns the postings of each of {@code tokens}. The caller must not modify them. */
  int[][] findPostings(long[] tokens) {
    buildIndexIfAmortized();
    int[][] postings = new int[tokens.length][];
    for (int i = 0; i < tokens.length; i++) {
      postings[i] = index == null ? lookUpInEachClass(tokens[i]) : index.get(tokens[i]);
    }
    return postings;
  }

  /** Follows a change of the counts of {@code label} for the tokens in {@code tokensByField}. */
  void updateIndex(Label label, long[][] tokensByField) {
    int classIndex = classes.indexOf(label);
    if (index != null && classIndex >= 0) {
      for (long[] tokens : tokensByField) {
        for (long token : tokens) {
          setCount(index, token, classIndex, counts[classIndex].getCount(token));
        }
      }
    }
  }

  private int[] lookUpInEachClass(long token) {
    lookupCount += counts.length;
    int length = 0;
    for (int classIndex = 0; classIndex < counts.length; classIndex++) {
      int count = counts[classIndex].getCount(token);
      if (count > 0) {
        buffer[length++] = classIndex;
        buffer[length++] = count;
      }
    }
    return Arrays.copyOf(buffer, length);
  }

  private void buildIndexIfAmortized() {
    if (index != null
        || counts.length < MIN_INDEXED_CLASS_COUNT
        || lookupCount
            <= LOOKUPS_PER_INDEXED_COUNT
                * Arrays.stream(counts).mapToLong(ClassCounts::getDistinctTokenCount).sum()) {
      return;
    }
    Long2ObjectMap<int[]> newIndex = new Long2ObjectOpenHashMap<>();
    newIndex.defaultReturnValue(NO_POSTINGS);
    for (int i = 0; i < counts.length; i++) {
      int classIndex = i;
      counts[i].forEach((token, count) -> setCount(newIndex, token, classIndex, count));
    }
    index = newIndex;
  }

  private static void setCount(Long2ObjectMap<int[]> index, long token, int classIndex, int count) {
    int[] postings = index.get(token);
    int start = 0;
    while (start < postings.length && postings[start] < classIndex) {
      start += 2;
    }
    int end = start < postings.length && postings[start] == classIndex ? start + 2 : start;
    int newEnd = count > 0 ? start + 2 : start;
    if (newEnd != end) {
      int[] resized = Arrays.copyOf(postings, postings.length + newEnd - end);
      System.arraycopy(postings, end, resized, newEnd, postings.length - end);
      index.put(token, resized);
      postings = resized;
    }
    if (count > 0) {
      postings[start] = classIndex;
      postings[start + 1] = count;
    }
  }
}
