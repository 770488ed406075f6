package mailsift.util;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that all accounts use together. An account is used in jobs: its opening, a sync
 * cycle or a command. A job reserves an estimate of its memory before each step, and keeps it until
 * the next. Bulk steps have a budget of their own, so that a single message never waits for them.
 * Between jobs, an account stays loaded only if the cache has capacity for it.
 *
 * <p>A wait for memory can unload the account, so nothing may be reserved within a transaction.
 */
public final class AccountMemory implements AutoCloseable {
  private static final long MEGABYTE = 1 << 20;

  /** An open database without its token counts. */
  private static final long SESSION_BYTES = 2 * MEGABYTE;

  /** Also limits how many such jobs, which are CPU-bound, run at once. */
  private static final long LOCAL_JOB_BYTES = 32 * MEGABYTE;

  /** The page cache and the write buffer that a bulk step fills. */
  private static final long BULK_OVERHEAD_BYTES = 12 * MEGABYTE;

  /** The fetched prefix of a message, and then its features. */
  private static final long MESSAGE_BYTES = 64 * 1024;

  /** The number of messages that a step may have in memory at once. */
  public static final int MAX_BATCH_SIZE = 500;

  /** A step with this many messages moves its job to the bulk budget until the job ends. */
  private static final int MIN_BULK_SIZE = 25;

  private static final String LOCAL_GROUP = "";
  private static final ScopedValue<Job> CURRENT_JOB = ScopedValue.newInstance();
  private static final Budgets PROCESS_BUDGETS = new Budgets(Runtime.getRuntime().maxMemory());

  /** The shares of a heap. They are capped, because more would add no speed. */
  static final class Budgets {
    private final MemoryBudget regular;
    private final MemoryBudget bulk;
    private final long cacheCapacityBytes;
    private final AtomicLong cachedBytes = new AtomicLong();
    private final AtomicInteger jobCount = new AtomicInteger();

    Budgets(long heapBytes) {
      regular = new MemoryBudget(Math.min(heapBytes / 4, 512 * MEGABYTE));
      bulk = new MemoryBudget(Math.min(heapBytes / 4, 256 * MEGABYTE));
      cacheCapacityBytes = Math.min(heapBytes / 8, 96 * MEGABYTE);
    }
  }

  private final Budgets budgets;
  private final LongSupplier modelBytes;
  private final AtomicInteger jobCount = new AtomicInteger();
  private volatile Runnable unloader = () -> {};
  private long cachedBytes;
  private boolean isClosed;

  /** {@code modelBytes} estimates the heap that the loaded counts and examples take. */
  public AccountMemory(LongSupplier modelBytes) {
    this(PROCESS_BUDGETS, modelBytes);
  }

  AccountMemory(Budgets budgets, LongSupplier modelBytes) {
    this.budgets = budgets;
    this.modelBytes = modelBytes;
  }

  /** Sets the action that frees the model and closes the database until its next use. */
  public void setUnloader(Runnable newUnloader) {
    unloader = newUnloader;
  }

  /** Whether any account of this process has a running or waiting job. */
  public static boolean hasJobs() {
    return PROCESS_BUDGETS.jobCount.get() > 0;
  }

  /** Whether the account stayed loaded after its last job. */
  public synchronized boolean isCached() {
    return cachedBytes > 0;
  }

  /** Runs {@code action} as a job that has reserved nothing yet, or as part of the current job. */
  public <T> T callAsJob(Supplier<T> action) {
    if (CURRENT_JOB.isBound()) {
      return action.get();
    }
    Job job = new Job();
    jobCount.incrementAndGet();
    budgets.jobCount.incrementAndGet();
    try {
      return ScopedValue.where(CURRENT_JOB, job).call(action::get);
    } finally {
      try {
        if (jobCount.decrementAndGet() == 0) {
          cacheOrUnload();
        }
      } finally {
        job.release();
        budgets.jobCount.decrementAndGet();
      }
    }
  }

  public void runAsJob(Runnable action) {
    boolean _ =
        callAsJob(() -> {
          action.run();
          return true;
        });
  }

  /** Runs {@code action} as a job that needs the model, and no server. */
  public <T> T callAsLocalJob(Supplier<T> action) {
    return callAsJob(() -> {
      CURRENT_JOB.get().start(LOCAL_GROUP, Math.max(LOCAL_JOB_BYTES, modelBytes.getAsLong()));
      return action.get();
    });
  }

  /** Reserves what the current job needs to scan the folders on {@code server}. */
  public static void reserveForServer(String server) {
    CURRENT_JOB.get().start(server, SESSION_BYTES);
  }

  /**
   * Reserves what the current job, if any, needs to classify or train {@code messageCount} messages
   * in batches. Call it before each batch, so that smaller bulk jobs can go first.
   */
  public static void reserveForMessages(int messageCount) {
    if (messageCount > 0 && CURRENT_JOB.isBound()) {
      CURRENT_JOB.get().reserveForMessages(messageCount);
    }
  }

  /** Call before waiting for a lock whose holder may be waiting for memory. */
  public static void releaseReservation() {
    CURRENT_JOB.get().release();
  }

  /**
   * No account is evicted for another. Polling uses the accounts in rotation, so the least recently
   * used one is the next to be needed.
   */
  private void cacheOrUnload() {
    if (!tryCache(Math.min(SESSION_BYTES + modelBytes.getAsLong(), budgets.cacheCapacityBytes))) {
      unloader.run();
    }
  }

  private synchronized boolean tryCache(long bytes) {
    boolean fits =
        budgets.cachedBytes.addAndGet(bytes - cachedBytes) <= budgets.cacheCapacityBytes
            && !isClosed;
    cachedBytes = bytes;
    if (!fits) {
      leaveCache();
    }
    return fits;
  }

  private synchronized void leaveCache() {
    budgets.cachedBytes.addAndGet(-cachedBytes);
    cachedBytes = 0;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    leaveCache();
  }

  /** The reservation of one job, which is confined to the job's thread. */
  private final class Job {
    private String group = LOCAL_GROUP;
    private MemoryBudget.@Nullable Reservation reservation;
    private boolean isBulk;

    void start(String newGroup, long bytes) {
      release();
      group = newGroup;
      resize(bytes);
    }

    void reserveForMessages(int messageCount) {
      long bytes = modelBytes.getAsLong() + Math.min(messageCount, MAX_BATCH_SIZE) * MESSAGE_BYTES;
      if (messageCount >= MIN_BULK_SIZE) {
        if (!isBulk) {
          release();
          reservation = budgets.bulk.new Reservation(group, messageCount);
          isBulk = true;
        }
        resize(BULK_OVERHEAD_BYTES + bytes);
      } else if (!isBulk) {
        resize(SESSION_BYTES + bytes);
      }
    }

    private void resize(long bytes) {
      if (reservation == null) {
        reservation = budgets.regular.new Reservation(group, 0);
      }
      try {
        reservation.resize(bytes, AccountMemory.this::cacheOrUnload);
      } catch (InterruptedException e) {
        throw MailsiftException.ofShutdown(e);
      }
    }

    void release() {
      if (reservation != null) {
        reservation.release();
      }
      reservation = null;
      isBulk = false;
    }
  }
}
