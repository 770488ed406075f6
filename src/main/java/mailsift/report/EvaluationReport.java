package mailsift.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import mailsift.evaluate.EvaluationResult;
import mailsift.evaluate.FolderMetrics;
import mailsift.evaluate.FolderMetrics.Confusion;
import mailsift.evaluate.SpamMetrics;
import mailsift.report.Chart.Point;
import mailsift.report.HtmlPage.Section;
import mailsift.report.HtmlPage.Statistic;
import mailsift.report.Table.Cell;

/**
 * Builds the report on an online evaluation: learning curve, ROC curve, calibration and folder
 * confusions.
 */
public final class EvaluationReport {
  private static final int MIN_SEGMENT_LENGTH = 25;
  private static final int MAX_TICKS = 5;

  private record ErrorRate(long errorCount, long messageCount) {
    double toFraction() {
      return (double) errorCount / messageCount;
    }

    Statistic toStatistic(String name) {
      return new Statistic(NumberFormats.formatRatio(errorCount, messageCount), name, toString());
    }

    @Override
    public String toString() {
      return NumberFormats.formatCount(errorCount)
          + " of "
          + NumberFormats.formatCount(messageCount);
    }
  }

  private final List<EvaluationResult> results;
  private final boolean hasSpam;
  private final boolean hasFolders;

  public EvaluationReport(List<EvaluationResult> results) {
    this.results = results;
    hasSpam = new SpamMetrics(results).countSpam() > 0;
    hasFolders = FolderMetrics.of(results).countMovable() > 0;
  }

  public HtmlPage.Part createPart(String title, String description) {
    List<Statistic> statistics = new ArrayList<>();
    statistics.add(
        new Statistic(
            NumberFormats.formatCount(results.size()), "messages", "classified in order"));
    List<Section> sections = new ArrayList<>(List.of(createLearningCurveSection()));
    if (hasSpam) {
      statistics.add(computeFalsePositiveRate(results).toStatistic("false positives"));
      statistics.add(computeFalseNegativeRate(results).toStatistic("false negatives"));
      sections.addAll(createSpamSections());
    }
    if (hasFolders) {
      FolderMetrics folderMetrics = FolderMetrics.of(results);
      statistics.add(computeFolderErrorRate(results).toStatistic("wrong folder predicted"));
      statistics.add(
          new ErrorRate(
                  folderMetrics.countMoved() - folderMetrics.countCorrectMoves(),
                  folderMetrics.countMoved())
              .toStatistic("of moves to folders were wrong"));
      sections.add(createConfusionSection(folderMetrics.rankConfusions()));
    }
    return new HtmlPage.Part(title, description, statistics, sections);
  }

  private Section createLearningCurveSection() {
    String title = "Learning curve";
    if (!hasSpam && !hasFolders) {
      return Section.ofNote(
          title, "There is no spam and no sorted folder, so nothing was measured.");
    }
    // Each segment ends at twice the message count of the previous one.
    int[] segmentEnds =
        IntStream.iterate(
                results.size(),
                end -> end == results.size() || end >= MIN_SEGMENT_LENGTH,
                end -> end / 2)
            .sorted()
            .toArray();
    int tickStep = Math.ceilDiv(segmentEnds.length, MAX_TICKS);
    Axis xAxis =
        Axis.createLinear(
            "messages classified",
            -0.5,
            segmentEnds.length - 0.5,
            IntStream.iterate(segmentEnds.length - 1, i -> i >= 0, i -> i - tickStep)
                .asDoubleStream(),
            i -> NumberFormats.formatCount(segmentEnds[(int) i]));
    Chart chart = new Chart(xAxis, Axis.createLogForRates("error rate"));
    if (hasSpam) {
      addLearningCurve(
          chart, segmentEnds, Series.FALSE_NEGATIVES, EvaluationReport::computeFalseNegativeRate);
      addLearningCurve(
          chart, segmentEnds, Series.FALSE_POSITIVES, EvaluationReport::computeFalsePositiveRate);
    }
    if (hasFolders) {
      addLearningCurve(
          chart, segmentEnds, Series.FOLDER_ERRORS, EvaluationReport::computeFolderErrorRate);
    }
    return Section.of(title, "Each point is the error rate since the previous point.", chart);
  }

