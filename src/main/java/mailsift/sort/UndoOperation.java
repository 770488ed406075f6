package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.model.OverrideReason;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MessageStateRules;
import mailsift.state.MoveEligibility;
import mailsift.state.PendingMove;
import mailsift.state.ShortFingerprint;
import mailsift.state.SyncStateRepository;
import mailsift.util.MailsiftException;
import mailsift.util.StoredName;

/**
 * Moves messages back to INBOX, or to the watched folder that they came from, if they are still in
 * the folder that mailsift moved them to. An undo by fingerprint also restores a false positive of
 * the provider.
 */
public final class UndoOperation {
  /** The outcome of an undo for one message. */
  public enum Outcome implements StoredName {
    RESTORED("PUT_BACK"),
    ALREADY_IN_INBOX("ALREADY_BACK"),
    /** The user moved the message, or acted on it before the undo completed. */
    SKIPPED("LEFT_ALONE"),
    /** The message is deleted, or is in an unwatched folder. */
    NOT_FOUND("GONE");

    private final String storedName;

    Outcome(String storedName) {
      this.storedName = storedName;
    }

    @Override
    public String getStoredName() {
      return storedName;
    }
  }

  /** A move and the outcome of its undo. */
  public record Result(HistoryEvent move, Outcome outcome) {}

  private final SortContext context;
  private final SyncStateRepository syncState;
  private final Runnable completePendingMoves;

  UndoOperation(SortContext context, Runnable completePendingMoves) {
    this.context = context;
    this.syncState = context.syncState();
    this.completePendingMoves = completePendingMoves;
  }

  /**
   * Undoes the latest move of each message as a correction. Fails before undoing any if one of
   * {@code fingerprints} has no move in the history.
   */
  public List<Result> undoByFingerprints(List<Long> fingerprints) {
    completePendingMoves.run();
    List<HistoryEvent> moves = fingerprints.stream().map(this::getLatestMove).toList();
    syncState.runInTransaction(() -> moves.forEach(this::correctIfAlreadyUndone));
    return undoMoves(moves, true);
  }

  /**
   * Schedules the correction if {@code move} is already undone, because {@link #undoSince} does not
   * train.
   */
  private void correctIfAlreadyUndone(HistoryEvent move) {
    MessageState state = syncState.findMessageState(move.fingerprint());
    if (state != null
        && syncState.getHistory().findByFingerprint(move.fingerprint()).getFirst().kind()
            == HistoryEvent.Kind.UNDONE) {
      syncState.save(
          MessageStateRules.applyCompletedUndo(
              state.withLocation(move.label(), MessageState.PlacementOrigin.MAILSIFT),
              requireNonNull(findSourceFolder(move.fingerprint()).getLabel()),
              true));
    }
  }

  /**
   * Undoes the moves of {@code kinds} after {@code since}. It does not train, because most of them
   * were probably correct.
   */
  public List<Result> undoSince(Instant since, Set<HistoryEvent.Kind> kinds) {
    completePendingMoves.run();
    return undoMoves(
        syncState
            .getHistory()
            .find(HistoryRepository.Filter.of(kinds, since, HistoryRepository.Filter.MAX_TIME)),
        false);
  }

  private HistoryEvent getLatestMove(long fingerprint) {
    return syncState.getHistory().findByFingerprint(fingerprint).stream()
        .filter(event -> event.isMove() || event.kind() == HistoryEvent.Kind.PROVIDER_JUNKED)
        .findFirst()
        .orElseThrow(() ->
            new MailsiftException(
                "The history has no move of message %s, so nothing was undone. \"mailsift explain %1$s\" shows the reason for its location."
                    .formatted(new ShortFingerprint(fingerprint))));
  }

  private List<Result> undoMoves(List<HistoryEvent> moves, boolean isCorrection) {
    Map<Long, HistoryEvent> movesByFingerprint = new LinkedHashMap<>();
    moves.forEach(move -> movesByFingerprint.putIfAbsent(move.fingerprint(), move));

    Set<Long> scheduledFingerprints = new HashSet<>();
    syncState.runInTransaction(() -> {
      for (HistoryEvent move : movesByFingerprint.values()) {
        long fingerprint = move.fingerprint();
        Folder sourceFolder = findSourceFolder(fingerprint);
        for (MessageCopy copy :
            MoveEligibility.findCopiesToRestore(
                move, syncState.findMessageState(fingerprint), syncState.findCopies(fingerprint))) {
          HistoryEvent event =
              new HistoryEvent(
                  context.clock().instant(),
                  HistoryEvent.Kind.UNDONE,
                  fingerprint,
                  requireNonNull(LocationLabels.ofFolder(copy.folder())),
                  requireNonNull(sourceFolder.getLabel()),
                  sourceFolder.name(),
                  move.spamProbability(),
                  OverrideReason.NONE,
                  move.summary(),
                  move.markedRead());
          syncState.getPendingMoves().save(new PendingMove(copy, event, isCorrection));
          scheduledFingerprints.add(fingerprint);
        }
      }
    });
    if (isCorrection || !scheduledFingerprints.isEmpty()) {
      completePendingMoves.run();
    }
    return movesByFingerprint.values().stream()
        .map(move ->
            new Result(
                move,
                determineOutcome(
                    move.fingerprint(), scheduledFingerprints.contains(move.fingerprint()))))
        .toList();
  }

  /** Returns the watched folder that the message was delivered to if it exists, or else INBOX. */
  private Folder findSourceFolder(long fingerprint) {
    String deliveryFolder = syncState.findDeliveryFolder(fingerprint);
    return syncState.findFolderStates().stream()
        .map(FolderSyncState::folder)
        .filter(folder ->
            folder.name().equals(deliveryFolder)
                && folder.getLabel() != null
                && !folder.getLabel().isSpam())
        .findAny()
        .orElseGet(() -> syncState.getInboxState().folder());
  }

  private Outcome determineOutcome(long fingerprint, boolean wasScheduled) {
    Folder sourceFolder = findSourceFolder(fingerprint);
    List<FolderRole> roles =
        syncState.findCopies(fingerprint).stream()
            .filter(MessageCopy::isNotDeleted)
            .map(copy -> copy.folder().equals(sourceFolder) ? FolderRole.INBOX : copy.getRole())
            .toList();
    if (roles.contains(FolderRole.INBOX)) {
      return wasScheduled ? Outcome.RESTORED : Outcome.ALREADY_IN_INBOX;
    }
    return roles.stream().allMatch(role -> role == FolderRole.TRASH)
        ? Outcome.NOT_FOUND
        : Outcome.SKIPPED;
  }
}
