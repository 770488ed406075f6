package mailsift.classifier;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mailsift.util.ParallelTasks;

/**
 * Leave-one-out label-noise filtering: finds implicit labels that the other examples contradict,
 * such as spam left in INBOX. Train-until-margin would give those the highest weights.
 *
 * <p>This is an iterative classification filter (compare Brodley and Friedl, "Identifying
 * Mislabeled Training Data", 1999). A temporary model trains on every example with weight 1, so
 * that correct labels outweigh incorrect ones, and scores each example with its own counts
 * subtracted. Rejected examples are relabeled in that model, and the process repeats until no label
 * changes. An estimate of the noise rate limits the number of rejections.
 */
final class LabelNoiseFilter {
  private static final int MAX_ITERATIONS = 10;

  /**
   * The fraction of a class that scores above its reference quantile. Mislabeled examples are
   * assumed to score like their actual class, so this is also the recall of that cutoff for them.
   */
  private static final double CUTOFF_RECALL = 0.75;

  /**
   * The number of standard errors added to the estimate of mislabeled examples. Rejecting a correct
   * label costs much less than accepting an incorrect one.
   */
  private static final double STANDARD_ERROR_COUNT = 2;

  /** An INBOX may be half spam, but each class must retain some of its implicit labels. */
  private static final double MAX_REJECTED_FRACTION = 0.75;

  /**
   * The minimum number of accepted examples from which a class's score distribution is estimated.
   */
  private static final int MIN_REFERENCE_EXAMPLES = 10;

  /**
   * From this many examples on, tokens are subsampled by hash value. That ranks the examples
   * equally well, and bounds time and memory.
   */
  private static final int SAMPLING_THRESHOLD = 1500;

  private final List<LabeledTokens> examples;
  private final CountsByClass counts = new CountsByClass();
  private final long[][][] tokensByExample;
  private final Label[] givenLabels;
  private final Label[] currentLabels;
  private final double[] leaveOneOutScores;

  private LabelNoiseFilter(
      List<LabeledTokens> examples, UnaryOperator<long[][]> selectActiveFields) {
    this.examples = examples;
    int samplingModulus = 1 + examples.size() / SAMPLING_THRESHOLD;
    tokensByExample =
        ParallelTasks.map(
                examples,
                example ->
                    sampleTokens(selectActiveFields.apply(example.tokens().get()), samplingModulus))
            .toArray(long[][][]::new);
    givenLabels =
        examples.stream().map(example -> example.label().toBinaryClass()).toArray(Label[]::new);
    currentLabels = givenLabels.clone();
    leaveOneOutScores = new double[givenLabels.length];
    streamIndexes().forEach(i -> counts.add(givenLabels[i], tokensByExample[i], 1));
    // Create both entries in advance, so that parallel scoring does not modify the map.
    List.of(Label.HAM, Label.SPAM).forEach(counts::getClassCounts);
  }

  /**
   * Returns a predicate that is true for the index of each accepted element of {@code examples}.
   */
  static IntPredicate findAcceptedExamples(
      List<LabeledTokens> examples, UnaryOperator<long[][]> selectActiveFields) {
    if (examples.stream().noneMatch(example -> example.trust().mayBeNoisy())) {
      return i -> true;
    }
    LabelNoiseFilter noiseFilter = new LabelNoiseFilter(examples, selectActiveFields);
    int iteration = 0;
    while (iteration < MAX_ITERATIONS && noiseFilter.relabelExamples()) {
      iteration++;
    }
    BitSet acceptedIndexes = new BitSet();
    noiseFilter.streamIndexes().filter(noiseFilter::isAccepted).forEach(acceptedIndexes::set);
    return acceptedIndexes::get;
  }

