package mailsift.daemon;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import mailsift.account.Account;
import mailsift.account.AccountMetrics;
import mailsift.account.AccountSession;
import mailsift.account.AccountStatus;
import mailsift.account.DataDirectory;
import mailsift.account.MailStoreFactory;
import mailsift.account.SanitizedLog;
import mailsift.config.AccountSettings;
import mailsift.config.ServerSettings;
import mailsift.control.ControlServer;
import mailsift.util.DaemonThreads;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/**
 * Runs sync cycles on one account until it is stopped, and retries after failures. An instance can
 * be run only once.
 */
public final class AccountWorker {
  static final String ALREADY_RUNNING_REMEDY = "Stop it first, or set another data.dir.";
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration INTERRUPT_INTERVAL = Duration.ofMillis(200);

  private final AccountSettings settings;
  private final ServerSettings server;
  private final boolean dryRun;
  private final ProgressMonitor progress;
  private final MailStoreFactory mailStoreFactory;
  private final AlertNotifier alertNotifier;
  private final AccountMetrics metrics;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CountDownLatch terminated = new CountDownLatch(1);

  private volatile @Nullable Thread workerThread;
  private volatile boolean isStopping;

  /** The last logged state message, so that only changes are logged. Empty before the first. */
  private String lastStateMessage = "";

  public AccountWorker(AccountSettings settings, boolean dryRun, ProgressMonitor progress) {
    this(settings, dryRun, progress, MailStoreFactory.IMAP);
  }

  public AccountWorker(
      AccountSettings settings,
      boolean dryRun,
      ProgressMonitor progress,
      MailStoreFactory mailStoreFactory) {
    this(settings, dryRun, progress, mailStoreFactory, new AccountMetrics(settings.getName()));
  }

  AccountWorker(
      AccountSettings settings,
      boolean dryRun,
      ProgressMonitor progress,
      MailStoreFactory mailStoreFactory,
      AccountMetrics metrics) {
    this.metrics = metrics;
    this.settings = settings;
    this.server = settings.getServer();
    this.dryRun = dryRun;
    this.progress = progress;
    this.mailStoreFactory = mailStoreFactory;
    this.alertNotifier = new AlertNotifier(settings, InstantSource.system());
  }

  /** Runs one sync cycle, without retries. */
  public void runOnce() {
    runInterruptibly(() -> lockAndServeAccount(this::runSingleCycle));
  }

  private void runSingleCycle(Account account, AccountSession session) {
    account
        .getMemory()
        .runAsJob(() -> {
          session.runCycle();
          account.recordSuccess().ifPresent(SanitizedLog::warn);
        });
    alertNotifier.onSuccess();
  }

  /**
   * Runs until stopped. Throws if the account cannot be opened, or if the first sync cycle fails
   * with a configuration error.
   */
  public void run() {
    runWithRetries(() -> true);
  }

  /** Like {@link #run}, but retries after those failures too unless {@code isFailureFatal}. */
  void runWithRetries(BooleanSupplier isFailureFatal) {
    runInterruptibly(() -> {
      Backoff backoff = new Backoff();
      metrics.recordWorkerStart();
      while (!isStopping) {
        try {
          lockAndServeAccount((account, session) -> runSyncLoop(account, session, isFailureFatal));
        } catch (RuntimeException failure) {
          started.complete(false);
          if (isFailureFatal.getAsBoolean() && !(failure.getCause() instanceof Error)) {
            throw failure;
          } else if (!isStopping) {
            reportRetry(failure);
            // The lock is released during the delay, so restore and relearn can acquire it.
            backoff.sleepAfterFailure(failure, () -> isStopping);
          }
        }
      }
    });
  }

  /** Returns whether the first attempt to open the account and its control socket succeeded. */
  CompletableFuture<Boolean> getStartFuture() {
    return started;
  }

  void awaitTermination() {
    try {
      terminated.await();
    } catch (InterruptedException e) {
      throw MailsiftException.ofShutdown(e);
    }
  }

