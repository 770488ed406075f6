package mailsift.account;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import mailsift.account.AccountStatus.State;
import mailsift.config.AccountSettings;
import mailsift.config.ServerSettings;
import mailsift.model.AccountModel;
import mailsift.persistence.AccountDatabase;
import mailsift.sort.SortListener;
import mailsift.sort.Sorter;
import mailsift.state.ShortFingerprint;
import mailsift.state.SyncStateRepository;
import mailsift.util.AccountMemory;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/** An account's open database, model and session, and the outcome of its last sync cycle. */
public final class Account implements AutoCloseable {
  private record RuntimeState(
      State state,
      Instant since,
      @Nullable String detail,
      @Nullable Instant lastCycleTime,
      long cycleCount) {

    /**
     * Returns {@code since} if {@code nextState} is the current state, and otherwise the current
     * time.
     */
    Instant getSinceAfterTransition(State nextState) {
      return nextState == state ? since : Instant.now();
    }
  }

  private final AccountSettings settings;
  private final MailStoreFactory mailStoreFactory;
  private final AccountDatabase database;
  private final AccountModel model;
  private final AccountMemory memory;
  private boolean dryRun;
  private @Nullable AccountSession session;
  private volatile @Nullable StoredStatus storedStatus;
  private volatile RuntimeState runtimeState =
      new RuntimeState(State.STOPPED, Instant.EPOCH, null, null, 0);

  public Account(AccountSettings settings) {
    this(settings, MailStoreFactory.IMAP);
  }

  /** The caller must hold the account's {@link DataDirectory.DirectoryLock}. */
  public Account(AccountSettings settings, MailStoreFactory mailStoreFactory) {
    this(settings, mailStoreFactory, createMemory(settings));
  }

  private Account(
      AccountSettings settings, MailStoreFactory mailStoreFactory, AccountMemory memory) {
    this.memory = memory;
    this.mailStoreFactory = mailStoreFactory;
    this.settings = settings;
    database = new AccountDatabase(settings.getDataDirectory(), settings.getName());
    memory.setUnloader(database::unload);
    model =
        new AccountModel(settings.getModelConfig(), database.getExamples(), database.getContacts());
    if (settings.getFolderNames().hasSortPattern()) {
      // Commands that do not connect use the matches of the last sync cycle.
      try {
        model.setMatchedFolders(
            getSyncState().findSortedFolderStates().stream()
                .map(state -> requireNonNull(state.folder().getLabel()))
                .toList());
      } catch (RuntimeException e) {
        database.close();
        throw e;
      }
    }
  }

  /** Opens the account and calls {@link #startSession}, once the memory for that is available. */
  public static Account openWithSession(
      AccountSettings settings,
      MailStoreFactory mailStoreFactory,
      boolean isDryRun,
      ProgressMonitor progress,
      AccountMetrics metrics) {
    AccountMemory memory = createMemory(settings);
    try {
      return memory.callAsLocalJob(() -> {
        Account account = new Account(settings, mailStoreFactory, memory);
        try {
          account.startSession(isDryRun, progress, metrics);
          metrics.updateTotals(account);
          return account;
        } catch (RuntimeException | Error e) {
          account.close();
          throw e;
        }
      });
    } catch (RuntimeException | Error e) {
      memory.close();
      throw e;
    }
  }

  /** The file's size approximates that of the loaded model, and is known without opening it. */
  private static AccountMemory createMemory(AccountSettings settings) {
    return new AccountMemory(getDatabaseFile(settings).toFile()::length);
  }

  /** Starts a session whose sync cycles are logged. Throws if the database is corrupt. */
  public AccountSession startSession(boolean isDryRun, ProgressMonitor progress) {
    return startSession(isDryRun, progress, new AccountMetrics(settings.getName()));
  }

  private AccountSession startSession(
      boolean isDryRun, ProgressMonitor progress, AccountMetrics metrics) {
    database.verify();
    dryRun = isDryRun;
    session = createSession(dryRun, new LoggingSortListener(metrics), progress);
    runtimeState = new RuntimeState(State.STARTING, Instant.now(), null, null, 0);
    return session;
  }

  public AccountSession getSession() {
    return requireNonNull(session);
  }

  /**
   * Applies {@code action} to the sorter of the current session. Without a session, this creates
   * one that does not log, and that is a dry run unless {@code movesMail} is set.
   */
  public <T> T callWithSorter(boolean movesMail, Function<Sorter, T> action) {
    if (session == null) {
      if (movesMail) {
        database.verify();
      }
      session = createSession(!movesMail, SortListener.NO_OP, ProgressMonitor.NO_OP);
    }
    return session.callWithSorter(action);
  }

  private AccountSession createSession(
      boolean isDryRun, SortListener listener, ProgressMonitor progress) {
    ServerSettings server = settings.getServer();
    String mailStoreId = formatMailStoreId(server.user(), server.host());
    return new AccountSession(
        settings,
        mailStoreFactory,
        getSyncState(),
        model,
        memory,
        isDryRun,
        listener,
        progress,
        () -> database.bindToMailStore(mailStoreId));
  }

