package mailsift.classifier;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Computes the spam score of one message: the naive Bayes log-likelihood ratio of each field,
 * length-normalized, and averaged over the nonempty fields. A positive score indicates spam.
 *
 * <p>Tokens are binary features (binarized multinomial naive Bayes), and the counts are scaled to
 * equal class sizes before add-one smoothing. The counts are looked up once, so that evaluating a
 * hypothetical update is cheap.
 */
final class SpamScorer {
  /**
   * How the tokens of a field are distributed over the classes.
   *
   * @param hamFraction the fraction of the known tokens that occur in ham
   * @param spamOnlyFraction the highest fraction of tokens that occur only in spam, over all
   *     windows of the text
   */
  record TextCoverage(double hamFraction, double spamOnlyFraction) {}

  /** About a paragraph, so that padding does not conceal a passage of known spam. */
  private static final int COVERAGE_WINDOW_LENGTH = 60;

  /**
   * Added to a window's length in {@link TextCoverage}, so that a few words cannot resemble spam.
   */
  private static final double COVERAGE_LENGTH_SMOOTHING = 5;

  /** Added to a field's length in normalization, to shrink the score of a short field towards 0. */
  private static final double FIELD_LENGTH_SMOOTHING = 25;

  /**
   * The weight of an unknown token in a field's length. Below 1, so that padding with random words
   * dilutes the score less.
   */
  private static final double UNKNOWN_TOKEN_WEIGHT = 0.5;

  /** Added to each class's total, to keep the ratio of the totals finite. */
  private static final double TOTAL_PSEUDOCOUNT = 10;

  /**
   * Ratios are multiplied, to save logarithms, until the product exceeds this or falls below its
   * reciprocal.
   */
  private static final double MAX_PRODUCT = 1e200;

  private final ClassCounts hamCounts;
  private final ClassCounts spamCounts;
  private final int[][] hamCountsByField;
  private final int[][] spamCountsByField;

  SpamScorer(CountsByClass counts, long[][] tokensByField) {
    hamCounts = counts.getClassCounts(Label.HAM);
    spamCounts = counts.getClassCounts(Label.SPAM);
    hamCountsByField = new int[tokensByField.length][];
    spamCountsByField = new int[tokensByField.length][];
    for (int field = 0; field < tokensByField.length; field++) {
      int[][] countsByColumn = counts.getHamAndSpamCounts(tokensByField[field]);
      hamCountsByField[field] = countsByColumn[CountsByClass.HAM_COLUMN];
      spamCountsByField[field] = countsByColumn[CountsByClass.SPAM_COLUMN];
    }
  }

  double computeScore() {
    return computeScoreAfterUpdate(Label.HAM, 0);
  }

  /**
   * Returns the score as if the message were added to class {@code label} {@code weight} times. A
   * {@code weight} of -1 gives the leave-one-out score of a message trained once.
   */
  double computeScoreAfterUpdate(Label label, int weight) {
    double scoreSum = 0;
    int nonEmptyFieldCount = 0;
    for (int field = 0; field < hamCountsByField.length; field++) {
      if (hamCountsByField[field].length > 0) {
        scoreSum +=
            label.isSpam()
                ? computeFieldScore(field, 0, weight)
                : computeFieldScore(field, weight, 0);
        nonEmptyFieldCount++;
      }
    }
    return scoreSum / Math.max(1, nonEmptyFieldCount);
  }

  /**
   * Returns the smallest training weight that gives a signed margin of at least {@code margin} for
   * {@code label}, capped at {@code maxWeight}.
   */
  int findWeightForMargin(Label label, double margin, int maxWeight) {
    int weight = 0;
    while (weight < maxWeight
        && label.toSignedMargin(computeScoreAfterUpdate(label, weight)) < margin) {
      weight++;
    }
    return weight;
  }

  /** The tokens of {@code field} must be in text order. */
  TextCoverage computeCoverage(int field) {
    int length = hamCountsByField[field].length;
    int windowLength = Math.min(length, COVERAGE_WINDOW_LENGTH);
    int hamCount = 0;
    int[] spamOnlyPrefixCounts = new int[length + 1];
    int maxWindowCount = 0;
    for (int i = 0; i < length; i++) {
      boolean isInHam = hamCountsByField[field][i] > 0;
      hamCount += isInHam ? 1 : 0;
      spamOnlyPrefixCounts[i + 1] =
          spamOnlyPrefixCounts[i] + (!isInHam && spamCountsByField[field][i] > 0 ? 1 : 0);
      int windowStart = Math.max(0, i + 1 - windowLength);
      maxWindowCount =
          Math.max(maxWindowCount, spamOnlyPrefixCounts[i + 1] - spamOnlyPrefixCounts[windowStart]);
    }
    return new TextCoverage(
        (hamCount + 1.0) / (hamCount + spamOnlyPrefixCounts[length] + 1),
        maxWindowCount / (windowLength + COVERAGE_LENGTH_SMOOTHING));
  }

