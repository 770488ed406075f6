package mailsift.sort.move;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.LabelSource;
import mailsift.model.OverrideReason;
import mailsift.sort.move.MoveReconciler.SimpleStep;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.MessageStateRules;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;

/** Saves the outcome of a pending move in the sync state, the history and the model. */
public final class MoveRecorder {
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final InstantSource clock;
  private final Set<MessageCopy> unsavedSentCopies = new HashSet<>();

  public MoveRecorder(SyncStateRepository syncState, AccountModel model, InstantSource clock) {
    this.syncState = syncState;
    this.model = model;
    this.clock = clock;
  }

  /**
   * Leaves the state {@code SENT} to {@link #saveSentMoves}. Only for MOVE, which unlike COPY has
   * no effect if a crash causes it to be sent again.
   */
  void deferSentMove(PendingMove pendingMove) {
    unsavedSentCopies.add(pendingMove.sourceCopy());
  }

  /** Saves the deferred states. Call it in the transaction of the next scan, or after a failure. */
  public void saveSentMoves() {
    if (!unsavedSentCopies.isEmpty()) {
      syncState.runInTransaction(() ->
          syncState.getPendingMoves().findAll().stream()
              .filter(pendingMove -> unsavedSentCopies.contains(pendingMove.sourceCopy()))
              .forEach(this::recordSentMove));
      unsavedSentCopies.clear();
    }
  }

  void recordSentMove(PendingMove pendingMove) {
    syncState.getPendingMoves().save(pendingMove.withState(PendingMove.State.SENT));
  }

  /**
   * Completes the moves that need no further IMAP command, and returns their events. Call it in the
   * transaction of a scan, so that they share its commit.
   */
  public List<HistoryEvent> recordConfirmedMoves() {
    List<HistoryEvent> events = new ArrayList<>();
    MoveReconciler.chooseNextSteps(syncState)
        .forEach((pendingMove, step) -> {
          if (step == SimpleStep.COMPLETE && !pendingMove.event().markedRead()) {
            recordCompletedMove(pendingMove).ifPresent(events::add);
          }
        });
    return events;
  }

  /** Returns the history event, or empty for the removal of a duplicate. */
  Optional<HistoryEvent> recordCompletedMove(PendingMove pendingMove) {
    syncState.getPendingMoves().delete(pendingMove);
    if (pendingMove.isDuplicateRemoval()) {
      return Optional.empty();
    }
    HistoryEvent event =
        pendingMove.event().withTimeAndFolder(clock.instant(), pendingMove.getDestinationFolder());
    saveStateAfterMove(pendingMove);
    if (pendingMove.isUndo()) {
      model
          .getTrainer()
          .untrain(pendingMove.getFingerprint(), LabelSource.UNCORRECTED_MOVE::equals);
    }
    syncState.getHistory().addEvent(event);
    return Optional.of(event);
  }

  void recordCanceledMove(PendingMove pendingMove, OverrideReason reason) {
    syncState.getPendingMoves().delete(pendingMove);
    if (!pendingMove.isToInbox() && !pendingMove.isDuplicateRemoval()) {
      syncState
          .getHistory()
          .addEvent(pendingMove.event().asNotMoved(pendingMove.getSourceFolder().name(), reason));
    }
  }

  void saveStateAfterMove(PendingMove pendingMove) {
    MessageState state = syncState.findMessageState(pendingMove.getFingerprint());
    if (state != null) {
      syncState.save(
          switch (pendingMove.event().kind()) {
            case UNDONE ->
                MessageStateRules.applyCompletedUndo(
                    state, pendingMove.event().label(), pendingMove.isCorrection());
            case RESCUED -> MessageStateRules.applyCompletedRescue(state);
            default -> applyCompletedMove(state, pendingMove.event());
          });
    }
  }

  /** A move on the server's verdict trains nothing, since a sender can imitate that verdict. */
  private MessageState applyCompletedMove(MessageState state, HistoryEvent move) {
    MessageState movedState =
        MessageStateRules.applyCompletedMove(state, move.label(), clock.instant());
    return move.overrideReason() == OverrideReason.SERVER_VERDICT
        ? movedState.withPendingTraining(state.pendingTraining())
        : movedState;
  }
}
