package mailsift.classifier;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mailsift.classifier.ModelUpdate.FolderUpdate;
import org.jspecify.annotations.Nullable;

/**
 * The second stage: chooses among INBOX and the sorted folders, from separate counts over ham.
 *
 * <p>The score is a naive Bayes variant with TF-IDF-style weighting. Each token contributes the
 * logarithm of its count, normalized for class size, times a soft inverse class frequency (the
 * largest folder's share of those logarithms). Each field is length-normalized and weighted.
 * Training is mistake-driven: a misclassified example has a higher weight. A near-duplicate of a
 * corrected message, found by {@link MinHashSignature}, can override the scores.
 */
final class FolderClassifier {
  /**
   * Added to a field's token count in length normalization, to shrink the score of a short field.
   */
  private static final double FIELD_LENGTH_SMOOTHING = 7;

  /** The pseudocount of additive smoothing. A single occurrence of a token is weak evidence. */
  private static final double PSEUDOCOUNT = 5;

  /** The exponent of class-size normalization. 1 would scale all folders to the same size. */
  private static final double SIZE_EXPONENT = 0.88;

  /** The weight of a misclassified example. A higher one gains little and amplifies label noise. */
  private static final int MISTAKE_WEIGHT = 3;

  /** An example of a sorted folder that wins by less counts as misclassified. */
  private static final double MIN_MARGIN = 0.1;

  /** Two scores whose ratio is below this are a near tie, which adjusts the class biases. */
  private static final double NEAR_TIE_RATIO = 1.08;

  /** Has the logarithms of small scaled counts, which most counts are, for one message. */
  private static final class LogCountTable {
    private static final int COUNTS_PER_CLASS = 64;

    private final double[] countScales;
    private final double[][] logCountsByClass;

    LogCountTable(ClassCounts[] counts, double[] countScales) {
      this.countScales = countScales;
      logCountsByClass = new double[counts.length][];
      for (int classIndex = 0; classIndex < counts.length; classIndex++) {
        double[] logCounts =
            new double[Math.clamp(counts[classIndex].getTotalWeight() + 1, 0, COUNTS_PER_CLASS)];
        for (int count = 1; count < logCounts.length; count++) {
          logCounts[count] = computeLogCount(classIndex, count);
        }
        logCountsByClass[classIndex] = logCounts;
      }
    }

    /** Short enough for the C1 compiler to inline. */
    double getLogCount(int classIndex, int count) {
      double[] logCounts = logCountsByClass[classIndex];
      return count < logCounts.length ? logCounts[count] : computeLogCount(classIndex, count);
    }

    /** Unlike log1p, log is an intrinsic, and several times faster. */
    private double computeLogCount(int classIndex, int count) {
      return Math.log(1 + count * countScales[classIndex]);
    }
  }

  private final FieldWeights fieldWeights;
  private final List<Label> classes;

  FolderClassifier(FieldWeights fieldWeights, Set<Label> folders) {
    this.fieldWeights = fieldWeights;
    this.classes = Stream.concat(Stream.of(Label.HAM), folders.stream().sorted()).toList();
  }

  List<Label> getClasses() {
    return classes;
  }

  FolderConfidenceTracker.FolderChoice chooseFolder(ClassifierState state, long[][] tokensByField) {
    if (classes.size() == 1) {
      return new FolderConfidenceTracker.FolderChoice(Label.HAM, 0, false);
    }
    double[] scores = computeScores(state, fieldWeights.selectActiveFields(tokensByField));
    int bestIndex = findBestIndexExcept(scores, -1);
    return state
        .getFolderConfidence()
        .chooseFolder(
            classes.get(bestIndex),
            computeMargin(scores, bestIndex),
            findNearDuplicateFolder(state, tokensByField));
  }