  /** Returns each token's term of {@link #computeScore}, multiplied by {@code factor}. */
  List<ScoreContributions.TokenContribution> computeContributions(
      long[][] tokensByField, double factor) {
    long nonEmptyFieldCount =
        Arrays.stream(hamCountsByField).filter(counts -> counts.length > 0).count();
    List<ScoreContributions.TokenContribution> contributions = new ArrayList<>();
    for (int field = 0; field < hamCountsByField.length; field++) {
      FieldTerms terms = new FieldTerms(field, 0, 0);
      double scale = factor / terms.computeEffectiveLength() / nonEmptyFieldCount;
      for (int i = 0; i < hamCountsByField[field].length; i++) {
        contributions.add(
            new ScoreContributions.TokenContribution(
                field,
                tokensByField[field][i],
                scale * Math.log(terms.computeLikelihoodRatio(i)),
                hamCountsByField[field][i],
                spamCountsByField[field][i]));
      }
    }
    return contributions;
  }

  private double computeFieldScore(int field, int extraHamWeight, int extraSpamWeight) {
    FieldTerms terms = new FieldTerms(field, extraHamWeight, extraSpamWeight);
    double logRatioSum = 0;
    double ratioProduct = 1;
    for (int i = 0; i < hamCountsByField[field].length; i++) {
      ratioProduct *= terms.computeLikelihoodRatio(i);
      if (ratioProduct > MAX_PRODUCT || ratioProduct < 1 / MAX_PRODUCT) {
        logRatioSum += Math.log(ratioProduct);
        ratioProduct = 1;
      }
    }
    return (logRatioSum + Math.log(ratioProduct)) / terms.computeEffectiveLength();
  }

  /**
   * The terms of one field's score, as if the message were added to each class with an extra
   * weight.
   */
  private final class FieldTerms {
    private final int[] hamTokenCounts;
    private final int[] spamTokenCounts;
    private final int extraHamWeight;
    private final int extraSpamWeight;
    private final double hamScale;
    private final double spamScale;

    /** Scales each class's counts to the mean of the two classes' totals in {@code field}. */
    FieldTerms(int field, int extraHamWeight, int extraSpamWeight) {
      this.extraHamWeight = extraHamWeight;
      this.extraSpamWeight = extraSpamWeight;
      hamTokenCounts = hamCountsByField[field];
      spamTokenCounts = spamCountsByField[field];
      double hamTotal =
          hamCounts.getFieldTotal(field)
              + (double) extraHamWeight * hamTokenCounts.length
              + TOTAL_PSEUDOCOUNT;
      double spamTotal =
          spamCounts.getFieldTotal(field)
              + (double) extraSpamWeight * hamTokenCounts.length
              + TOTAL_PSEUDOCOUNT;
      hamScale = (hamTotal + spamTotal) / 2 / hamTotal;
      spamScale = (hamTotal + spamTotal) / 2 / spamTotal;
    }

    /** Returns the smoothed spam-to-ham likelihood ratio of the token at {@code tokenIndex}. */
    double computeLikelihoodRatio(int tokenIndex) {
      return ((spamTokenCounts[tokenIndex] + extraSpamWeight) * spamScale + 1)
          / ((hamTokenCounts[tokenIndex] + extraHamWeight) * hamScale + 1);
    }

    double computeEffectiveLength() {
      int knownTokenCount = 0;
      for (int i = 0; i < hamTokenCounts.length; i++) {
        knownTokenCount +=
            hamTokenCounts[i] + extraHamWeight + spamTokenCounts[i] + extraSpamWeight > 0 ? 1 : 0;
      }
      return knownTokenCount
          + UNKNOWN_TOKEN_WEIGHT * (hamTokenCounts.length - knownTokenCount)
          + FIELD_LENGTH_SMOOTHING;
    }
  }
}
