package mailsift.scenario.sync;

import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import mailsift.mailstore.MailStore;
import mailsift.scenario.DynamicProxies;

/** Runs two tasks one at a time, and switches between them at random mail store calls. */
final class CallInterleaver {
  /** Bounds the mean number of calls between two switches, which is drawn for each run. */
  private static final int MAX_BURST_LENGTH = 24;

  private final Random random;
  private final Semaphore[] permits = {new Semaphore(0), new Semaphore(0)};
  private int runningIndex;
  private int unfinishedCount;
  private int meanBurstLength;

  CallInterleaver(Random random) {
    this.random = random;
  }

  MailStore wrap(MailStore mailStore) {
    return DynamicProxies.createProxy(
        MailStore.class,
        (_, method, arguments) -> {
          if (unfinishedCount == 2 && random.nextInt(meanBurstLength) == 0) {
            int index = runningIndex;
            resumeOtherTask();
            permits[index].acquireUninterruptibly();
          }
          return method.invoke(mailStore, arguments);
        });
  }

  void runConcurrently(Runnable first, Runnable second) {
    unfinishedCount = 2;
    meanBurstLength = 1 + random.nextInt(MAX_BURST_LENGTH);
    CompletableFuture<Void> completion =
        CompletableFuture.allOf(startTask(0, first), startTask(1, second));
    resumeOtherTask();
    completion.join();
  }

  private CompletableFuture<Void> startTask(int index, Runnable task) {
    return CompletableFuture.runAsync(
        () -> {
          permits[index].acquireUninterruptibly();
          try {
            task.run();
          } finally {
            if (--unfinishedCount > 0) {
              resumeOtherTask();
            }
          }
        },
        runnable -> new Thread(runnable).start());
  }

  private void resumeOtherTask() {
    runningIndex = 1 - runningIndex;
    permits[runningIndex].release();
  }
}
