package mailsift.sort.move;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MessageFlags;
import mailsift.model.OverrideReason;
import mailsift.sort.move.MoveReconciler.Removal;
import mailsift.sort.move.MoveReconciler.SimpleStep;
import mailsift.state.HistoryEvent;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;
import mailsift.util.MailsiftException;

/** Executes pending moves, one {@link MoveReconciler.Step} at a time. */
public final class MoveExecutor {
  private record MoveKey(
      Folder sourceFolder, MessageFlags ignoredFlags, String destinationFolder) {}

  private record RemovalKey(
      Folder redundantFolder, MessageFlags ignoredFlags, Folder retainedFolder) {}

  private record FlagUpdateKey(Folder folder, boolean seen) {}

  private final MailStore mailStore;
  private final SyncStateRepository syncState;
  private final MoveRecorder recorder;
  private final Function<Label, Optional<String>> destinationFinder;
  private final Consumer<HistoryEvent> moveListener;
  private List<Removal> previousRemovals = List.of();

  /**
   * @param destinationFinder returns the folder for a location, if it has one
   * @param moveListener receives each completed move after it is committed
   */
  public MoveExecutor(
      MailStore mailStore,
      SyncStateRepository syncState,
      MoveRecorder recorder,
      Function<Label, Optional<String>> destinationFinder,
      Consumer<HistoryEvent> moveListener) {
    this.mailStore = mailStore;
    this.syncState = syncState;
    this.recorder = recorder;
    this.destinationFinder = destinationFinder;
    this.moveListener = moveListener;
  }

  /**
   * Executes the next step of every pending move. Returns whether a step modified the mail store,
   * or tried to for the first time.
   */
  public boolean executeNextSteps() {
    List<PendingMove> movesToSend = new ArrayList<>();
    List<PendingMove> completedMoves = new ArrayList<>();
    List<Removal> removals = new ArrayList<>();
    syncState.runInTransaction(() ->
        MoveReconciler.chooseNextSteps(syncState)
            .forEach((pendingMove, step) -> {
              switch (step) {
                case Removal removal -> removals.add(removal);
                case SimpleStep.SEND -> resolveDestination(pendingMove).ifPresent(movesToSend::add);
                case SimpleStep.COMPLETE -> completedMoves.add(pendingMove);
                case SimpleStep.CANCEL ->
                    recorder.recordCanceledMove(pendingMove, OverrideReason.USER_ACTION);
                case SimpleStep.WAIT -> {}
              }
            }));
    List<Runnable> steps = new ArrayList<>();
    if (!completedMoves.isEmpty()) {
      steps.add(() -> completeMoves(completedMoves));
    }
    removals.stream()
        .collect(
            groupingBy(removal ->
                new RemovalKey(
                    removal.redundantCopy().folder(),
                    removal.pendingMove().sourceCopy().flags(),
                    removal.retainedCopy().folder())))
        .forEach(
            (key, groupedRemovals) -> steps.add(() -> removeRedundantCopies(key, groupedRemovals)));
    movesToSend.stream()
        .collect(
            groupingBy(pendingMove ->
                new MoveKey(
                    pendingMove.getSourceFolder(),
                    pendingMove.sourceCopy().flags(),
                    pendingMove.getDestinationFolder())))
        .forEach((key, pendingMoves) -> steps.add(() -> sendMoves(key, pendingMoves)));
    // A removal that the server ignores is retried in the next sync cycle, so that this one ends.
    boolean isStalled =
        movesToSend.isEmpty() && completedMoves.isEmpty() && removals.equals(previousRemovals);
    previousRemovals = List.of();
    try {
      runAllSteps(steps);
    } catch (MailsiftException exception) {
      recorder.saveSentMoves();
      throw exception;
    }
    previousRemovals = isStalled ? List.of() : removals;
    return !steps.isEmpty() && !isStalled;
  }

  /**
   * Resolves the destination folder again, because the settings may have changed after a rejection.
   * Cancels {@code pendingMove} and returns empty if its label has no folder.
   */
  private Optional<PendingMove> resolveDestination(PendingMove pendingMove) {
    Optional<PendingMove> resolvedMove =
        (pendingMove.isToInbox()
                ? Optional.of(pendingMove.getDestinationFolder())
                : destinationFinder.apply(pendingMove.event().label()))
            .map(pendingMove.withState(PendingMove.State.PLANNED)::withDestinationFolder);
    if (resolvedMove.isEmpty()) {
      recorder.recordCanceledMove(pendingMove, OverrideReason.FOLDER_MISSING);
    } else if (!resolvedMove.get().equals(pendingMove)) {
      syncState.getPendingMoves().save(resolvedMove.get());
    }
    return resolvedMove;
  }

