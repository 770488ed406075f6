package mailsift.metrics;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import mailsift.account.AccountMetrics;
import mailsift.account.AccountMetrics.Snapshot;
import mailsift.account.AccountStatus.Activity;
import mailsift.account.AccountStatus.State;

/** Defines the metrics. Their only labels are the account's name and its state. */
final class AccountCollector implements MultiCollector {
  private static final List<State> DAEMON_STATES =
      List.of(State.STARTING, State.WAITING, State.OK, State.FAILING);

  private final Collection<AccountMetrics> accounts;

  AccountCollector(Collection<AccountMetrics> accounts) {
    this.accounts = accounts;
  }

  @Override
  public MetricSnapshots collect() {
    List<Snapshot> snapshots = accounts.stream().map(AccountMetrics::createSnapshot).toList();
    return MetricSnapshots.of(
        createStateGauge(snapshots),
        createLastSyncGauge(snapshots),
        createCounter(
            "mailsift_messages_classified",
            "Messages classified.",
            snapshots,
            account -> Optional.ofNullable(account.totals()).map(Activity::classifiedCount)),
        createCounter(
            "mailsift_messages_moved",
            "Messages moved out of INBOX or a watched folder.",
            snapshots,
            account -> Optional.ofNullable(account.totals()).map(Activity::moveCount)),
        createCounter(
            "mailsift_messages_corrected",
            "Corrections by the user.",
            snapshots,
            account -> Optional.ofNullable(account.totals()).map(Activity::correctionCount)),
        createCounter(
            "mailsift_errors",
            "Failed sync cycles and failed attempts to start the account.",
            snapshots,
            account -> Optional.of(account.errorCount())),
        createLatencyHistogram(snapshots));
  }

  private static GaugeSnapshot createStateGauge(List<Snapshot> snapshots) {
    GaugeSnapshot.Builder gauge =
        GaugeSnapshot.builder()
            .name("mailsift_account_state")
            .help("1 for the current state of the account, and 0 for the other states.");
    for (Snapshot account : snapshots) {
      for (State state : DAEMON_STATES) {
        gauge.dataPoint(
            GaugeDataPointSnapshot.builder()
                .labels(createLabels(account).add("state", state.toString()))
                .value(state == account.state() ? 1 : 0)
                .build());
      }
    }
    return gauge.build();
  }

  private static GaugeSnapshot createLastSyncGauge(List<Snapshot> snapshots) {
    GaugeSnapshot.Builder gauge =
        GaugeSnapshot.builder()
            .name("mailsift_last_sync_timestamp_seconds")
            .help("Unix time of the last successful sync cycle, or 0 before the first.");
    for (Snapshot account : snapshots) {
      Instant time = account.lastCycleTime();
      gauge.dataPoint(
          GaugeDataPointSnapshot.builder()
              .labels(createLabels(account))
              .value(time == null ? 0 : time.toEpochMilli() / 1000.0)
              .build());
    }
    return gauge.build();
  }

  private static CounterSnapshot createCounter(
      String name,
      String help,
      List<Snapshot> snapshots,
      Function<Snapshot, Optional<Long>> countGetter) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(help);
    for (Snapshot account : snapshots) {
      countGetter
          .apply(account)
          .ifPresent(count ->
              counter.dataPoint(
                  CounterDataPointSnapshot.builder()
                      .labels(createLabels(account))
                      .value(count.doubleValue())
                      .build()));
    }
    return counter.build();
  }

  private static HistogramSnapshot createLatencyHistogram(List<Snapshot> snapshots) {
    HistogramSnapshot.Builder histogram =
        HistogramSnapshot.builder()
            .name("mailsift_move_latency_seconds")
            .help("Time from the start of a sync cycle to each move that it completed.");
    for (Snapshot account : snapshots) {
      histogram.dataPoint(
          HistogramDataPointSnapshot.builder()
              .labels(createLabels(account))
              .classicHistogramBuckets(
                  ClassicHistogramBuckets.of(
                      AccountMetrics.LATENCY_BOUNDS, account.latencyCounts()))
              .sum(account.latencySumSeconds())
              .build());
    }
    return histogram.build();
  }

  private static Labels createLabels(Snapshot account) {
    return Labels.of("account", account.accountName());
  }
}
