package mailsift.account;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mailsift.account.AccountStatus.Activity;
import mailsift.account.AccountStatus.DeferredBulkMove;
import mailsift.account.AccountStatus.ExampleCounts;
import mailsift.classifier.Label;
import mailsift.classifier.RecallEstimate;
import mailsift.mailstore.MissingFolder;
import mailsift.model.AccountModel;
import mailsift.model.MinimumTrainingSize;
import mailsift.persistence.AccountDatabase;
import mailsift.sort.BulkMoveGuard;
import mailsift.state.FolderSyncState;
import mailsift.state.SyncHealth;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/** The part of an {@link AccountStatus} that is read from the database, as of one commit. */
record StoredStatus(
    long commitCount,
    Instant loadTime,
    Optional<String> trainingAdvice,
    @Nullable Instant lastChangeTime,
    ExampleCounts exampleCounts,
    Activity totals,
    Activity lastWeek,
    @Nullable DeferredBulkMove deferredBulkMove,
    @Nullable RecallEstimate recallEstimate,
    List<MissingFolder> missingFolders,
    SyncHealth health) {

  /** Events leave {@link #lastWeek} without a commit. */
  private static final Duration MAX_AGE = Duration.ofHours(1);

  /** Call it in a transaction. */
  static StoredStatus load(
      AccountDatabase database,
      AccountModel model,
      Duration learnAfter,
      @Nullable StoredStatus previous) {
    SyncStateRepository syncState = database.getSyncState();
    Instant now = Instant.now();
    Map<Label, Long> countsByLabel = database.getExamples().countByLabel();
    List<Instant> deferralTimes = BulkMoveGuard.findDeferralTimes(syncState, now);
    return new StoredStatus(
        database.getCommitCount(),
        now,
        model.describeTrainingAdvice(),
        syncState.findFolderStates().stream()
            .map(FolderSyncState::lastChangeTime)
            .max(Instant::compareTo)
            .orElse(null),
        new ExampleCounts(
            MinimumTrainingSize.countHam(countsByLabel),
            countsByLabel.getOrDefault(Label.SPAM, 0L)),
        Activity.of(syncState.getHistory().countByKind()),
        Activity.of(syncState.getHistory().countByKindAfter(now.minus(Duration.ofDays(7)))),
        deferralTimes.isEmpty()
            ? null
            : new DeferredBulkMove(
                deferralTimes.size(), Collections.min(deferralTimes).plus(learnAfter)),
        // The estimate loads every example.
        previous != null && previous.commitCount == database.getCommitCount()
            ? previous.recallEstimate
            : model.estimateRecall().orElse(null),
        syncState.getFolderSettings().findMissingFolders(),
        SyncHealth.load(syncState));
  }

  boolean isCurrent(AccountDatabase database) {
    return commitCount == database.getCommitCount()
        && Duration.between(loadTime, Instant.now()).abs().compareTo(MAX_AGE) < 0;
  }
}
