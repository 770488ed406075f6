package mailsift.account;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import mailsift.util.AccountMemory;
import mailsift.util.DaemonThreads;

/**
 * Requests a full garbage collection when the heap has grown, so that the JVM returns memory to the
 * operating system. Otherwise the heap would grow up to its maximum size.
 */
public final class HeapTrimmer {
  private static final Duration IDLE_CHECK_INTERVAL = Duration.ofSeconds(3);
  private static final Duration BUSY_CHECK_INTERVAL = Duration.ofMillis(200);
  private static final double MAX_IDLE_GROWTH_FACTOR = 1.15;
  private static final double MAX_BUSY_GROWTH_FACTOR = 1.5;

  /** Keeps collections of a small heap from slowing a job down. */
  private static final long MIN_BUSY_GROWTH_BYTES = 96L << 20;

  private static final AtomicBoolean IS_STARTED = new AtomicBoolean();

  private long heapSizeAfterIdleGc = getHeapSize();
  private long heapSizeAfterLastGc = heapSizeAfterIdleGc;

  private HeapTrimmer() {}

  /** Starts the periodic check, if this is the first call. It runs until the process exits. */
  public static void start() {
    if (!IS_STARTED.getAndSet(true)) {
      DaemonThreads.start("heap-trimmer", new HeapTrimmer()::runCheckLoop);
    }
  }

  private void runCheckLoop() {
    try {
      while (true) {
        Thread.sleep(IDLE_CHECK_INTERVAL);
        if (AccountMemory.hasJobs()) {
          while (AccountMemory.hasJobs()) {
            collectIfHeapExceeds(
                Math.max(
                    MAX_BUSY_GROWTH_FACTOR * heapSizeAfterLastGc,
                    (double) (heapSizeAfterLastGc + MIN_BUSY_GROWTH_BYTES)));
            Thread.sleep(BUSY_CHECK_INTERVAL);
          }
        } else if (collectIfHeapExceeds(MAX_IDLE_GROWTH_FACTOR * heapSizeAfterIdleGc)) {
          heapSizeAfterIdleGc = heapSizeAfterLastGc;
        }
      }
    } catch (InterruptedException _) {
      // Nothing interrupts this thread.
    }
  }

  private boolean collectIfHeapExceeds(double maxBytes) {
    if (getHeapSize() <= maxBytes) {
      return false;
    }
    System.gc();
    heapSizeAfterLastGc = getHeapSize();
    return true;
  }

  private static long getHeapSize() {
    return Runtime.getRuntime().totalMemory();
  }
}
