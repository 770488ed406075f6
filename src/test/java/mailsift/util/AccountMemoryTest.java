package mailsift.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AccountMemoryTest {
  private static final long MEGABYTE = 1 << 20;

  private final AccountMemory.Budgets budgets = new AccountMemory.Budgets(4096 * MEGABYTE);
  private final List<SyncJob> jobs = new ArrayList<>();

  /** A sync cycle that stalls in each batch until the test completes it. */
  private final class SyncJob {
    final Semaphore completedBatches = new Semaphore(0);
    final AtomicInteger startedBatchCount = new AtomicInteger();
    final Thread thread;
    volatile MailsiftException failure;

    /** Returns once the job has stalled or is waiting for memory. */
    SyncJob(String server, int messageCount) {
      AccountMemory memory = new AccountMemory(budgets, () -> MEGABYTE);
      thread = Thread.ofVirtual().start(() -> memory.runAsJob(() -> run(server, messageCount)));
      jobs.add(this);
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> thread.getState() == Thread.State.WAITING);
    }

    private void run(String server, int messageCount) {
      try {
        AccountMemory.reserveForServer(server);
        for (int index = 0; index < messageCount; index += AccountMemory.MAX_BATCH_SIZE) {
          AccountMemory.reserveForMessages(messageCount);
          startedBatchCount.incrementAndGet();
          completedBatches.acquire();
        }
      } catch (MailsiftException e) {
        failure = e;
      } catch (InterruptedException _) {
        // The test ends the job.
      }
    }

    boolean hasStarted() {
      return startedBatchCount.get() > 0;
    }

    void awaitBatchCount(int expectedCount) {
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> startedBatchCount.get() == expectedCount);
    }

    void stop() throws InterruptedException {
      thread.interrupt();
      thread.join();
    }
  }

  @AfterEach
  void stopJobs() throws InterruptedException {
    for (SyncJob job : jobs) {
      job.stop();
    }
  }

  @Test
  void admitsFewBulkJobsAtOnceAndCompletesAll() throws InterruptedException {
    startJobs(20, "a", 1000);
    assertThat(jobs).filteredOn(SyncJob::hasStarted).hasSize(3);

    jobs.forEach(job -> job.completedBatches.release(2));
    for (SyncJob job : jobs) {
      job.thread.join();
      assertThat(job.startedBatchCount).hasValue(2);
    }
  }

  @Test
  void stalledBulkJobsBlockNeitherOtherServersNorSingleMessages() {
    startJobs(20, "stalled", 500);

    new SyncJob("other", 500).awaitBatchCount(1);
    new SyncJob("stalled", 1).awaitBatchCount(1);
  }

  @Test
  void boundsSingleMessageJobsOfOneServer() {
    startJobs(120, "stalled", 1);

    assertThat(jobs.getLast().hasStarted()).isFalse();
    new SyncJob("other", 1).awaitBatchCount(1);
  }

  @Test
  void smallerBulkJobGoesFirstAfterNextBatch() {
    startJobs(5, "a", 5000);
    SyncJob smallerJob = new SyncJob("a", 400);
    assertThat(smallerJob.hasStarted()).isFalse();

    jobs.getFirst().completedBatches.release();
    smallerJob.awaitBatchCount(1);
    assertThat(jobs.getFirst().startedBatchCount).hasValue(1);

    smallerJob.completedBatches.release();
    jobs.getFirst().awaitBatchCount(2);
  }

  @Test
  void interruptedJobLeavesQueue() throws InterruptedException {
    startJobs(5, "a", 500);

    jobs.get(3).stop();
    assertThat(jobs.get(3).failure).isNotNull();
    jobs.getFirst().stop();
    jobs.get(4).awaitBatchCount(1);
  }

  @Test
  void unloadsIdleAccountsBeyondCacheUntilAnotherCloses() {
    List<Integer> unloadedIndexes = new ArrayList<>();
    List<AccountMemory> accounts =
        Stream.generate(() -> new AccountMemory(budgets, () -> 40 * MEGABYTE)).limit(4).toList();
    IntStream.range(0, 4).forEach(i -> accounts.get(i).setUnloader(() -> unloadedIndexes.add(i)));

    accounts.forEach(account -> account.runAsJob(() -> {}));
    assertThat(unloadedIndexes).containsExactly(2, 3);

    accounts.getFirst().close();
    accounts.subList(1, 4).forEach(account -> account.runAsJob(() -> {}));
    assertThat(unloadedIndexes).containsExactly(2, 3, 3);
  }

  @Test
  void runsAndRetainsLoneAccountThatExceedsEveryBudget() {
    AtomicInteger unloadCount = new AtomicInteger();
    AccountMemory account = new AccountMemory(budgets, () -> 8192 * MEGABYTE);
    account.setUnloader(unloadCount::incrementAndGet);

    account.runAsJob(() -> {
      AccountMemory.reserveForServer("a");
      AccountMemory.reserveForMessages(1);
      AccountMemory.reserveForMessages(100_000);
    });

    assertThat(unloadCount).hasValue(0);
  }

  private void startJobs(int jobCount, String server, int messageCount) {
    for (int i = 0; i < jobCount; i++) {
      SyncJob _ = new SyncJob(server, messageCount);
    }
  }
}
