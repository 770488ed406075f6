package mailsift.classifier;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mailsift.classifier.LabeledTokens.LabelTrust;
import mailsift.util.ParallelTasks;

/**
 * Hierarchical naive Bayes: the first stage decides spam or ham, and the second ({@link
 * FolderClassifier}) chooses the folder. docs/deciding.md describes the whole method.
 *
 * <p>The first stage trains until margin: it adds an example with the smallest integer weight that
 * gives it a target margin; for most examples that weight is 0. The spam-filtering literature calls
 * this thick-threshold training, or train on or near error (TONE), with repetition. It is the
 * count-based analogue of a passive-aggressive update (Crammer et al., 2006). The decision is
 * cost-sensitive, on the probability from {@link LogisticCalibration}, which {@link SpamSupport}
 * limits for unfamiliar mail.
 */
public final class TwoStageNaiveBayes implements Classifier {
  /** The signed margin to which an example is trained, subject to {@link #MAX_WEIGHT}. */
  private static final double TARGET_MARGIN = 0.35;

  private static final int MAX_WEIGHT = 10;

  /**
   * Until a class has this total weight, each example has a weight of at least 1. Otherwise a
   * single example could dominate the class.
   */
  private static final int MIN_CLASS_WEIGHT = 30;

  /**
   * The target margin of a correction. It exceeds {@link #TARGET_MARGIN}, so that a correction
   * generalizes to the next similar message despite earlier examples.
   */
  private static final double CORRECTION_MARGIN = 0.5;

  private static final int MAX_CORRECTION_WEIGHT = 100;

  /** An implicit label is rejected if its signed margin is below the negative of this. */
  private static final double REJECTION_MARGIN = 0.1;

  /**
   * The cost of a false positive relative to a false negative, and therefore the minimum odds for a
   * spam prediction (a probability of 0.96).
   */
  private static final double FALSE_POSITIVE_COST = 24;

  /** A spam prediction requires a score above this, whatever the calibration. */
  private static final double MIN_SPAM_SCORE = 0.06;

  /** With fewer examples per class, scores are uninformative and are excluded from calibration. */
  private static final int MIN_EXAMPLES_TO_CALIBRATE = 3;

  /** With fewer examples per class, the model is too unreliable to reject an implicit label. */
  private static final int MIN_EXAMPLES_TO_REJECT = 10;

  private final FieldWeights spamWeights;
  private final int wordPairField;
  private final FolderClassifier folderClassifier;

  /**
   * Any label other than spam and those in {@code folders} is trained as ham.
   *
   * @param wordPairField the index of the field with the word pairs of the text
   */
  public TwoStageNaiveBayes(
      FieldWeights spamWeights, FieldWeights folderWeights, int wordPairField, Set<Label> folders) {
    this.wordPairField = wordPairField;
    this.spamWeights = spamWeights;
    this.folderClassifier = new FolderClassifier(folderWeights, folders);
  }

  @Override
  public String getSignature() {
    return "tuned-2 " + folderClassifier.getClasses();
  }

  @Override
  public Prediction classify(
      ClassifierState state, long[][] tokensByField, boolean hasAccountableSender) {
    SpamScorer scorer = createScorer(state, tokensByField);
    double thresholdLogOdds = computeThresholdLogOdds(state.getCalibration());
    SpamSupport support = new SpamSupport(state.getCalibration(), thresholdLogOdds);
    double logOdds =
        support.computeLogOdds(
            scorer.computeScore(),
            support.computeRequiredScore(
                scorer.computeCoverage(wordPairField), hasAccountableSender));
    FolderConfidenceTracker.FolderChoice choice =
        folderClassifier.chooseFolder(state, tokensByField);
    return new Prediction(
        logOdds > thresholdLogOdds,
        logOdds,
        choice.folder(),
        choice.confidence(),
        choice.confident());
  }

  @Override
  public Optional<RecallEstimate> estimateRecall(
      List<ModelUpdate> updatesNewestFirst, OptionalDouble threshold) {
    LogisticCalibration calibration = new LogisticCalibration(updatesNewestFirst);
    double thresholdLogOdds = computeThresholdLogOdds(calibration);
    double minProbability = threshold.orElse(Prediction.toProbability(thresholdLogOdds));
    SpamSupport support = new SpamSupport(calibration, thresholdLogOdds);
    double requiredScore = support.computeRequiredScore();
    double[] scores = calibration.getRecentSpamScores();
    long junkedCount =
        Arrays.stream(scores)
            .map(score -> Prediction.toProbability(support.computeLogOdds(score, requiredScore)))
            .filter(probability -> probability > minProbability)
            .count();
    return scores.length == 0
        ? Optional.empty()
        : Optional.of(RecallEstimate.of(junkedCount, scores.length));
  }

