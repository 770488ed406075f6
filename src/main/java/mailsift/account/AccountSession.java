package mailsift.account;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import mailsift.config.AccountSettings;
import mailsift.config.ServerSettings;
import mailsift.digest.Digest;
import mailsift.digest.DigestFormatter;
import mailsift.mailstore.MailStoreConnection;
import mailsift.mime.DigestWriter;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.sort.SortContext;
import mailsift.sort.SortListener;
import mailsift.sort.SortOptions;
import mailsift.sort.Sorter;
import mailsift.state.SyncStateRepository;
import mailsift.util.AccountMemory;
import mailsift.util.MailsiftException;
import mailsift.util.Plurals;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/** An account's sorter and mail store connection. Sync cycles and commands are serialized. */
public final class AccountSession implements AutoCloseable {
  private final AccountSettings settings;
  private final SyncStateRepository syncState;
  private final boolean dryRun;
  private final MailStoreConnection mailStore;
  private final Sorter sorter;
  private final AccountMemory memory;

  /** Fair, so that a long sweep delays the next sync cycle by at most one batch. */
  private final Lock sorterLock = new ReentrantLock(true);

  private @Nullable Runnable onFirstAuthentication;
  private Instant nextDigestAttempt = Instant.EPOCH;

  AccountSession(
      AccountSettings settings,
      MailStoreFactory mailStoreFactory,
      SyncStateRepository syncState,
      AccountModel model,
      AccountMemory memory,
      boolean dryRun,
      SortListener listener,
      ProgressMonitor progress,
      Runnable onFirstAuthentication) {
    this.onFirstAuthentication = onFirstAuthentication;
    this.settings = settings;
    this.memory = memory;
    this.syncState = syncState;
    this.dryRun = dryRun;
    mailStore = mailStoreFactory.createConnection(settings, !dryRun);
    sorter =
        new Sorter(
            new SortContext(
                mailStore, syncState, MimeReader::read, InstantSource.system(), listener, progress),
            model,
            createSortOptions(settings, dryRun));
  }

  public static SortOptions createSortOptions(AccountSettings settings, boolean dryRun) {
    return new SortOptions(
        settings.getLearnAfter(),
        settings.shouldMarkJunkRead(),
        settings.shouldRescueJunk(),
        settings.shouldTrustServer(),
        settings.getFolderNames().unsure(),
        dryRun);
  }

  <T> T callWithSorter(Function<Sorter, T> action) {
    return memory.callAsJob(() -> callWithLockedSorter(action));
  }

  private <T> T callWithLockedSorter(Function<Sorter, T> action) {
    AccountMemory.releaseReservation();
    try {
      sorterLock.lockInterruptibly();
    } catch (InterruptedException e) {
      throw MailsiftException.ofShutdown(e);
    }
    try {
      ServerSettings server = settings.getServer();
      AccountMemory.reserveForServer(server.host() + ":" + server.port());
      if (onFirstAuthentication != null) {
        mailStore.authenticate();
        onFirstAuthentication.run();
        onFirstAuthentication = null;
      }
      return action.apply(sorter);
    } finally {
      sorterLock.unlock();
    }
  }

  void runWithSorter(Consumer<Sorter> action) {
    boolean _ =
        callWithSorter(sorter -> {
          action.accept(sorter);
          return true;
        });
  }

  /** Runs one sync cycle, and then appends the digest to INBOX if one is due. */
  public void runCycle() {
    runWithSorter(sorter -> {
      sorter.runCycle();
      settings
          .getDigestInterval()
          .filter(_ -> !dryRun && Instant.now().isAfter(nextDigestAttempt))
          .flatMap(interval -> Digest.findDue(syncState, Instant.now(), interval))
          .ifPresent(this::trySendDigest);
    });
  }

  /** Tolerates a rejected APPEND, because an account over its quota may still allow moves. */
  private void trySendDigest(Digest digest) {
    try {
      sendDigest(digest);
    } catch (MailsiftException e) {
      if (e.getKind() != MailsiftException.Kind.REJECTED) {
        throw e;
      }
      nextDigestAttempt = Instant.now().plus(Duration.ofHours(1));
      SanitizedLog.warn(MailsiftException.describe(e) + " The digest will be retried in 1 hour.");
    }
  }

  private void sendDigest(Digest digest) {
    if (digest.countMessages() > 0) {
      mailStore.appendToInbox(
          DigestWriter.serializeDigest(
              settings.getServer().user(),
              digest.endTime(),
              DigestFormatter.formatSubject(digest),
              DigestFormatter.formatBody(digest, settings)));
      SanitizedLog.info(
          "Appended a digest of "
              + Plurals.formatCount(digest.countMessages(), "message")
              + " to INBOX");
    }
    syncState.runInTransaction(() -> syncState.saveLastDigestTime(digest.endTime()));
    sorter.runCycle();
  }

  /**
   * Closes the connection unless a command is using it. Shutdown does not wait for that command,
   * which fails on the closed database.
   */
  @Override
  public void close() {
    if (sorterLock.tryLock()) {
      try {
        mailStore.close();
      } finally {
        sorterLock.unlock();
      }
    }
  }
}
