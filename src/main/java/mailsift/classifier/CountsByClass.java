package mailsift.classifier;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Token counts for each class. */
public final class CountsByClass {
  static final int HAM_COLUMN = 0;
  static final int SPAM_COLUMN = 1;

  private final Map<Label, ClassCounts> countsByLabel = new HashMap<>();

  /** Ham and spam share a map, because every token is looked up in both. */
  private final TokenCountMap hamAndSpamCounts = new TokenCountMap();

  /** The counts summed over all classes. Null until {@link #getVocabulary} is called. */
  private @Nullable Long2IntOpenHashMap vocabulary;

  private @Nullable InvertedCounts invertedCounts;

  public ClassCounts getClassCounts(Label label) {
    return countsByLabel.computeIfAbsent(label, this::createClassCounts);
  }

  private ClassCounts createClassCounts(Label label) {
    return label.isFolder()
        ? new ClassCounts(new TokenCountMap(), 0)
        : new ClassCounts(hamAndSpamCounts, label.isSpam() ? SPAM_COLUMN : HAM_COLUMN);
  }

  /** Returns the counts of {@code tokens} at {@link #HAM_COLUMN} and {@link #SPAM_COLUMN}. */
  int[][] getHamAndSpamCounts(long[] tokens) {
    return hamAndSpamCounts.getAllCounts(tokens);
  }

  public Map<Label, ClassCounts> asMap() {
    return Collections.unmodifiableMap(countsByLabel);
  }

  /**
   * Adds the tokens to class {@code label} {@code weight} times. A negative {@code weight}
   * subtracts them.
   */
  public void add(Label label, long[][] tokensByField, int weight) {
    if (weight != 0) {
      getClassCounts(label).add(tokensByField, weight);
      if (invertedCounts != null) {
        invertedCounts.updateIndex(label, tokensByField);
      }
      if (vocabulary != null) {
        addToVocabulary(vocabulary, tokensByField, weight);
      }
    }
  }

  private static void addToVocabulary(
      Long2IntOpenHashMap vocabulary, long[][] tokensByField, int weight) {
    for (long[] tokens : tokensByField) {
      for (long token : tokens) {
        if (vocabulary.addTo(token, weight) + weight == 0) {
          vocabulary.remove(token);
        }
      }
    }
  }

  boolean isEmpty() {
    return countsByLabel.values().stream().allMatch(ClassCounts::isEmpty);
  }

  void clear() {
    countsByLabel.values().forEach(ClassCounts::clear);
    vocabulary = null;
    releaseIndex();
  }

  /** Frees the index that bulk work may have built. */
  public void releaseIndex() {
    invertedCounts = null;
  }

  InvertedCounts getInvertedCounts(List<Label> classes) {
    if (invertedCounts == null || !invertedCounts.getClasses().equals(classes)) {
      invertedCounts = new InvertedCounts(this, classes);
    }
    return invertedCounts;
  }

  Long2IntMap getVocabulary() {
    if (vocabulary == null) {
      Long2IntOpenHashMap totalCounts = new Long2IntOpenHashMap();
      countsByLabel.values().forEach(counts -> counts.forEach(totalCounts::addTo));
      vocabulary = totalCounts;
    }
    return vocabulary;
  }
}