  @Override
  public double getThreshold(ClassifierState state) {
    return Prediction.toProbability(computeThresholdLogOdds(state.getCalibration()));
  }

  private static double computeThresholdLogOdds(LogisticCalibration calibration) {
    return Math.max(Math.log(FALSE_POSITIVE_COST), calibration.toLogOdds(MIN_SPAM_SCORE));
  }

  /** Spam does not train the folder stage, so only its spam fields are retained. */
  @Override
  public long[][] selectRetainedTokens(Label label, long[][] tokensByField) {
    return label.isSpam() ? spamWeights.selectActiveFields(tokensByField) : tokensByField;
  }

  @Override
  public ModelUpdate train(ClassifierState state, LabeledTokens example) {
    long[][] tokensByField = example.tokens().get();
    SpamScorer scorer = createScorer(state, tokensByField);
    double signedMargin = example.label().toSignedMargin(scorer.computeScore());
    boolean isContradicted =
        switch (example.trust()) {
          case CORRECTION, EXPLICIT -> false;
          case IMPLICIT, UNREVIEWED ->
              signedMargin < -REJECTION_MARGIN && state.hasExamplesPerClass(MIN_EXAMPLES_TO_REJECT);
          // A pseudo-label must not counteract a correction made after the prediction.
          case SELF_TRAINED ->
              signedMargin < (example.label().isSpam() ? MIN_SPAM_SCORE : -REJECTION_MARGIN);
        };
    return isContradicted
        ? rejectExample(state, example)
        : trainUntilMargin(state, example, tokensByField, scorer, MAX_WEIGHT);
  }

  /**
   * Filters label noise, trains on the accepted examples in stratified order, and then reinforces
   * the corrections.
   */
  @Override
  public List<ModelUpdate> trainAll(ClassifierState state, List<LabeledTokens> examples) {
    IntPredicate isAccepted =
        LabelNoiseFilter.findAcceptedExamples(examples, spamWeights::selectActiveFields);
    Collection<List<Integer>> indexesByClass =
        IntStream.range(0, examples.size())
            .filter(isAccepted)
            .boxed()
            .collect(Collectors.partitioningBy(i -> examples.get(i).label().isSpam()))
            .values();
    int maxUnreviewedWeight = isMostHamReviewed(examples, isAccepted) ? 1 : MAX_WEIGHT;
    ModelUpdate[] updates = new ModelUpdate[examples.size()];
    List<Integer> order = StratifiedOrder.interleave(indexesByClass);
    ParallelTasks.map(order, i -> Map.entry(i, examples.get(i).tokens().get()))
        .forEachOrdered(indexAndTokens -> {
          LabeledTokens example = examples.get(indexAndTokens.getKey());
          updates[indexAndTokens.getKey()] =
              trainUntilMargin(
                  state,
                  example,
                  indexAndTokens.getValue(),
                  createScorer(state, indexAndTokens.getValue()),
                  example.trust() == LabelTrust.UNREVIEWED ? maxUnreviewedWeight : MAX_WEIGHT);
        });
    for (int i = 0; i < updates.length; i++) {
      updates[i] =
          isAccepted.test(i)
              ? increaseCorrectionWeight(state, examples.get(i), updates[i])
              : rejectExample(state, examples.get(i));
    }
    return List.of(updates);
  }

  @Override
  public void applyUpdate(
      ClassifierState state, long[][] tokensByField, ModelUpdate update, int sign) {
    addToCounts(state, update.label(), tokensByField, sign * update.weight());
    ModelUpdate.FolderUpdate folderUpdate = update.folderUpdate();
    if (folderUpdate != null) {
      folderClassifier.applyUpdate(state, tokensByField, folderUpdate, sign);
    }
  }

  @Override
  public ScoreContributions computeContributions(
      ClassifierState state, long[][] tokensByField, boolean hasAccountableSender) {
    LogisticCalibration calibration = state.getCalibration();
    Prediction prediction = classify(state, tokensByField, hasAccountableSender);
    double spamProbability = prediction.getSpamProbability();
    Map<Label, Double> probabilities = new LinkedHashMap<>(Map.of(Label.SPAM, spamProbability));
    folderClassifier
        .computeNormalizedScores(state, tokensByField)
        .forEach((label, normalizedScore) ->
            probabilities.put(label, (1 - spamProbability) * normalizedScore));
    SpamScorer scorer = createScorer(state, tokensByField);
    double supportAdjustment = prediction.logOdds() - calibration.toLogOdds(scorer.computeScore());
    return new ScoreContributions(
        calibration.toLogOdds(0),
        scorer.computeContributions(tokensByField, calibration.getSlope()),
        probabilities,
        supportAdjustment == 0 ? Map.of() : Map.of("not typical of your spam", supportAdjustment));
  }

