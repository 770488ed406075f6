package mailsift.report;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import mailsift.classifier.Label;
import mailsift.model.OverrideReason;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.state.LocationLabels;

/** Aggregates an account's history. It queries one week at a time to limit memory use. */
final class HistoryStatistics {
  static final Duration RECENT_PERIOD = Duration.ofDays(30);

  /** A message that mailsift or the provider put in Junk, or that a dry run would have. */
  record JunkedMessage(HistoryEvent event, boolean reverted) {}

  final ScoreHistogram scoreHistogram;
  final BarChartData newMessages = new BarChartData(WeekRange.WEEK_COUNT);
  final BarChartData corrections = new BarChartData(WeekRange.WEEK_COUNT);

  /** Message counts, keyed by the pair of actual label and predicted label. */
  final Map<List<Label>, Long> confusionCounts = new HashMap<>();

  /** In ascending order of spam probability. */
  final List<JunkedMessage> recentlyJunked = new ArrayList<>();

  /** The recent false positives of the provider, newest first. */
  final List<JunkedMessage> providerFalsePositives = new ArrayList<>();

  /** The moves to sorted folders that the user has neither corrected nor undone. */
  final List<HistoryEvent> filedMessages = new ArrayList<>();

  long dryRunMoveCount;

  private final WeekRange weeks;
  private final Map<Long, Label> latestCorrectedLabels = new HashMap<>();
  private final List<Map.Entry<HistoryEvent, Integer>> correctionsWithWeek = new ArrayList<>();
  private final Map<Long, Label> dryRunDestinations = new HashMap<>();
  private final Set<Long> restoredFingerprints = new HashSet<>();
  private final Set<Long> countedFingerprints = new HashSet<>();

  HistoryStatistics(
      Function<HistoryRepository.Filter, List<HistoryEvent>> historyQuery,
      double threshold,
      WeekRange weeks) {
    this.weeks = weeks;
    scoreHistogram = new ScoreHistogram(threshold);
    // Newest first, so that a prediction is processed after the corrections that followed it.
    for (int weekIndex = WeekRange.WEEK_COUNT - 1; weekIndex >= 0; weekIndex--) {
      HistoryRepository.Filter filter =
          HistoryRepository.Filter.of(
              Set.of(HistoryEvent.Kind.values()),
              weeks.getExclusiveStart(weekIndex),
              weeks.getExclusiveStart(weekIndex + 1));
      for (HistoryEvent event : historyQuery.apply(filter)) {
        addEvent(event, weekIndex);
      }
    }
    for (Map.Entry<HistoryEvent, Integer> correction : correctionsWithWeek) {
      HistoryEvent event = correction.getKey();
      // A user move that matches the prediction of a dry run is not a correction.
      if (!event.label().equals(dryRunDestinations.get(event.fingerprint()))) {
        corrections.increment(
            correction.getValue(), Series.ofCorrection(event.previousLabel(), event.label()));
      }
    }
    recentlyJunked.sort(
        comparingDouble(junked -> requireNonNull(junked.event().spamProbability())));
  }

  private void addEvent(HistoryEvent event, int weekIndex) {
    switch (event.kind()) {
      case CORRECTED -> {
        correctionsWithWeek.add(Map.entry(event, weekIndex));
        latestCorrectedLabels.putIfAbsent(event.fingerprint(), event.label());
      }
      case UNDONE, RESCUED -> restoredFingerprints.add(event.fingerprint());
      case PROVIDER_JUNKED -> addProviderFalsePositive(event);
      case WOULD_RESCUE -> {}
      case UNCLASSIFIED, NOT_MOVED, WOULD_MOVE, MOVED, SWEPT -> {
        if (countedFingerprints.add(event.fingerprint())) {
          addPrediction(event, weekIndex);
        }
      }
    }
  }

  private void addProviderFalsePositive(HistoryEvent event) {
    if (isRecent(event)) {
      Label correctedLabel = latestCorrectedLabels.get(event.fingerprint());
      boolean reverted =
          correctedLabel == null
              ? restoredFingerprints.contains(event.fingerprint())
              : !correctedLabel.isSpam();
      providerFalsePositives.add(new JunkedMessage(event, reverted));
    }
  }

  private boolean isRecent(HistoryEvent event) {
    return event.time().isAfter(weeks.now().toInstant().minus(RECENT_PERIOD));
  }

  private void addPrediction(HistoryEvent event, int weekIndex) {
    boolean dryRun = event.kind() == HistoryEvent.Kind.WOULD_MOVE;
    Label destination = event.isMove() || dryRun ? event.label() : Label.HAM;
    if (dryRun) {
      dryRunMoveCount++;
      dryRunDestinations.put(event.fingerprint(), destination);
    }
    if (event.kind() != HistoryEvent.Kind.SWEPT) {
      newMessages.increment(weekIndex, Series.ofDestination(destination));
    }
    Label actualLabel = latestCorrectedLabels.getOrDefault(event.fingerprint(), destination);
    if (LocationLabels.isSortedFolder(destination)
        && actualLabel.equals(destination)
        && !restoredFingerprints.contains(event.fingerprint())) {
      filedMessages.add(event);
    }
    Double probability = event.spamProbability();
    if (probability == null) {
      return;
    }
    boolean misclassified = actualLabel.isSpam() != destination.isSpam();
    scoreHistogram.addScore(
        probability,
        misclassified
            ? Series.MISCLASSIFIED
            : destination.isSpam() ? Series.JUNKED : Series.NOT_JUNKED);
    if (!actualLabel.equals(destination)) {
      confusionCounts.merge(List.of(actualLabel, destination), 1L, Long::sum);
    }
    if (destination.isSpam()
        && event.overrideReason() != OverrideReason.BLOCKLISTED
        && isRecent(event)) {
      recentlyJunked.add(
          new JunkedMessage(
              event, misclassified || restoredFingerprints.contains(event.fingerprint())));
    }
  }
}
