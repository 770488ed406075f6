package mailsift.classifier;

import mailsift.classifier.SpamScorer.TextCoverage;

/**
 * Open-set recognition: limits the log odds of a message that is unlike the account's ham, but not
 * typical of its spam either.
 *
 * <p>The calibration is fitted to two known classes, so it extrapolates across the gap between them
 * and is certain of any positive score. A new kind of ham scores in that gap. A spam prediction
 * therefore also requires a score of at least a low quantile of the account's recent spam scores,
 * as in conformal prediction. Below that score the message is unsure.
 */
final class SpamSupport {
  /** The fraction of recent spam that is not junked, to avoid false positives on unfamiliar ham. */
  private static final double BASE_QUANTILE = 0.045;

  /**
   * Added for text of which no known word pair occurs in ham, such as a language that the account
   * receives only in spam. Its score measures the language, not the content.
   */
  private static final double FOREIGN_TEXT_QUANTILE = 0.25;

  /** Text is not foreign if ham has this fraction of its known word pairs. */
  private static final double FAMILIAR_HAM_FRACTION = 0.5;

  /** Added for an accountable sender, since most spam links to a domain that did not sign it. */
  private static final double ACCOUNTABLE_SENDER_QUANTILE = 0.3;

  /**
   * Between these fractions of word pairs that occur only in spam, the requirement falls to 0: the
   * message repeats known spam, which is direct evidence.
   */
  private static final double MIN_RESEMBLANCE = 0.3;

  private static final double FULL_RESEMBLANCE = 0.7;

  /** Bounds the required score, since an account with repetitive spam has very high quantiles. */
  private static final double MAX_REQUIRED_SCORE = 0.26;

  /** Added to {@link #MAX_REQUIRED_SCORE} for foreign text, and for an accountable sender. */
  private static final double MAX_SCORE_INCREMENT = 0.04;

  /** The distance below the required score at which the limit on the log odds reaches 0. */
  private static final double TRANSITION_WIDTH = 0.06;

  /** Unsupported log odds are scaled by this rather than zeroed, which preserves their order. */
  private static final double UNSUPPORTED_SCALE = 0.05;

  private final LogisticCalibration calibration;
  private final double thresholdLogOdds;

  SpamSupport(LogisticCalibration calibration, double thresholdLogOdds) {
    this.calibration = calibration;
    this.thresholdLogOdds = thresholdLogOdds;
  }

  /** Returns the score that a message with familiar text and an unverified sender must exceed. */
  double computeRequiredScore() {
    return computeRequiredScore(new TextCoverage(1, 0), false);
  }

  double computeRequiredScore(TextCoverage coverage, boolean hasAccountableSender) {
    double foreignness = Math.max(0, 1 - coverage.hamFraction() / FAMILIAR_HAM_FRACTION);
    double accountability = hasAccountableSender ? 1 : 0;
    double resemblance =
        Math.clamp(
            (coverage.spamOnlyFraction() - MIN_RESEMBLANCE) / (FULL_RESEMBLANCE - MIN_RESEMBLANCE),
            0,
            1);
    double quantile =
        (BASE_QUANTILE
                + FOREIGN_TEXT_QUANTILE * foreignness * foreignness
                + ACCOUNTABLE_SENDER_QUANTILE * accountability)
            * (1 - resemblance);
    return Math.min(
        calibration.getSpamScoreQuantile(quantile),
        (MAX_REQUIRED_SCORE + MAX_SCORE_INCREMENT * (foreignness + accountability))
            * (1 - resemblance));
  }

  /**
   * Returns the calibrated log odds of {@code score}, limited so that they exceed the threshold
   * only above {@code requiredScore}. The result has the same sign, and increases with {@code
   * score}.
   */
  double computeLogOdds(double score, double requiredScore) {
    double logOdds = calibration.toLogOdds(score);
    double limit = thresholdLogOdds * (1 + (score - requiredScore) / TRANSITION_WIDTH);
    return Math.min(logOdds, Math.max(limit, UNSUPPORTED_SCALE * logOdds));
  }
}
