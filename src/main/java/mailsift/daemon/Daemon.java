package mailsift.daemon;

import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import mailsift.account.AccountMetrics;
import mailsift.account.DataDirectory;
import mailsift.account.HeapTrimmer;
import mailsift.account.MailStoreFactory;
import mailsift.account.SanitizedLog;
import mailsift.config.AccountsConfig;
import mailsift.config.ConfiguredAccount;
import mailsift.config.SecretFilePermissions;
import mailsift.config.SystemdCredentials;
import mailsift.control.ControlServer;
import mailsift.control.Reload;
import mailsift.util.DaemonThreads;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/**
 * Runs each account on its own thread, so that a failing or slow account blocks no other, and
 * starts and stops accounts when the configuration is reloaded.
 */
public final class Daemon {
  /** How long a reload waits for each account to serve commands or fail to start. */
  private static final Duration START_TIMEOUT = Duration.ofSeconds(30);

  private record RunningAccount(ConfiguredAccount account, AccountWorker worker) {}

  private final AccountsConfig initialConfig;
  private final @Nullable String accountSelector;
  private final boolean dryRun;
  private final ProgressMonitor progress;
  private final Map<String, RunningAccount> runningByName = new ConcurrentHashMap<>();

  /**
   * Includes those of removed accounts, which may still be stopping when the name is used again.
   */
  private final Map<String, AccountWorker> latestWorkersByName = new HashMap<>();

  private final MetricsEndpoint metricsEndpoint = new MetricsEndpoint();

  /** Completes with the failure that ends the daemon, or with empty when it is stopped. */
  private final CompletableFuture<Optional<RuntimeException>> termination =
      new CompletableFuture<>();

  private volatile @Nullable ControlServer controlServer;

  /** True while the only account is the one from the start, whose failure to start is fatal. */
  private volatile boolean hasOnlyInitialAccount;

  /** Runs the account that {@code accountSelector} names, or all accounts if it is null. */
  public Daemon(
      AccountsConfig config,
      @Nullable String accountSelector,
      boolean dryRun,
      ProgressMonitor progress) {
    // A reload can add accounts, so the log names even a single one.
    enableThreadNamesInLog();
    this.initialConfig = config;
    this.accountSelector = accountSelector;
    this.dryRun = dryRun;
    this.progress = progress;
  }

  /** Each worker thread has its account's name. Effective only before the first log call. */
  static void enableThreadNamesInLog() {
    System.setProperty("org.slf4j.simpleLogger.showThreadName", "true");
  }

  /**
   * Returns the valid {@code accounts}, and logs their exposed secrets. Throws if there is none, if
   * they exceed the {@link ProcessLimits}, or if a daemon runs one.
   */
  static List<ConfiguredAccount> selectRunnableAccounts(List<ConfiguredAccount> accounts) {
    List<ConfiguredAccount> validAccounts =
        AccountsConfig.selectValidAccounts(accounts, ConfiguredAccount::findServerError);
    ProcessLimits.requireProcessCapacity(validAccounts.size());
    validAccounts.forEach(account ->
        DataDirectory.requireNoDaemon(account.getSettings(), AccountWorker.ALREADY_RUNNING_REMEDY));
    logReadableSecrets(validAccounts);
    return validAccounts;
  }

  private static void logReadableSecrets(List<ConfiguredAccount> accounts) {
    SecretFilePermissions.findViolations(accounts).forEach(SanitizedLog::warn);
  }

  /** Blocks until {@link #stop} is called, or throws a failure that affects every account. */
  public void run() {
    try {
      startAccounts();
      Optional<RuntimeException> failure = termination.join();
      if (failure.isPresent()) {
        throw failure.get();
      }
    } finally {
      stop();
    }
  }

  private synchronized void startAccounts() {
    List<ConfiguredAccount> accounts = initialConfig.selectAccounts(accountSelector);
    List<ConfiguredAccount> validAccounts = selectRunnableAccounts(accounts);
    HangupSignal.setHandler(() -> reload(new Reload(List.of())));
    HeapTrimmer.start();
    hasOnlyInitialAccount = accounts.size() == 1;
    controlServer = ControlServer.startForDaemon(initialConfig.getDataDirectory(), this::reload);
    Reload.Result result = new Reload.Result(new ArrayList<>(), new ArrayList<>());
    applyMetricsAddress(initialConfig, result);
    for (ConfiguredAccount account : accounts) {
      account.findServerError().ifPresent(error -> rejectAccount(account, error, result));
    }
    result.errors().forEach(SanitizedLog::warn);
    validAccounts.forEach(this::startWorker);
  }

  /** Applies the configuration file. Accounts whose settings are unchanged or invalid continue. */
  private synchronized Reload.Result reload(Reload request) {
    Reload.Result result = new Reload.Result(new ArrayList<>(), new ArrayList<>());
    try {
      SystemdCredentials.storeSecrets(initialConfig, request.secrets())
          .forEach(path -> result.changes().add("Loaded " + path));
      applyConfig(initialConfig.readAgain(), result);
    } catch (MailsiftException e) {
      result.errors().add(MailsiftException.describe(e) + " The old settings stay in effect.");
    }
    result.changes().forEach(SanitizedLog::info);
    result.errors().forEach(SanitizedLog::warn);
    if (result.changes().isEmpty() && result.errors().isEmpty()) {
      SanitizedLog.info("Reloaded the settings, which are unchanged");
    }
    return result;
  }

