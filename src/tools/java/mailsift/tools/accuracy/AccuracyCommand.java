package mailsift.tools.accuracy;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static mailsift.tools.accuracy.MarkdownTable.formatPercent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mailsift.evaluate.CorpusEntry;
import mailsift.evaluate.EvaluationResult;
import mailsift.evaluate.FeedbackMode;
import mailsift.evaluate.FolderMetrics;
import mailsift.evaluate.OnlineEvaluator;
import mailsift.evaluate.SpamMetrics;
import mailsift.model.ModelConfig;
import mailsift.testing.ModelConfigFixtures;
import mailsift.tools.ArgumentConverters;
import mailsift.util.ProgressMonitor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Prints the accuracy tables of docs/figures.md. */
@Command(
    name = "accuracy",
    description =
        "Print accuracy tables for the corpora, with the installed baseline filters for comparison.")
public final class AccuracyCommand implements Callable<Integer> {
  enum Experiment {
    SPAM,
    UNFAMILIAR,
    UNREAD,
    ROBUSTNESS,
    FOLDERS,
    STARTERS,
    MOVES,
    BASELINES;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final ModelConfig TEXTBOOK_CONFIG =
      ModelConfigFixtures.DEFAULT.withClassifierAndFolders(
          ModelConfig.ClassifierType.MULTINOMIAL, Set.of());
  private static final int RANDOM_SPLIT_COUNT = 4;

  @Parameters(
      index = "0",
      paramLabel = "CORPORA",
      converter = ArgumentConverters.CorporaDirectory.class,
      description = "The directory of the corpora; see docs/figures.md.")
  Path corporaDirectory;

  @Parameters(
      index = "1..*",
      paramLabel = "EXPERIMENT",
      description =
          "${COMPLETION-CANDIDATES}. Default: all. baselines adds the other filters to spam and folders.")
  List<Experiment> experiments = List.of(Experiment.values());

  @Override
  public Integer call() throws Exception {
    List<BaselineFilter> baselines =
        Stream.of(BaselineFilter.values())
            .filter(
                baseline -> experiments.contains(Experiment.BASELINES) && baseline.isInstalled())
            .toList();
    if (experiments.contains(Experiment.SPAM) || experiments.contains(Experiment.ROBUSTNESS)) {
      List<Corpus> corpora = loadCorpora("spamassassin", "enron1", "enron2", "enron4");
      if (experiments.contains(Experiment.SPAM)) {
        printSpamTables(corpora, baselines);
      }
      if (experiments.contains(Experiment.ROBUSTNESS)) {
        RobustnessExperiments.printTables(corpora.get(0), corpora.get(1));
      }
    }
    if (experiments.contains(Experiment.UNFAMILIAR)) {
      UnfamiliarMailExperiment.printTable(
          loadCorpora("gvt", "spamassassin"), loadCorpora("newsletters", "notices"));
    }
    if (experiments.contains(Experiment.UNREAD)) {
      UnreadSpamExperiment.printTable(loadCorpora("spamassassin", "enron1", "gvt"));
    }
    if (experiments.contains(Experiment.FOLDERS)) {
      printFolderTables(
          loadCorpora("beck-s", "farmer-d", "lokay-m"), baselines.contains(BaselineFilter.IFILE));
    }
    if (experiments.contains(Experiment.STARTERS) || experiments.contains(Experiment.MOVES)) {
      List<Corpus> corpora = loadCorpora("modern-list", "newsletters", "notices", "beck-s", "gvt");
      FilingExperiments filing =
          new FilingExperiments(
              corpora.get(0), corpora.get(1), corpora.get(2), corpora.get(3), corpora.get(4));
      if (experiments.contains(Experiment.STARTERS)) {
        filing.printStarterTable();
      }
      if (experiments.contains(Experiment.MOVES)) {
        filing.printOneMoveTable();
      }
    }
    return 0;
  }

