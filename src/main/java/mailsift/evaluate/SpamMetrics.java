package mailsift.evaluate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;

/** Metrics of binary classification, with spam as the positive class. */
public record SpamMetrics(List<EvaluationResult> results) {
  private static final double[] BIN_BOUNDARIES = {0, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 1};

  /**
   * One bin of a reliability diagram: the mean predicted spam probability and the observed fraction
   * of spam, for predictions between {@code lowerBound} and {@code upperBound}.
   */
  public record CalibrationBin(
      double lowerBound,
      double upperBound,
      int messageCount,
      double meanProbability,
      double spamFraction) {}

  /** The error rates at one threshold. */
  public record RocPoint(double falsePositiveRate, double falseNegativeRate) {}

  public long countHam() {
    return results.size() - countSpam();
  }

  public long countSpam() {
    return countSpamIn(results);
  }

  public long countFalsePositives() {
    return results.stream()
        .filter(result -> !result.getActualLabel().isSpam() && result.getDestination().isSpam())
        .count();
  }

  public long countFalseNegatives() {
    return results.stream()
        .filter(result -> result.getActualLabel().isSpam() && !result.getDestination().isSpam())
        .count();
  }

  /**
   * Returns 1 − ROCA, the area above the ROC curve: the fraction of (ham, spam) pairs in which the
   * ham has the higher score. A tie counts as half a pair.
   */
  public double computeOneMinusRoca() {
    double misorderedPairCount = 0;
    long spamBelow = 0;
    for (List<EvaluationResult> tiedResults : groupByAscendingScore()) {
      long spamCount = countSpamIn(tiedResults);
      misorderedPairCount += (tiedResults.size() - spamCount) * (spamBelow + spamCount / 2.0);
      spamBelow += spamCount;
    }
    return misorderedPairCount / countHam() / countSpam();
  }

  /** Returns a point per threshold in ascending order, from all classified as spam to none. */
  public List<RocPoint> computeRocCurve() {
    double hamCount = (double) countHam();
    double spamCount = (double) countSpam();
    long hamBelow = 0;
    long spamBelow = 0;
    List<RocPoint> points = new ArrayList<>(List.of(new RocPoint(1, 0)));
    for (List<EvaluationResult> tiedResults : groupByAscendingScore()) {
      spamBelow += countSpamIn(tiedResults);
      hamBelow += tiedResults.size() - countSpamIn(tiedResults);
      points.add(new RocPoint(1 - hamBelow / hamCount, spamBelow / spamCount));
    }
    return points;
  }

  private Collection<List<EvaluationResult>> groupByAscendingScore() {
    // Adding 0.0 normalizes -0.0, which a TreeMap would treat as a distinct key.
    return results.stream()
        .collect(groupingBy(result -> result.prediction().logOdds() + 0.0, TreeMap::new, toList()))
        .values();
  }

  /** Returns the non-empty bins. Predictions made below the minimum training size are excluded. */
  public List<CalibrationBin> computeCalibrationBins() {
    List<CalibrationBin> bins = new ArrayList<>();
    for (int i = 1; i < BIN_BOUNDARIES.length; i++) {
      double from = BIN_BOUNDARIES[i - 1];
      double to = BIN_BOUNDARIES[i];
      List<EvaluationResult> binResults =
          results.stream()
              .filter(result ->
                  result.hasMinimumTraining()
                      && getSpamProbability(result) >= from
                      && (getSpamProbability(result) < to || to == 1))
              .toList();
      binResults.stream()
          .mapToDouble(SpamMetrics::getSpamProbability)
          .average()
          .ifPresent(mean ->
              bins.add(
                  new CalibrationBin(
                      from,
                      to,
                      binResults.size(),
                      mean,
                      (double) countSpamIn(binResults) / binResults.size())));
    }
    return bins;
  }

  private static double getSpamProbability(EvaluationResult result) {
    return result.prediction().getSpamProbability();
  }

  private static long countSpamIn(List<EvaluationResult> subset) {
    return subset.stream().filter(result -> result.getActualLabel().isSpam()).count();
  }
}