  /**
   * Runs all {@code steps} and rethrows the first failure, so that one failing folder does not
   * block the others. An authentication failure is rethrown immediately.
   */
  private static void runAllSteps(List<Runnable> steps) {
    MailsiftException firstFailure = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (MailsiftException exception) {
        if (exception.getKind() == MailsiftException.Kind.AUTHENTICATION) {
          throw exception;
        }
        firstFailure = firstFailure == null ? exception : firstFailure;
      }
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  private void sendMoves(MoveKey key, List<PendingMove> pendingMoves) {
    List<Long> uids = pendingMoves.stream().map(PendingMove::getSourceUid).toList();
    Set<Long> sentUids;
    try {
      sentUids =
          mailStore.moveMessages(
              key.sourceFolder(), uids, key.ignoredFlags(), key.destinationFolder());
    } catch (MailsiftException exception) {
      if (exception.getKind() == MailsiftException.Kind.REJECTED) {
        syncState.runInTransaction(() ->
            pendingMoves.forEach(pendingMove ->
                syncState
                    .getPendingMoves()
                    .save(pendingMove.withState(PendingMove.State.REJECTED))));
      }
      throw exception;
    }
    boolean wasCopied = mailStore.movesByCopy();
    syncState.runInTransaction(() -> {
      for (PendingMove pendingMove : pendingMoves) {
        if (!sentUids.contains(pendingMove.getSourceUid())) {
          recorder.recordCanceledMove(pendingMove, OverrideReason.USER_ACTION);
        } else if (wasCopied) {
          recorder.recordSentMove(pendingMove);
        } else {
          recorder.deferSentMove(pendingMove);
        }
      }
    });
  }

  /**
   * The only code that deletes messages. A sync scans folders sequentially and can see a moved
   * message in two of them, so each retained copy is verified again first.
   */
  private void removeRedundantCopies(RemovalKey key, List<Removal> removals) {
    long minUid =
        removals.stream().mapToLong(removal -> removal.retainedCopy().uid()).min().orElseThrow();
    Map<Long, MessageFlags> retainedFlagsByUid =
        mailStore.fetchFlagsFrom(key.retainedFolder(), minUid);
    List<Removal> verifiedRemovals =
        removals.stream()
            .filter(removal ->
                !retainedFlagsByUid
                    .getOrDefault(removal.retainedCopy().uid(), MessageFlags.DELETED)
                    .isDeleted())
            .toList();
    Set<Long> removedUids =
        mailStore.removeMessages(
            key.redundantFolder(),
            verifiedRemovals.stream().map(removal -> removal.redundantCopy().uid()).toList(),
            key.ignoredFlags());
    List<Removal> completedRemovals =
        verifiedRemovals.stream()
            .filter(removal -> removedUids.contains(removal.redundantCopy().uid()))
            .toList();
    syncState.runInTransaction(() ->
        completedRemovals.stream()
            .filter(removal -> !removal.completesMove())
            .forEach(removal ->
                recorder.recordCanceledMove(removal.pendingMove(), OverrideReason.USER_ACTION)));
    completeMoves(
        completedRemovals.stream()
            .filter(Removal::completesMove)
            .map(Removal::pendingMove)
            .toList());
  }

  /**
   * Updates {@code \Seen} and records {@code completedMoves}. The flag changes last, because during
   * a move a new flag on either copy is interpreted as a user action.
   */
  private void completeMoves(List<PendingMove> completedMoves) {
    Map<FlagUpdateKey, List<Long>> uidsByFlagUpdate = new HashMap<>();
    for (PendingMove pendingMove : completedMoves) {
      if (pendingMove.event().markedRead()) {
        syncState.findCopies(pendingMove.getFingerprint()).stream()
            .filter(pendingMove::isDestinationCopy)
            .forEach(destinationCopy ->
                uidsByFlagUpdate
                    .computeIfAbsent(
                        new FlagUpdateKey(destinationCopy.folder(), !pendingMove.isUndo()),
                        _ -> new ArrayList<>())
                    .add(destinationCopy.uid()));
      }
    }
    uidsByFlagUpdate.forEach((key, uids) -> mailStore.setSeenFlag(key.folder(), uids, key.seen()));
    syncState
        .callInTransaction(() ->
            completedMoves.stream()
                .map(recorder::recordCompletedMove)
                .flatMap(Optional::stream)
                .toList())
        .forEach(moveListener);
  }
}