  /**
   * Trains the folder counts on {@code example}. Returns null if it is spam or there is no sorted
   * folder.
   */
  @Nullable FolderUpdate train(
      ClassifierState state, LabeledTokens example, long[][] tokensByField) {
    if (classes.size() == 1 || example.label().isSpam()) {
      return null;
    }
    double[] scores = computeScores(state, fieldWeights.selectActiveFields(tokensByField));
    int actualIndex = Math.max(0, classes.indexOf(example.label()));
    int runnerUpIndex = findBestIndexExcept(scores, actualIndex);
    int bestIndex = findBestIndexExcept(scores, -1);
    Label folder = classes.get(actualIndex);
    double margin = computeMargin(scores, bestIndex);
    Label nearDuplicateFolder = findNearDuplicateFolder(state, tokensByField);
    FolderConfidenceTracker.FolderChoice choice =
        state
            .getFolderConfidence()
            .chooseFolder(classes.get(bestIndex), margin, nearDuplicateFolder);
    boolean isMisclassified = scores[actualIndex] <= scores[runnerUpIndex];
    // After an abstention too, the user has to move the message out of INBOX.
    boolean neededUserMove =
        isMisclassified
            || (nearDuplicateFolder != null && !nearDuplicateFolder.equals(folder))
            || (folder.isFolder() && !choice.confident());
    boolean isNarrowOrWrong = isMisclassified || (folder.isFolder() && margin < MIN_MARGIN);
    boolean isNearTie =
        scores[actualIndex] < NEAR_TIE_RATIO * scores[runnerUpIndex]
            && scores[runnerUpIndex] < NEAR_TIE_RATIO * scores[actualIndex];
    FolderUpdate folderUpdate =
        new FolderUpdate(
            folder,
            isNarrowOrWrong ? MISTAKE_WEIGHT : 1,
            neededUserMove && !example.trust().mayBeNoisy(),
            example.trust() == LabeledTokens.LabelTrust.SELF_TRAINED
                ? null
                : classes.get(bestIndex),
            margin,
            nearDuplicateFolder,
            isNearTie ? classes.get(runnerUpIndex) : null);
    applyUpdate(state, tokensByField, folderUpdate, 1);
    return folderUpdate;
  }

  void applyUpdate(
      ClassifierState state, long[][] tokensByField, FolderUpdate folderUpdate, int sign) {
    state
        .getFolderCounts()
        .add(
            folderUpdate.folder(),
            selectCountedTokens(tokensByField, folderUpdate),
            sign * folderUpdate.weight());
  }

  /**
   * Returns each class's score divided by the sum of the scores, or a uniform distribution if the
   * sum is 0.
   */
  Map<Label, Double> computeNormalizedScores(ClassifierState state, long[][] tokensByField) {
    double[] scores = computeScores(state, fieldWeights.selectActiveFields(tokensByField));
    double scoreSum = Arrays.stream(scores).sum();
    Map<Label, Double> normalizedScores = new LinkedHashMap<>();
    for (int i = 0; i < scores.length; i++) {
      normalizedScores.put(
          classes.get(i), scoreSum == 0 ? 1.0 / scores.length : scores[i] / scoreSum);
    }
    return normalizedScores;
  }

  /**
   * Returns the active fields, plus the MinHash signature as an extra field if {@code folderUpdate}
   * includes it. The folder counts thereby double as the LSH index.
   */
  private long[][] selectCountedTokens(long[][] tokensByField, FolderUpdate folderUpdate) {
    long[][] activeFields = fieldWeights.selectActiveFields(tokensByField);
    if (!folderUpdate.includesSignature()) {
      return activeFields;
    }
    long[][] countedTokens = Arrays.copyOf(activeFields, activeFields.length + 1);
    countedTokens[activeFields.length] = MinHashSignature.compute(tokensByField, fieldWeights);
    return countedTokens;
  }