  /**
   * Runs one iteration, and returns whether a label changed. Relabeling rejected examples lets the
   * next iteration detect similar ones.
   */
  private boolean relabelExamples() {
    Arrays.parallelSetAll(
        leaveOneOutScores,
        i ->
            new SpamScorer(counts, tokensByExample[i])
                .computeScoreAfterUpdate(currentLabels[i], -1));
    double hamThreshold = computeRejectionThreshold(Label.HAM);
    double spamThreshold = computeRejectionThreshold(Label.SPAM);
    boolean hasChanged = false;
    for (int i = 0; i < givenLabels.length; i++) {
      Label oppositeClass = givenLabels[i].toOppositeClass();
      boolean isRejected =
          mayBeNoisy(i)
              && oppositeClass.toSignedMargin(leaveOneOutScores[i])
                  > (oppositeClass.isSpam() ? hamThreshold : spamThreshold);
      Label newLabel = isRejected ? oppositeClass : givenLabels[i];
      if (!newLabel.equals(currentLabels[i])) {
        counts.add(currentLabels[i], tokensByExample[i], -1);
        counts.add(newLabel, tokensByExample[i], 1);
        currentLabels[i] = newLabel;
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  /**
   * Returns the margin towards the opposite class above which an implicit example of {@code label}
   * is rejected. It is at least the midpoint of the two class means, and high enough that
   * rejections do not exceed the estimated number of mislabeled examples, which is often 0. That
   * estimate is an adjusted count, as in quantification learning: the examples above a cutoff,
   * divided by the cutoff's recall.
   */
  private double computeRejectionThreshold(Label label) {
    Label oppositeClass = label.toOppositeClass();
    double[] referenceMargins =
        computeSortedMargins(
            oppositeClass, streamIndexesWithLabel(oppositeClass).filter(this::isAccepted));
    double[] candidateMargins =
        computeSortedMargins(oppositeClass, streamIndexesWithLabel(label).filter(this::mayBeNoisy));
    if (referenceMargins.length < MIN_REFERENCE_EXAMPLES || candidateMargins.length == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double cutoff = getQuantile(referenceMargins, 1 - CUTOFF_RECALL);
    double mislabeledEstimate =
        Arrays.stream(candidateMargins).filter(margin -> margin > cutoff).count() / CUTOFF_RECALL;
    // Two sources of sampling variance: the estimated cutoff, and the binomial count above it.
    double variance =
        mislabeledEstimate * mislabeledEstimate / referenceMargins.length
            + mislabeledEstimate * (1 - CUTOFF_RECALL) / CUTOFF_RECALL;
    double maxRejections =
        Math.min(
            mislabeledEstimate + STANDARD_ERROR_COUNT * Math.sqrt(variance),
            candidateMargins.length * MAX_REJECTED_FRACTION);
    double midpoint =
        (computeMean(referenceMargins)
                + computeMean(
                    computeSortedMargins(
                        oppositeClass, streamIndexesWithLabel(label).filter(this::isAccepted))))
            / 2;
    return Math.max(midpoint, candidateMargins[candidateMargins.length - 1 - (int) maxRejections]);
  }

  /**
   * Returns the signed margins for {@code label} of the examples at {@code indexes}, in ascending
   * order.
   */
  private double[] computeSortedMargins(Label label, IntStream indexes) {
    return indexes.mapToDouble(i -> label.toSignedMargin(leaveOneOutScores[i])).sorted().toArray();
  }

  private IntStream streamIndexes() {
    return IntStream.range(0, givenLabels.length);
  }

  private IntStream streamIndexesWithLabel(Label label) {
    return streamIndexes().filter(i -> givenLabels[i].equals(label));
  }

  private boolean isAccepted(int index) {
    return currentLabels[index].equals(givenLabels[index]);
  }

  private boolean mayBeNoisy(int index) {
    return examples.get(index).trust().mayBeNoisy();
  }

  private static double getQuantile(double[] sortedValues, double fraction) {
    return sortedValues[(int) (sortedValues.length * fraction)];
  }

  private static double computeMean(double[] values) {
    return Arrays.stream(values).average().orElse(0);
  }

  /** Keeps about 1 in {@code samplingModulus} tokens, the same ones in every example. */
  private static long[][] sampleTokens(long[][] tokensByField, int samplingModulus) {
    return Arrays.stream(tokensByField)
        .map(
            tokens -> Arrays.stream(tokens).filter(token -> token % samplingModulus == 0).toArray())
        .toArray(long[][]::new);
  }
}