  /** Stops {@code workers} concurrently. */
  static void stopAll(Collection<AccountWorker> workers) {
    workers.stream()
        .map(worker ->
            CompletableFuture.runAsync(worker::stop, task -> DaemonThreads.start("stop", task)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /**
   * Stops the worker from another thread. Exiting is safe at any instant, so this waits for at most
   * {@link #STOP_TIMEOUT}.
   */
  public void stop() {
    isStopping = true;
    try {
      interruptUntilTerminated();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void interruptUntilTerminated() throws InterruptedException {
    // Interrupt repeatedly, because H2 discards an interrupt that occurs during its file I/O.
    for (long i = 0;
        i < STOP_TIMEOUT.dividedBy(INTERRUPT_INTERVAL) && terminated.getCount() > 0;
        i++) {
      Optional.ofNullable(workerThread).ifPresent(Thread::interrupt);
      boolean _ = terminated.await(INTERRUPT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** Runs {@code action} on this thread, and suppresses the exception that {@link #stop} causes. */
  private void runInterruptibly(Runnable action) {
    workerThread = Thread.currentThread();
    try {
      action.run();
    } catch (MailsiftException e) {
      if (!isStopping) {
        throw e;
      }
    } finally {
      if (isStopping) {
        SanitizedLog.info("Stopped");
      }
      workerThread = null;
      terminated.countDown();
    }
  }

  private void lockAndServeAccount(BiConsumer<Account, AccountSession> action) {
    try (DataDirectory.DirectoryLock lock =
        DataDirectory.acquireLock(settings, ALREADY_RUNNING_REMEDY)) {
      serveLockedAccount(lock, action);
    }
  }

  private void serveLockedAccount(
      DataDirectory.DirectoryLock lock, BiConsumer<Account, AccountSession> action) {
    try (Account account =
        Account.openWithSession(settings, mailStoreFactory, dryRun, progress, metrics)) {
      try (ControlServer _ = new ControlServer(settings, account)) {
        lock.stopHeartbeat();
        started.complete(true);
        action.accept(account, account.getSession());
      }
    } catch (RuntimeException | Error cause) {
      // An error, such as a stack overflow, is retried even where other failures are fatal.
      RuntimeException failure =
          cause instanceof RuntimeException exception
              ? exception
              : new IllegalStateException(cause);
      if (!isStopping) {
        alertNotifier.onFailure(failure);
      }
      throw failure;
    }
  }

  /**
   * Throws if the database was removed, or if the first sync cycle has a configuration error and
   * {@code isFailureFatal}.
   */
  private void runSyncLoop(
      Account account, AccountSession session, BooleanSupplier isFailureFatal) {
    Backoff backoff = new Backoff();
    try (IdleNotifier idleNotifier = new IdleNotifier(server)) {
      while (!isStopping) {
        long credentialsVersion = server.credentials().getVersion();
        try {
          metrics.recordCycleStart();
          account
              .getMemory()
              .runAsJob(() -> {
                session.runCycle();
                handleCycleSuccess(account);
              });
          alertNotifier.onSuccess();
          backoff.reset();
          idleNotifier.awaitChange(addJitter(settings.getPollInterval()));
        } catch (RuntimeException failure) {
          if (MailsiftException.Kind.DATABASE_REMOVED.matches(failure)
              || (lastStateMessage.isEmpty()
                  && MailsiftException.Kind.CONFIGURATION.matches(failure)
                  && isFailureFatal.getAsBoolean())) {
            throw failure;
          } else if (!isStopping) {
            handleCycleFailure(account, failure);
            backoff.sleepAfterFailure(
                failure,
                () -> isStopping || server.credentials().getVersion() != credentialsVersion);
          }
        }
      }
    } catch (InterruptedException _) {
      // Only stop() interrupts this thread.
    }
  }

  /** Up to a tenth either way, so that accounts that started together do not poll together. */
  private static Duration addJitter(Duration interval) {
    return interval.multipliedBy(ThreadLocalRandom.current().nextInt(90, 111)).dividedBy(100);
  }

  private void handleCycleSuccess(Account account) {
    String runningMessage =
        "Sorting the mail of %s on %s%s"
            .formatted(server.user(), server.host(), dryRun ? ", as a dry run" : "");
    metrics.updateTotals(account);
    Optional<String> trainingAdvice = account.recordSuccess();
    metrics.recordSuccess(
        trainingAdvice.isPresent() ? AccountStatus.State.WAITING : AccountStatus.State.OK);
    logIfChanged(trainingAdvice.orElse(runningMessage), SanitizedLog::info);
  }

  private void handleCycleFailure(Account account, RuntimeException failure) {
    account.recordFailure(MailsiftException.describe(failure));
    reportRetry(failure);
    alertNotifier.onFailure(failure);
  }

  private void reportRetry(RuntimeException failure) {
    metrics.recordFailure();
    logIfChanged(MailsiftException.describe(failure) + " mailsift will retry.", SanitizedLog::warn);
  }

  private void logIfChanged(String message, Consumer<String> logger) {
    if (!message.equals(lastStateMessage)) {
      logger.accept(message);
      lastStateMessage = message;
    }
  }
}