  private void applyConfig(AccountsConfig config, Reload.Result result) {
    Path dataDirectory = initialConfig.getDataDirectory();
    if (!config.getDataDirectory().equals(dataDirectory)) {
      throw MailsiftException.ofConfiguration(
          "data.dir changed from %s to %s, which needs a restart."
              .formatted(dataDirectory, config.getDataDirectory()));
    }
    List<ConfiguredAccount> accounts = config.selectAccounts(accountSelector);
    // An emptied file has no valid account, and must not stop the running ones.
    List<ConfiguredAccount> validAccounts =
        AccountsConfig.selectValidAccounts(accounts, ConfiguredAccount::findServerError);
    ProcessLimits.requireProcessCapacity(validAccounts.size());
    logReadableSecrets(validAccounts);
    applyMetricsAddress(config, result);
    List<ConfiguredAccount> accountsToStart = new ArrayList<>();
    Map<String, RunningAccount> accountsToStop = new LinkedHashMap<>(runningByName);
    for (ConfiguredAccount account : accounts) {
      if (needsStart(account, result)) {
        accountsToStart.add(account);
        boolean isRunning = runningByName.containsKey(account.getName());
        result.changes().add((isRunning ? "Restarted " : "Started ") + account.formatNameAndUser());
      } else {
        accountsToStop.remove(account.getName());
      }
    }
    Set<String> names = accounts.stream().map(ConfiguredAccount::getName).collect(toSet());
    hasOnlyInitialAccount &= accountsToStart.isEmpty();
    AccountWorker.stopAll(accountsToStop.values().stream().map(RunningAccount::worker).toList());
    accountsToStop.forEach((name, running) -> {
      if (!names.contains(name)) {
        runningByName.remove(name);
        result.changes().add("Stopped " + running.account().formatNameAndUser());
      }
    });
    metricsEndpoint.retainAccounts(names);
    accountsToStart.forEach(this::startWorker);
    CompletableFuture.allOf(
            runningByName.values().stream()
                .map(running -> running.worker().getStartFuture())
                .toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, START_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** Returns whether {@code account} is new or changed, and valid. Adds its error to the result. */
  private boolean needsStart(ConfiguredAccount account, Reload.Result result) {
    RunningAccount running = runningByName.get(account.getName());
    boolean isChanged = running == null || !running.account().hasSameValues(account);
    Optional<MailsiftException> error =
        isChanged ? account.findServerOrPasswordFileError() : account.findServerError();
    error.ifPresent(cause -> rejectAccount(account, cause, result));
    return isChanged && error.isEmpty();
  }

  private void rejectAccount(
      ConfiguredAccount account, MailsiftException error, Reload.Result result) {
    boolean isRunning = runningByName.containsKey(account.getName());
    if (!isRunning) {
      metricsEndpoint.getOrCreateMetrics(account.getName()).recordFailure();
    }
    result
        .errors()
        .add(
            "%s The account %s %s."
                .formatted(
                    MailsiftException.describe(error),
                    account.getName(),
                    isRunning ? "keeps its old settings" : "is not started"));
  }

  /** Sorting does not depend on the metrics, so a failure to serve them is only reported. */
  private void applyMetricsAddress(AccountsConfig config, Reload.Result result) {
    try {
      if (metricsEndpoint.setAddress(config.findMetricsAddress())) {
        result.changes().add("Applied metrics.listen");
      }
    } catch (MailsiftException e) {
      result.errors().add(MailsiftException.describe(e));
    }
  }

  private void startWorker(ConfiguredAccount account) {
    AccountMetrics metrics = metricsEndpoint.getOrCreateMetrics(account.getName());
    AccountWorker worker =
        new AccountWorker(
            account.getSettings(),
            dryRun,
            hasOnlyInitialAccount ? progress : ProgressMonitor.NO_OP,
            MailStoreFactory.IMAP,
            metrics);
    runningByName.put(account.getName(), new RunningAccount(account, worker));
    AccountWorker previous = latestWorkersByName.put(account.getName(), worker);
    DaemonThreads.start(
        account.getName(),
        () -> {
          try {
            if (previous != null) {
              // A failed attempt to lock a file would release this process's existing lock on it.
              previous.awaitTermination();
            }
            worker.runWithRetries(this::isFailureFatal);
          } catch (RuntimeException failure) {
            termination.complete(Optional.of(failure));
          }
        });
  }

  /** The socket file is gone if the data directory is, which a retry would silently recreate. */
  private boolean isFailureFatal() {
    ControlServer server = controlServer;
    return hasOnlyInitialAccount
        || termination.isDone()
        || (server != null && !server.hasSocketFile());
  }

  /** Does not wait for a reload in progress, because exiting is safe at any instant. */
  public void stop() {
    termination.complete(Optional.empty());
    Optional.ofNullable(controlServer).ifPresent(ControlServer::close);
    AccountWorker.stopAll(runningByName.values().stream().map(RunningAccount::worker).toList());
  }
}