  private void addLearningCurve(
      Chart chart,
      int[] segmentEnds,
      Series series,
      Function<List<EvaluationResult>, ErrorRate> metric) {
    List<Point> points = new ArrayList<>();
    for (int i = 0; i < segmentEnds.length; i++) {
      ErrorRate errorRate =
          metric.apply(results.subList(i == 0 ? 0 : segmentEnds[i - 1], segmentEnds[i]));
      if (errorRate.messageCount() > 0) {
        Point point = new Point(i, errorRate.toFraction());
        points.add(point);
        chart.addDot(series, point, series.displayName + ": " + errorRate);
      }
    }
    chart.addLine(series, points);
  }

  private List<Section> createSpamSections() {
    String title = "ROC curve";
    List<EvaluationResult> resultsAfterMinimumTraining =
        results.stream().filter(EvaluationResult::hasMinimumTraining).toList();
    SpamMetrics metrics = new SpamMetrics(resultsAfterMinimumTraining);
    if (metrics.countHam() == 0 || metrics.countSpam() == 0) {
      return List.of(Section.ofNote(title, "There is too little ham or spam to plot this curve."));
    }
    Chart chart =
        new Chart(
            Axis.createLogForRates("false positive rate"),
            Axis.createLogForRates("false negative rate"));
    chart.addLine(
        Series.ROC_CURVE,
        metrics.computeRocCurve().stream()
            .map(rocPoint -> new Point(rocPoint.falsePositiveRate(), rocPoint.falseNegativeRate()))
            .toList());
    ErrorRate falsePositives = computeFalsePositiveRate(resultsAfterMinimumTraining);
    ErrorRate falseNegatives = computeFalseNegativeRate(resultsAfterMinimumTraining);
    chart.addDot(
        Series.OPERATING_POINT,
        new Point(falsePositives.toFraction(), falseNegatives.toFraction()),
        "False positives: %s. False negatives: %s".formatted(falsePositives, falseNegatives));
    return List.of(
        Section.of(
            title,
            "False positives (ham moved to Junk) against false negatives (spam not moved), once there was enough training to move mail.",
            chart),
        createCalibrationSection(metrics));
  }

  private static Section createCalibrationSection(SpamMetrics metrics) {
    return Section.of(
        "Calibration",
        "The fraction that was spam should be within the predicted range.",
        new Table(
            List.of(
                Cell.ofText("Spam probability"),
                Cell.ofNumber("Messages"),
                Cell.ofNumber("Actually spam")),
            metrics.computeCalibrationBins().stream()
                .map(bin ->
                    List.of(
                        Cell.ofText(
                            NumberFormats.formatPercent(bin.lowerBound())
                                + " to "
                                + NumberFormats.formatPercent(bin.upperBound())),
                        Cell.ofNumber(NumberFormats.formatCount(bin.messageCount())),
                        Cell.ofNumber(NumberFormats.formatPercent(bin.spamFraction()))))
                .toList()));
  }

  private static Section createConfusionSection(List<Confusion> confusions) {
    String title = "Folder confusions";
    return confusions.isEmpty()
        ? Section.ofNote(title, "The correct folder always had the highest score.")
        : Section.of(
            title,
            "The folder with the highest score, whether or not the message was moved."
                + Table.describeTruncation(confusions),
            Table.ofConfusions(confusions));
  }

  private static ErrorRate computeFalsePositiveRate(List<EvaluationResult> sample) {
    SpamMetrics metrics = new SpamMetrics(sample);
    return new ErrorRate(metrics.countFalsePositives(), metrics.countHam());
  }

  private static ErrorRate computeFalseNegativeRate(List<EvaluationResult> sample) {
    SpamMetrics metrics = new SpamMetrics(sample);
    return new ErrorRate(metrics.countFalseNegatives(), metrics.countSpam());
  }

  private static ErrorRate computeFolderErrorRate(List<EvaluationResult> sample) {
    FolderMetrics metrics = FolderMetrics.of(sample);
    return new ErrorRate(
        metrics.hamResults().size() - metrics.countCorrectPredictions(),
        metrics.hamResults().size());
  }
}
