package mailsift.account;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import mailsift.account.AccountStatus.Activity;
import mailsift.account.AccountStatus.State;
import mailsift.state.HistoryEvent;
import org.jspecify.annotations.Nullable;

/**
 * The measurements of one account in a daemon. Its worker writes them, so that a scrape never waits
 * for the database.
 */
public final class AccountMetrics {
  /** The inclusive upper bounds of the move latency buckets, in seconds. */
  public static final List<Double> LATENCY_BOUNDS =
      List.of(0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, Double.POSITIVE_INFINITY);

  /**
   * A consistent copy of the measurements.
   *
   * @param totals null until the database has been queried
   * @param latencyCounts the non-cumulative count for each of {@link #LATENCY_BOUNDS}
   */
  public record Snapshot(
      String accountName,
      State state,
      @Nullable Instant lastCycleTime,
      @Nullable Activity totals,
      long errorCount,
      List<Long> latencyCounts,
      double latencySumSeconds) {}

  private final String accountName;
  private final long[] latencyCounts = new long[LATENCY_BOUNDS.size()];
  private volatile boolean isExported;
  private State state = State.STARTING;
  private @Nullable Instant lastCycleTime;
  private @Nullable Activity totals;
  private long errorCount;
  private double latencySumSeconds;
  private long cycleStartNanos;

  public AccountMetrics(String accountName) {
    this.accountName = accountName;
  }

  /** The totals cost a query in each sync cycle, so they are updated only if {@code exported}. */
  public void setExported(boolean exported) {
    isExported = exported;
  }

  public synchronized void recordWorkerStart() {
    state = State.STARTING;
  }

  public synchronized void recordCycleStart() {
    cycleStartNanos = System.nanoTime();
  }

  /** Records the time since the start of the sync cycle, unless a command made the move. */
  synchronized void recordMove(HistoryEvent event) {
    if (event.kind() == HistoryEvent.Kind.MOVED) {
      double seconds = Duration.ofNanos(System.nanoTime() - cycleStartNanos).toMillis() / 1000.0;
      latencyCounts[(int) LATENCY_BOUNDS.stream().filter(bound -> bound < seconds).count()]++;
      latencySumSeconds += seconds;
    }
  }

  public void updateTotals(Account account) {
    Activity newTotals = isExported ? account.countTotals() : null;
    synchronized (this) {
      totals = newTotals;
    }
  }

  public synchronized void recordSuccess(State newState) {
    state = newState;
    lastCycleTime = Instant.now();
  }

  public synchronized void recordFailure() {
    state = State.FAILING;
    errorCount++;
  }

  public synchronized Snapshot createSnapshot() {
    return new Snapshot(
        accountName,
        state,
        lastCycleTime,
        totals,
        errorCount,
        LongStream.of(latencyCounts).boxed().toList(),
        latencySumSeconds);
  }
}
