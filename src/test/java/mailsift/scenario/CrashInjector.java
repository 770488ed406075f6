package mailsift.scenario;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import mailsift.config.AccountSettings;
import mailsift.imap.ImapMailStore;
import mailsift.model.AccountModel;
import mailsift.model.ExampleRepository;
import mailsift.persistence.AccountDatabase;
import mailsift.state.PendingMoveRepository;
import mailsift.state.SyncStateRepository;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.ProxyConnection;
import mailsift.util.MailsiftException;
import mailsift.util.TransactionRunner;

/**
 * Runs one sync cycle and simulates a crash at a given crash point. There is a crash point before
 * and after each IMAP command and each commit that writes. After the crash, no call reaches the
 * server or the database.
 */
final class CrashInjector {
  private static final class SimulatedCrash extends Error {}

  /** The operation before or after which a crash is injected. */
  enum CrashSite {
    IMAP_COMMAND,
    COMMIT
  }

  private static final Method TRANSACTION_METHOD =
      DynamicProxies.resolveMethod(
          TransactionRunner.class, runner -> runner.callInTransaction(() -> true));

  private final Set<CrashSite> countedSites;
  private int remainingPointCount;
  private volatile CrashSite crashSite;
  private boolean inTransaction;
  private boolean transactionHasWrites;

  private CrashInjector(int crashPoint, Set<CrashSite> countedSites) {
    this.countedSites = countedSites;
    remainingPointCount = crashPoint;
  }

  /**
   * Runs one sync cycle and returns the site of the crash, or empty if the cycle ended before the
   * zero-based {@code crashPoint}.
   */
  static Optional<CrashSite> crashAt(
      int crashPoint, AccountSettings settings, FaultInjectingProxy proxy) {
    return crashAt(crashPoint, EnumSet.allOf(CrashSite.class), settings, proxy);
  }

  /** Counts only the crash points at {@code countedSites}. */
  static Optional<CrashSite> crashAt(
      int crashPoint,
      Set<CrashSite> countedSites,
      AccountSettings settings,
      FaultInjectingProxy proxy) {
    CrashInjector injector = new CrashInjector(crashPoint, countedSites);
    proxy.injectBefore("", injector::disconnectAtCrashPoint);
    proxy.injectAfter("", injector::disconnectAtCrashPoint);
    try {
      injector.runSyncCycle(settings);
    } catch (SimulatedCrash | MailsiftException e) {
      if (!injector.hasCrashed()) {
        throw e;
      }
    } finally {
      proxy.clearFaults();
    }
    return Optional.ofNullable(injector.crashSite);
  }

  private void runSyncCycle(AccountSettings settings) {
    try (AccountDatabase database = new AccountDatabase(settings.getDataDirectory(), "default");
        ImapMailStore mailStore =
            new ImapMailStore(settings.getServer(), settings.getFolderNames(), true)) {
      AccountModel model =
          new AccountModel(
              settings.getModelConfig(),
              interceptCalls(ExampleRepository.class, database.getExamples()),
              database.getContacts());
      OpenAccount.createSorter(
              mailStore,
              interceptCalls(SyncStateRepository.class, database.getSyncState()),
              model,
              settings,
              Duration.ZERO)
          .runCycle();
    }
  }

  /** Counts one crash point at {@code site}, and returns whether the crash has occurred. */
  private synchronized boolean advanceCrashPoint(CrashSite site) {
    if (countedSites.contains(site) && remainingPointCount-- == 0) {
      crashSite = site;
    }
    return hasCrashed();
  }

  private boolean hasCrashed() {
    return crashSite != null;
  }

  private void disconnectAtCrashPoint(ProxyConnection connection) {
    if (advanceCrashPoint(CrashSite.IMAP_COMMAND)) {
      connection.disconnect();
    }
  }

  /** Wraps {@code delegate} to add crash points to its transactions and to fail after the crash. */
  private <T> T interceptCalls(Class<T> type, T delegate) {
    return DynamicProxies.createProxy(
        type,
        (self, method, arguments) -> {
          if (hasCrashed()) {
            throw new SimulatedCrash();
          } else if (method.isDefault()) {
            return InvocationHandler.invokeDefault(self, method, arguments);
          } else if (method.equals(TRANSACTION_METHOD) && !inTransaction) {
            return runTransaction((TransactionRunner) delegate, (Supplier<?>) arguments[0]);
          } else if (method.getReturnType() == PendingMoveRepository.class) {
            return interceptCalls(
                PendingMoveRepository.class, ((SyncStateRepository) delegate).getPendingMoves());
          }
          transactionHasWrites |= method.getReturnType() == void.class;
          try {
            return method.invoke(delegate, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private Object runTransaction(TransactionRunner delegate, Supplier<?> work) {
    inTransaction = true;
    transactionHasWrites = false;
    Object result =
        delegate.callInTransaction(() -> {
          Object value = work.get();
          throwAtCrashPoint();
          return value;
        });
    inTransaction = false;
    throwAtCrashPoint();
    return result;
  }

  private void throwAtCrashPoint() {
    if (transactionHasWrites && advanceCrashPoint(CrashSite.COMMIT)) {
      throw new SimulatedCrash();
    }
  }
}