  /** Returns one score per class: 0 without evidence, and higher for a more likely class. */
  private double[] computeScores(ClassifierState state, long[][] activeFields) {
    ClassCounts[] counts =
        classes.stream().map(state.getFolderCounts()::getClassCounts).toArray(ClassCounts[]::new);
    double meanSize =
        Arrays.stream(counts)
            .mapToLong(ClassCounts::getTotalWeight)
            .filter(size -> size > 0)
            .average()
            .orElse(0);
    double[] countScales =
        Arrays.stream(counts)
            .mapToDouble(classCounts ->
                Math.pow(meanSize / classCounts.getTotalWeight(), SIZE_EXPONENT) / PSEUDOCOUNT)
            .toArray();
    LogCountTable logCountTable = new LogCountTable(counts, countScales);
    InvertedCounts invertedCounts = state.getFolderCounts().getInvertedCounts(classes);
    double[] scores = new double[counts.length];
    double[] logCounts = new double[counts.length];
    for (int field = 0; field < activeFields.length; field++) {
      double fieldScale =
          fieldWeights.getWeight(field) / (activeFields[field].length + FIELD_LENGTH_SMOOTHING);
      for (int[] postings : invertedCounts.findPostings(activeFields[field])) {
        double sum = 0;
        double max = 0;
        for (int i = 0; i < postings.length; i += 2) {
          double logCount = logCountTable.getLogCount(postings[i], postings[i + 1]);
          logCounts[postings[i]] = logCount;
          sum += logCount;
          max = logCount > max ? logCount : max;
        }
        // A token that is spread over many folders discriminates less.
        double tokenScale = sum > 0 ? fieldScale * max / sum : 0;
        for (int i = 0; i < postings.length; i += 2) {
          scores[postings[i]] += tokenScale * logCounts[postings[i]];
        }
      }
    }
    Arrays.setAll(
        scores, i -> scores[i] * state.getFolderConfidence().getClassBias(classes.get(i)));
    return scores;
  }

  /**
   * Returns the folder that contains a near-duplicate, or null. Among the folders with at least
   * half the highest number of shared bands, the later correction takes precedence.
   */
  private @Nullable Label findNearDuplicateFolder(ClassifierState state, long[][] tokensByField) {
    long[] signature = MinHashSignature.compute(tokensByField, fieldWeights);
    int[] sharedBandCounts = new int[classes.size()];
    for (int[] postings :
        state.getFolderCounts().getInvertedCounts(classes).findPostings(signature)) {
      for (int i = 0; i < postings.length; i += 2) {
        sharedBandCounts[postings[i]]++;
      }
    }
    int maxSharedBands = Arrays.stream(sharedBandCounts).max().orElseThrow();
    return IntStream.range(0, sharedBandCounts.length)
        .filter(i ->
            sharedBandCounts[i] >= MinHashSignature.MIN_SHARED_BANDS
                && 2 * sharedBandCounts[i] >= maxSharedBands)
        .mapToObj(classes::get)
        .reduce(state.getFolderConfidence()::resolveNearDuplicateTie)
        .orElse(null);
  }

  /**
   * Returns (best - runner-up) / sqrt(best): a compromise between the difference, which favors
   * messages with many known tokens, and the ratio, which overrates sparse evidence.
   */
  private static double computeMargin(double[] scores, int bestIndex) {
    double difference = scores[bestIndex] - scores[findBestIndexExcept(scores, bestIndex)];
    return difference == 0 ? 0 : difference / Math.sqrt(scores[bestIndex]);
  }

  /**
   * Returns the argmax of {@code scores} without {@code excludedIndex} (-1 for none). Ties go to
   * the lowest index; index 0 is INBOX.
   */
  private static int findBestIndexExcept(double[] scores, int excludedIndex) {
    return IntStream.range(0, scores.length)
        .filter(i -> i != excludedIndex)
        .reduce((bestIndex, i) -> scores[i] > scores[bestIndex] ? i : bestIndex)
        .orElseThrow();
  }
}