  private static void printSpamTables(List<Corpus> corpora, List<BaselineFilter> baselines) {
    MarkdownTable.printHeader(
        "Spam", "filter", Stream.concat(corpora.stream().map(Corpus::name), Stream.of("total")));
    List<SpamMetrics> defaultMetrics =
        printSpamRow(
            "mailsift",
            corpora,
            corpus ->
                evaluateOnline(corpus.toEntries(), ModelConfigFixtures.DEFAULT, FeedbackMode.ALL));
    List<SpamMetrics> errorFeedbackMetrics =
        printSpamRow(
            "mailsift, `--feedback errors`",
            corpora,
            corpus ->
                evaluateOnline(
                    corpus.toEntries(), ModelConfigFixtures.DEFAULT, FeedbackMode.ERRORS));
    printSpamRow(
        "mailsift, reverse order",
        corpora,
        corpus ->
            evaluateOnline(
                corpus.toEntries().reversed(), ModelConfigFixtures.DEFAULT, FeedbackMode.ALL));
    printSpamRow(
        "mailsift, `textbook`",
        corpora,
        corpus -> evaluateOnline(corpus.toUntokenizedEntries(), TEXTBOOK_CONFIG, FeedbackMode.ALL));
    baselines.stream()
        .filter(baseline -> baseline != BaselineFilter.IFILE)
        .forEach(baseline -> printSpamRow(baseline.displayName, corpora, baseline::evaluateOnline));

    MarkdownTable.printHeader(
        "Detection after one correction", "corpus", corpora.stream().map(Corpus::name));
    MarkdownTable.printRow(
        "detected",
        IntStream.range(0, defaultMetrics.size())
            .mapToObj(i ->
                SingleCorrectionExperiment.formatDetectionRate(
                    corpora.get(i), defaultMetrics.get(i).results())));

    printCalibrationTable("Calibration", mergeMetrics(defaultMetrics));
    printCalibrationTable(
        "Calibration with `--feedback errors`", mergeMetrics(errorFeedbackMetrics));
  }

  private static void printCalibrationTable(String title, SpamMetrics metrics) {
    MarkdownTable.printHeader(
        title, "spam probability", Stream.of("messages", "mean predicted", "actual spam rate"));
    for (SpamMetrics.CalibrationBin bin : metrics.computeCalibrationBins()) {
      MarkdownTable.printRow(
          bin.lowerBound() + " to " + bin.upperBound(),
          Stream.of(
              "" + bin.messageCount(),
              formatPercent(bin.meanProbability(), 2),
              formatPercent(bin.spamFraction(), 2)));
    }
  }

  private static List<SpamMetrics> printSpamRow(
      String title, List<Corpus> corpora, Function<Corpus, List<EvaluationResult>> evaluator) {
    List<SpamMetrics> metricsByCorpus =
        corpora.parallelStream().map(evaluator).map(SpamMetrics::new).toList();
    MarkdownTable.printRow(
        title,
        Stream.concat(
            metricsByCorpus.stream()
                .map(metrics ->
                    formatPercent(metrics.computeOneMinusRoca(), 3)
                        + "; "
                        + formatErrorCounts(metrics)),
            Stream.of(formatErrorCounts(mergeMetrics(metricsByCorpus)))));
    return metricsByCorpus;
  }

  private static String formatErrorCounts(SpamMetrics metrics) {
    return metrics.countFalsePositives() + " / " + metrics.countFalseNegatives();
  }

  private static SpamMetrics mergeMetrics(List<SpamMetrics> metricsByCorpus) {
    return new SpamMetrics(
        metricsByCorpus.stream().flatMap(metrics -> metrics.results().stream()).toList());
  }

