package mailsift.sort.move;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mailsift.mailstore.MailStore;
import mailsift.state.AddedCopy;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;

/** Finds the results of pending moves among the copies that a scan added. */
public record DestinationCopyMatcher(
    MailStore mailStore, SyncStateRepository syncState, MoveRecorder recorder) {
  /**
   * Removes the destination copies of pending moves from {@code addedByFingerprint}, so that they
   * are not trained as user moves.
   */
  public void matchDestinationCopies(Map<Long, List<AddedCopy>> addedByFingerprint) {
    MoveReconciler.groupPendingMovesByFingerprint(syncState)
        .forEach((fingerprint, pendingMoves) -> {
          List<AddedCopy> unmatchedCopies = addedByFingerprint.get(fingerprint);
          if (unmatchedCopies != null) {
            pendingMoves.forEach(
                pendingMove -> matchDestinationCopy(pendingMove, pendingMoves, unmatchedCopies));
          }
        });
    // The moves are read again, since the matches above gave them their destination UIDs.
    for (PendingMove pendingMove : syncState.getPendingMoves().findAll()) {
      List<AddedCopy> unmatchedCopies = addedByFingerprint.get(pendingMove.getFingerprint());
      if (unmatchedCopies != null) {
        matchDuplicates(pendingMove, unmatchedCopies);
      }
    }
  }

  /**
   * Schedules the removal of further destination copies, which two daemons create on a server
   * without MOVE. Both retain the lowest UID, so they never remove each other's retained copy.
   */
  private void matchDuplicates(PendingMove pendingMove, List<AddedCopy> addedCopies) {
    List<AddedCopy> duplicates =
        addedCopies.stream()
            .filter(added ->
                added.isIncremental()
                    && added.copy().folder().name().equals(pendingMove.getDestinationFolder())
                    && added.copy().uid() > pendingMove.destinationUid()
                    && !pendingMove.hasNewUserActionFlags(added.copy()))
            .toList();
    if (!duplicates.isEmpty()
        && new MoveReconciler(pendingMove, List.of(pendingMove), syncState).hasDestinationCopy()) {
      addedCopies.removeAll(duplicates);
      duplicates.forEach(duplicate ->
          syncState.getPendingMoves().save(pendingMove.createDuplicateRemoval(duplicate.copy())));
    }
  }

  private void matchDestinationCopy(
      PendingMove pendingMove, List<PendingMove> siblingMoves, List<AddedCopy> addedCopies) {
    MoveReconciler reconciler = new MoveReconciler(pendingMove, siblingMoves, syncState);
    if (reconciler.hasDestinationCopy()) {
      // A rescan of the destination folder finds the copy again.
      addedCopies.removeIf(
          added -> !added.isIncremental() && pendingMove.isDestinationCopy(added.copy()));
      return;
    }
    Optional<AddedCopy> destinationCopy =
        addedCopies.stream()
            .filter(
                added -> added.copy().folder().name().equals(pendingMove.getDestinationFolder()))
            .min(Comparator.comparingLong(added -> added.copy().uid()));
    if (destinationCopy.isPresent()) {
      addedCopies.remove(destinationCopy.get());
      syncState
          .getPendingMoves()
          .save(pendingMove.withDestinationCopy(destinationCopy.get().copy()));
    } else if (siblingMoves.size() == 1
        && reconciler.wasDestinationCopyMovedByUser(addedCopies, mailStore.movesByCopy())) {
      // The user moved the destination copy before a sync saw it. Record the move first, so that
      // the user move counts as one out of the destination folder.
      recorder.recordSentMove(pendingMove);
      recorder.saveStateAfterMove(pendingMove);
    }
  }
}
