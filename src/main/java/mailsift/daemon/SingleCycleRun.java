package mailsift.daemon;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import mailsift.account.HeapTrimmer;
import mailsift.account.SanitizedLog;
import mailsift.config.ConfiguredAccount;
import mailsift.util.DaemonThreads;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;

/** Runs one sync cycle on each account concurrently, for {@code run --once}. */
public final class SingleCycleRun {
  private final List<ConfiguredAccount> accounts;
  private final Map<String, AccountWorker> workersByName = new LinkedHashMap<>();

  /** Throws if no account has valid settings. */
  public SingleCycleRun(
      List<ConfiguredAccount> accounts, boolean dryRun, ProgressMonitor progress) {
    this.accounts = accounts;
    if (accounts.size() > 1) {
      Daemon.enableThreadNamesInLog();
    }
    for (ConfiguredAccount account : Daemon.selectRunnableAccounts(accounts)) {
      workersByName.put(
          account.getName(),
          new AccountWorker(
              account.getSettings(),
              dryRun,
              accounts.size() > 1 ? ProgressMonitor.NO_OP : progress));
    }
  }

  /** Waits for all accounts, and throws if any failed. */
  public void run() {
    HeapTrimmer.start();
    if (accounts.size() == 1) {
      workersByName.values().forEach(AccountWorker::runOnce);
      return;
    }
    Map<String, CompletableFuture<Boolean>> outcomesByName = new LinkedHashMap<>();
    for (ConfiguredAccount account : accounts) {
      outcomesByName.put(
          account.getName(),
          CompletableFuture.supplyAsync(
              () -> tryRunCycle(account), task -> DaemonThreads.start(account.getName(), task)));
    }
    outcomesByName.values().removeIf(CompletableFuture::join);
    if (!outcomesByName.isEmpty()) {
      throw new MailsiftException(
          "Failed on %s. See the log above for the cause."
              .formatted(String.join(", ", outcomesByName.keySet())));
    }
  }

  private boolean tryRunCycle(ConfiguredAccount account) {
    try {
      AccountWorker worker = workersByName.get(account.getName());
      if (worker == null) {
        throw account.findServerError().orElseThrow();
      }
      worker.runOnce();
      return true;
    } catch (RuntimeException e) {
      SanitizedLog.warn(MailsiftException.describe(e));
      return false;
    }
  }

  public void stop() {
    AccountWorker.stopAll(workersByName.values());
  }
}
