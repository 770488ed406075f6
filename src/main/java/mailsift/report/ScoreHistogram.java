package mailsift.report;

import java.util.stream.DoubleStream;

/**
 * A histogram of spam probabilities, with bins of equal width in log odds. The threshold is a bin
 * edge.
 */
final class ScoreHistogram {
  private static final int BINS_PER_DECADE = 2;
  private static final int DECADES_PER_SIDE = 6;
  private static final int BIN_COUNT = 2 * DECADES_PER_SIDE * BINS_PER_DECADE;

  private final BarChartData bins = new BarChartData(BIN_COUNT);
  private final double threshold;
  private final double thresholdOffset;
  private final int firstBinAboveThreshold;

  ScoreHistogram(double threshold) {
    this.threshold = threshold;
    thresholdOffset =
        Math.clamp(computeBinOffset(threshold), 1 - BIN_COUNT / 2.0, BIN_COUNT / 2.0 - 1);
    firstBinAboveThreshold = BIN_COUNT / 2 + (int) Math.round(thresholdOffset);
  }

  void addScore(double probability, Series series) {
    double binIndex =
        firstBinAboveThreshold + Math.ceil(computeBinOffset(probability) - thresholdOffset) - 1;
    bins.increment((int) Math.clamp(binIndex, 0, BIN_COUNT - 1), series);
  }

  boolean isEmpty() {
    return bins.getTotal() == 0;
  }

  Chart createChart() {
    DoubleStream tickValues =
        DoubleStream.of(0.0001, 0.01, 0.5, 0.99, 0.9999)
            .map(probability ->
                firstBinAboveThreshold + computeBinOffset(probability) - thresholdOffset);
    Chart chart =
        bins.createGroupedChart(
            Axis.createLinear(
                "spam probability", 0, BIN_COUNT, tickValues, this::formatProbabilityAt),
            this::formatBinRange);
    chart.addMarker(firstBinAboveThreshold, "threshold " + NumberFormats.formatPercent(threshold));
    return chart;
  }

  private String formatBinRange(int binIndex) {
    return (binIndex == 0 ? "0%" : formatProbabilityAt(binIndex))
        + " to "
        + (binIndex == BIN_COUNT - 1 ? "100%" : formatProbabilityAt(binIndex + 1));
  }

  private String formatProbabilityAt(double axisValue) {
    double binOffset = axisValue - firstBinAboveThreshold + thresholdOffset;
    return NumberFormats.formatPercent(1 / (1 + Math.pow(10, -binOffset / BINS_PER_DECADE)));
  }

  /** Returns the signed distance from probability 0.5 to {@code probability}, in bin widths. */
  private static double computeBinOffset(double probability) {
    return BINS_PER_DECADE * Math.log10(probability / (1 - probability));
  }
}
