package mailsift.sort;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.UidRange;
import mailsift.model.AccountModel;
import mailsift.sort.move.DestinationCopyMatcher;
import mailsift.sort.move.MoveRecorder;
import mailsift.state.AddedCopy;
import mailsift.state.MessageState;
import mailsift.state.MessageStateRules;
import mailsift.state.MoveEligibility;
import mailsift.state.ServerClock;
import mailsift.state.SyncStateRepository;

/**
 * Updates the sync state from the server in one transaction. All folders are scanned before any
 * state transition, so a user move has the same effect by MOVE, COPY with {@code \Deleted}, or
 * APPEND.
 */
final class Synchronizer {
  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final MoveRecorder moveRecorder;
  private final DestinationCopyMatcher destinationMatcher;
  private final ChangeDetector changeDetector;
  private final SortedFolderTracker folderTracker;
  private final ArrivalClassifier arrivalClassifier;
  private final BulkMoveGuard bulkMoveGuard;

  Synchronizer(SortContext context, AccountModel model, MoveRecorder moveRecorder) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
    this.moveRecorder = moveRecorder;
    this.destinationMatcher =
        new DestinationCopyMatcher(context.mailStore(), syncState, moveRecorder);
    this.changeDetector = new ChangeDetector(context, model::countHamExamples);
    this.folderTracker = new SortedFolderTracker(context, model);
    this.arrivalClassifier = new ArrivalClassifier(context);
    this.bulkMoveGuard = new BulkMoveGuard(syncState, model);
  }

  void run() {
    try {
      scanAndSave();
    } finally {
      moveRecorder.saveSentMoves();
    }
  }

  private void scanAndSave() {
    ChangeDetector.ScanResult scanResult = changeDetector.scanFolders(folderTracker.listFolders());
    folderTracker.markMovesToNewFolders(scanResult.changes());
    List<Runnable> notifications = new ArrayList<>();
    syncState.runInTransaction(() -> applyScanResult(scanResult, notifications));
    changeDetector.confirmScanSaved();
    notifications.forEach(Runnable::run);
  }

  private void applyScanResult(ChangeDetector.ScanResult scanResult, List<Runnable> notifications) {
    Instant now = context.clock().instant();
    Map<Long, List<AddedCopy>> addedByFingerprint = new LinkedHashMap<>();
    ServerClock serverClock = syncState.getServerClock();
    arrivalClassifier.markDeliveriesToNewFolders(scanResult, serverClock);
    arrivalClassifier.markMovedCopies(scanResult.changes(), serverClock, now);
    SyncHealthRecorder healthRecorder =
        new SyncHealthRecorder(syncState, context.listener(), notifications);
    // This purges, so it is first: the messages of a rescanned folder temporarily have no copies.
    healthRecorder.recordServerClock(
        serverClock, arrivalClassifier.updateServerClock(scanResult.changes(), serverClock, now));
    healthRecorder.recordFolderFaults(scanResult);
    FolderTrainingRules trainingRules =
        new FolderTrainingRules(
            scanResult.excessCopies(), findFormerJunk(scanResult), model.countHamExamples());
    scanResult.removedFolders().forEach(syncState::delete);
    for (FolderChanges changes : scanResult.changes()) {
      syncState.save(changes.folderState);
      changes.removedCopies.forEach(syncState::delete);
      changes.copiesToSave.forEach(syncState::save);
      changes.sentMessages.forEach(model.getSenderRules()::recordSentMessage);
      changes.digestEndTimes.forEach(
          (fingerprint, endTime) -> recordDigest(fingerprint, endTime, now));
      for (AddedCopy added : changes.addedCopies) {
        addedByFingerprint
            .computeIfAbsent(added.copy().fingerprint(), _ -> new ArrayList<>())
            .add(added);
      }
    }
    moveRecorder.saveSentMoves();
    destinationMatcher.matchDestinationCopies(addedByFingerprint);
    UnsureFolder.markUserMoves(scanResult.changes(), addedByFingerprint);
    // Apply flag changes first, so that a user move in the same scan overrides them.
    scanResult
        .changes()
        .forEach(changes -> changes.flagChanges.forEach(change -> applyFlagChange(change, now)));
    List<MessageState> movedToJunk = new ArrayList<>();
    ExternalMoveRules externalMoveRules = new ExternalMoveRules(context, scanResult.changes());
    for (List<AddedCopy> addedCopies : addedByFingerprint.values()) {
      Optional<MessageCopy> watchedDelivery =
          findWatchedDelivery(addedCopies, scanResult.spamCheckedFolders());
      FolderTrainingRules.selectDecisiveCopy(addedCopies)
          .ifPresent(added -> {
            applyAddedCopy(added, trainingRules, externalMoveRules, now, movedToJunk);
            watchedDelivery.ifPresent(copy -> scheduleSpamCheck(copy, added.copy().folder()));
          });
    }
    externalMoveRules.completeObservedMoves();
    if (bulkMoveGuard.deferIfAccidental(movedToJunk, now)) {
      notifications.add(() -> context.listener().onBulkMoveDeferred(movedToJunk.size()));
    }
    moveRecorder
        .recordConfirmedMoves()
        .forEach(event -> notifications.add(() -> context.listener().onMove(event)));
  }

  /** Returns the copy in one of {@code folderNames}, if the message is a new, unread delivery. */
  private Optional<MessageCopy> findWatchedDelivery(
      List<AddedCopy> addedCopies, Set<String> folderNames) {
    return addedCopies.stream()
        .map(AddedCopy::copy)
        .filter(copy -> folderNames.contains(copy.folder().name()))
        .findFirst()
        .filter(copy -> addedCopies.stream().allMatch(MoveEligibility::isUnreadHamDelivery))
        .filter(copy -> syncState.findMessageState(copy.fingerprint()) == null);
  }

  /** The pending training of the message waits for the classification. */
  private void scheduleSpamCheck(MessageCopy watchedCopy, Folder decisiveFolder) {
    MessageState state = requireNonNull(syncState.findMessageState(watchedCopy.fingerprint()));
    if (state.origin() != MessageState.PlacementOrigin.DIGEST) {
      syncState.save(state.asDeliveredTo(requireNonNull(decisiveFolder.getLabel())));
      syncState.saveDeliveryFolder(state.fingerprint(), watchedCopy.folder().name());
    }
  }

  /** Returns the fingerprints of the messages in the removed junk folders. */
  private Set<Long> findFormerJunk(ChangeDetector.ScanResult scanResult) {
    return scanResult.removedFolders().stream()
        .filter(removed -> removed.folder().getRole() == FolderRole.JUNK)
        .flatMap(removed ->
            syncState.findCopiesInRange(removed.folder(), UidRange.startingAt(0)).stream())
        .map(MessageCopy::fingerprint)
        .collect(toSet());
  }

  /**
   * Saves {@code endTime}, so that a crash directly after appending a digest causes no duplicate.
   */
  private void recordDigest(long fingerprint, Instant endTime, Instant now) {
    syncState.save(MessageState.ofDigest(fingerprint));
    if (!endTime.isAfter(now) && endTime.isAfter(syncState.getPlausibleDigestTime(now))) {
      syncState.saveLastDigestTime(endTime);
    }
  }

  private void applyFlagChange(FolderChanges.FlagChange change, Instant now) {
    MessageState state = syncState.findMessageState(change.copy().fingerprint());
    if (state != null && change.copy().getRole() != FolderRole.OTHER) {
      syncState.save(
          MessageStateRules.applyFlagChange(state, change.copy(), change.previousFlags(), now));
    }
  }

  private void applyAddedCopy(
      AddedCopy added,
      FolderTrainingRules trainingRules,
      ExternalMoveRules externalMoveRules,
      Instant now,
      List<MessageState> movedToJunk) {
    long fingerprint = added.copy().fingerprint();
    MessageState previousState = syncState.findMessageState(fingerprint);
    List<MessageCopy> copies =
        previousState == null ? List.of(added.copy()) : syncState.findCopies(fingerprint);
    MessageState state = trainingRules.applyAddedCopy(previousState, added, copies, now);
    if (previousState != null) {
      state = externalMoveRules.refineUserMove(previousState, state, added, copies);
    }
    syncState.save(state);
    if (BulkMoveGuard.isCandidate(state, added)) {
      movedToJunk.add(state);
    }
  }
}