  private static void printFolderTables(List<Corpus> corpora, boolean includeIfile) {
    MarkdownTable.printHeader("Folders", "top-1 accuracy", corpora.stream().map(Corpus::name));
    List<FolderMetrics> defaultMetrics =
        evaluateFolders(
            corpora,
            corpus ->
                evaluateOnline(corpus.toEntries(), ModelConfigFixtures.DEFAULT, FeedbackMode.ALL));
    MarkdownTable.printRow(
        "mailsift", defaultMetrics.stream().map(AccuracyCommand::formatAccuracy));
    MarkdownTable.printRow(
        "mailsift, `textbook`",
        evaluateFolders(
                corpora,
                corpus ->
                    evaluateOnline(
                        corpus.toUntokenizedEntries(), TEXTBOOK_CONFIG, FeedbackMode.ALL))
            .stream()
            .map(AccuracyCommand::formatAccuracy));
    if (includeIfile) {
      MarkdownTable.printRow(
          "ifile",
          evaluateFolders(corpora, BaselineFilter.IFILE::evaluateOnline).stream()
              .map(AccuracyCommand::formatAccuracy));
    }

    MarkdownTable.printHeader(
        "Move precision and coverage",
        "folders relabeled INBOX",
        corpora.stream().map(Corpus::name));
    MarkdownTable.printRow("none", defaultMetrics.stream().map(AccuracyCommand::formatMoveMetrics));
    MarkdownTable.printRow(
        "none, `--feedback errors`",
        evaluateFolders(
                corpora,
                corpus ->
                    evaluateOnline(
                        corpus.toEntries(), ModelConfigFixtures.DEFAULT, FeedbackMode.ERRORS))
            .stream()
            .map(AccuracyCommand::formatMoveMetrics));
    printRelabeledRow(
        "the 1st, 3rd, … largest", corpora, labelsBySize -> selectAlternating(labelsBySize, 0));
    printRelabeledRow(
        "the 2nd, 4th, … largest", corpora, labelsBySize -> selectAlternating(labelsBySize, 1));
    for (int seed = 1; seed <= RANDOM_SPLIT_COUNT; seed++) {
      long randomSeed = seed;
      printRelabeledRow(
          "random half " + seed,
          corpora,
          labelsBySize -> {
            List<String> shuffled = new ArrayList<>(labelsBySize);
            Collections.shuffle(shuffled, new Random(randomSeed));
            return selectAlternating(shuffled, 0);
          });
    }
  }

  private static void printRelabeledRow(
      String title, List<Corpus> corpora, Function<List<String>, Set<String>> inboxLabelSelector) {
    Function<Corpus, List<EvaluationResult>> evaluator =
        corpus -> {
          Map<String, Long> countsByLabel =
              corpus.samples().stream()
                  .collect(groupingBy(Corpus.LabeledMessage::labelName, counting()));
          Set<String> inboxLabels =
              inboxLabelSelector.apply(
                  countsByLabel.keySet().stream()
                      .sorted()
                      .sorted(Comparator.comparingLong(name -> -countsByLabel.get(name)))
                      .toList());
          List<CorpusEntry> entries =
              corpus.samples().stream()
                  .map(sample ->
                      sample.toEntry(
                          inboxLabels.contains(sample.labelName()) ? "INBOX" : sample.labelName()))
                  .toList();
          return evaluateOnline(entries, ModelConfigFixtures.DEFAULT, FeedbackMode.ALL);
        };
    MarkdownTable.printRow(
        title,
        evaluateFolders(corpora, evaluator).stream().map(AccuracyCommand::formatMoveMetrics));
  }

  private static Set<String> selectAlternating(List<String> names, int firstIndex) {
    return IntStream.range(0, names.size())
        .filter(i -> i % 2 == firstIndex)
        .mapToObj(names::get)
        .collect(toSet());
  }

  private static String formatAccuracy(FolderMetrics metrics) {
    return formatPercent(metrics.countCorrectPredictions(), metrics.hamResults().size(), 1);
  }

  private static String formatMoveMetrics(FolderMetrics metrics) {
    return formatPercent(metrics.countCorrectMoves(), metrics.countMoved(), 1)
        + "; "
        + formatPercent(metrics.countMoved(), metrics.countMovable(), 0);
  }

  private static List<FolderMetrics> evaluateFolders(
      List<Corpus> corpora, Function<Corpus, List<EvaluationResult>> evaluator) {
    return corpora.parallelStream().map(evaluator).map(FolderMetrics::of).toList();
  }

  private static List<EvaluationResult> evaluateOnline(
      List<CorpusEntry> entries, ModelConfig modelConfig, FeedbackMode feedback) {
    return OnlineEvaluator.evaluate(entries, modelConfig, feedback, ProgressMonitor.NO_OP);
  }

  private List<Corpus> loadCorpora(String... names) {
    return Stream.of(names)
        .map(name -> Corpus.load(corporaDirectory.resolve(name).toAbsolutePath()))
        .toList();
  }
}