  /**
   * Spam that the noise filter missed would get the highest weights, so unreviewed examples are
   * limited to weight 1, unless the model has to learn ham from them.
   */
  private static boolean isMostHamReviewed(List<LabeledTokens> examples, IntPredicate isAccepted) {
    Map<Boolean, Long> countByIsReviewed =
        IntStream.range(0, examples.size())
            .filter(isAccepted)
            .mapToObj(examples::get)
            .filter(example -> !example.label().isSpam())
            .collect(
                Collectors.partitioningBy(
                    example -> example.trust() != LabelTrust.UNREVIEWED, Collectors.counting()));
    return countByIsReviewed.getOrDefault(true, 0L) > countByIsReviewed.getOrDefault(false, 0L);
  }

  private ModelUpdate trainUntilMargin(
      ClassifierState state,
      LabeledTokens example,
      long[][] tokensByField,
      SpamScorer scorer,
      int maxWeight) {
    Label binaryClass = example.label().toBinaryClass();
    double score = scorer.computeScore();
    // An unreviewed example that scores like spam is probably spam, not a false positive.
    boolean isUsedForCalibration =
        example.trust() != LabelTrust.SELF_TRAINED
            && (example.trust() != LabelTrust.UNREVIEWED || score <= MIN_SPAM_SCORE)
            && state.hasExamplesPerClass(MIN_EXAMPLES_TO_CALIBRATE);
    Double scoreBeforeTraining = isUsedForCalibration ? score : null;
    int weight =
        example.trust() == LabelTrust.CORRECTION
            ? scorer.findWeightForMargin(
                binaryClass, CORRECTION_MARGIN, computeMaxCorrectionWeight(state, binaryClass))
            : scorer.findWeightForMargin(binaryClass, TARGET_MARGIN, maxWeight);
    if (weight == 0
        && state.getCounts().getClassCounts(binaryClass).getTotalWeight() < MIN_CLASS_WEIGHT) {
      weight = 1;
    }
    addToCounts(state, binaryClass, tokensByField, weight);
    return state.recordUpdate(
        new ModelUpdate(
            state.getNextSequenceNumber(),
            binaryClass,
            weight,
            scoreBeforeTraining,
            folderClassifier.train(state, example, tokensByField)));
  }

  private void addToCounts(
      ClassifierState state, Label binaryClass, long[][] tokensByField, int weight) {
    state.getCounts().add(binaryClass, spamWeights.selectActiveFields(tokensByField), weight);
  }

  private SpamScorer createScorer(ClassifierState state, long[][] tokensByField) {
    return new SpamScorer(state.getCounts(), spamWeights.selectActiveFields(tokensByField));
  }

  /**
   * Returns the maximum weight of a correction, which must not dominate its class. The limit for
   * ham is lower: a heavily weighted ham example that resembles spam would cause many false
   * negatives, and its sender is trusted after the correction anyway.
   */
  private static int computeMaxCorrectionWeight(ClassifierState state, Label binaryClass) {
    long classWeight = state.getCounts().getClassCounts(binaryClass).getTotalWeight();
    return (int)
        Math.min(
            MAX_CORRECTION_WEIGHT,
            binaryClass.isSpam()
                ? Math.max(MAX_WEIGHT, classWeight)
                : Math.max(1, classWeight / 10));
  }

  /** Records {@code example} with weight 0. */
  private static ModelUpdate rejectExample(ClassifierState state, LabeledTokens example) {
    return state.recordUpdate(
        new ModelUpdate(
            state.getNextSequenceNumber(), example.label().toBinaryClass(), 0, null, null));
  }

  /**
   * Adds weight to a correction whose margin later examples reduced below {@link #TARGET_MARGIN},
   * so that implicit labels do not outweigh it. Returns any other {@code update} unchanged.
   */
  private ModelUpdate increaseCorrectionWeight(
      ClassifierState state, LabeledTokens example, ModelUpdate update) {
    if (example.trust() != LabelTrust.CORRECTION) {
      return update;
    }
    long[][] tokensByField = example.tokens().get();
    int maxExtraWeight = computeMaxCorrectionWeight(state, update.label()) - update.weight();
    int extraWeight =
        createScorer(state, tokensByField)
            .findWeightForMargin(update.label(), TARGET_MARGIN, maxExtraWeight);
    addToCounts(state, update.label(), tokensByField, extraWeight);
    return state.recordUpdate(
        new ModelUpdate(
            update.sequenceNumber(),
            update.label(),
            update.weight() + extraWeight,
            update.scoreBeforeTraining(),
            update.folderUpdate()));
  }
}