  /** Also true if the database exists and cannot be opened, since its user is then unknown. */
  public static boolean hasDatabaseOfOtherUser(AccountSettings settings, String user) {
    if (Files.notExists(getDatabaseFile(settings))) {
      return false;
    }
    try (DataDirectory.DirectoryLock _ = DataDirectory.acquireLock(settings, "");
        AccountDatabase database =
            new AccountDatabase(settings.getDataDirectory(), settings.getName())) {
      String mailStoreId = database.getMailStoreId();
      return !mailStoreId.isEmpty() && !mailStoreId.startsWith(formatMailStoreId(user, ""));
    } catch (MailsiftException _) {
      return true;
    }
  }

  /** The port is excluded, because a tunnel or a change of imap.security alters it. */
  private static String formatMailStoreId(String user, String host) {
    return (user + " " + host).toLowerCase(Locale.ROOT);
  }

  public static Path getDatabaseFile(AccountSettings settings) {
    return AccountDatabase.getFile(settings.getDataDirectory(), settings.getName());
  }

  public AccountMemory getMemory() {
    return memory;
  }

  public AccountModel getModel() {
    return model;
  }

  public SyncStateRepository getSyncState() {
    return database.getSyncState();
  }

  public long resolveFingerprint(ShortFingerprint id) {
    Long fingerprint = getSyncState().findFingerprint(id);
    if (fingerprint == null) {
      throw new MailsiftException(
          "No known message has the ID %s. \"%s --all\" lists the IDs."
              .formatted(id, settings.formatCommand("history")));
    }
    return fingerprint;
  }

  /**
   * Records a successful sync cycle and runs idle maintenance. Returns advice for the user if the
   * model has too few training examples to move mail.
   */
  public Optional<String> recordSuccess() {
    Optional<String> trainingAdvice = model.describeTrainingAdvice();
    database.runIdleMaintenance();
    if (!memory.isCached()) {
      // The database is about to be closed, and status would have to reopen it.
      StoredStatus _ = getStoredStatus();
    }
    State state = trainingAdvice.isPresent() ? State.WAITING : State.OK;
    RuntimeState previous = runtimeState;
    runtimeState =
        new RuntimeState(
            state,
            previous.getSinceAfterTransition(state),
            null,
            Instant.now(),
            previous.cycleCount() + 1);
    return trainingAdvice;
  }

  public void recordFailure(String errorMessage) {
    RuntimeState previous = runtimeState;
    runtimeState =
        new RuntimeState(
            State.FAILING,
            previous.getSinceAfterTransition(State.FAILING),
            errorMessage,
            previous.lastCycleTime(),
            previous.cycleCount());
  }

  /** Verifies the database and returns a summary, or throws an exception with the remedy. */
  public String verifyDatabase() {
    return database.callInTransaction(() -> {
      database.verify();
      if (!database.countsMatchExamples(model.getStoredClassifier())) {
        throw new MailsiftException(
            "The token counts differ from the sum of the training examples. Run \"%s\" to rebuild them, or \"%s FILE\" to restore a backup."
                .formatted(settings.formatCommand("relearn"), settings.formatCommand("restore")));
      }
      return "The token counts equal the sum of the training examples (%s)."
          .formatted(database.getExamples().findRetained().size());
    });
  }

  /** Unlike {@link #getStatus}, never loads the examples, so it can follow every sync cycle. */
  AccountStatus.Activity countTotals() {
    StoredStatus cached = storedStatus;
    return cached != null && cached.isCurrent(database)
        ? cached.totals()
        : AccountStatus.Activity.of(getSyncState().getHistory().countByKind());
  }

  public AccountStatus getStatus() {
    RuntimeState current = runtimeState;
    StoredStatus stored = getStoredStatus();
    boolean isRunning = current.state() == State.OK || current.state() == State.WAITING;
    boolean isStopped = current.state() == State.STOPPED;
    Optional<String> trainingAdvice = stored.trainingAdvice().filter(_ -> isRunning || isStopped);
    return new AccountStatus(
        settings.getName(),
        settings.findUser().orElse(null),
        !isRunning ? current.state() : trainingAdvice.isPresent() ? State.WAITING : State.OK,
        trainingAdvice.orElse(current.detail()),
        isStopped ? null : current.since(),
        dryRun,
        current.lastCycleTime(),
        current.cycleCount(),
        stored.lastChangeTime(),
        stored.exampleCounts(),
        stored.totals().moveCount(),
        stored.totals().correctionCount(),
        stored.lastWeek(),
        stored.deferredBulkMove(),
        stored.recallEstimate(),
        model.getSortedFolders().stream().sorted().toList(),
        stored.missingFolders(),
        stored.health());
  }

  private StoredStatus getStoredStatus() {
    return database.callInTransaction(() -> {
      StoredStatus status = storedStatus;
      if (status == null || !status.isCurrent(database)) {
        status = StoredStatus.load(database, model, settings.getLearnAfter(), status);
        storedStatus = status;
      }
      return status;
    });
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
    memory.close();
    database.close();
  }
}
