package mailsift.sort.move;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.state.AddedCopy;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MessageState.PlacementOrigin;
import mailsift.state.PendingMove;
import mailsift.state.SkippedFolder;
import mailsift.state.SyncStateRepository;

/**
 * Chooses the next step of a pending move from the saved copies of its message. The step depends
 * only on the sync state, so a move resumes after a restart.
 */
final class MoveReconciler {
  /** The next action for a pending move. */
  sealed interface Step {}

  /** The steps without parameters. */
  enum SimpleStep implements Step {
    SEND,
    WAIT,
    COMPLETE,
    CANCEL
  }

  /** Removes {@code redundantCopy}, provided that {@code retainedCopy} still exists. */
  record Removal(PendingMove pendingMove, MessageCopy redundantCopy, MessageCopy retainedCopy)
      implements Step {
    boolean completesMove() {
      return pendingMove.isSourceCopy(redundantCopy);
    }
  }

  private final PendingMove pendingMove;
  private final List<MessageCopy> copies;
  private final boolean isPlacedByUser;
  private final Optional<MessageCopy> sourceCopy;
  private final Optional<MessageCopy> destinationCopy;

  /**
   * A copy that the user created after classification, by moving the source or destination copy.
   */
  private final Optional<MessageCopy> userCopy;

  /**
   * {@code siblingMoves} are all pending moves of the message, which may have several INBOX copies.
   */
  MoveReconciler(
      PendingMove pendingMove, List<PendingMove> siblingMoves, SyncStateRepository syncState) {
    this.pendingMove = pendingMove;
    MessageState state = syncState.findMessageState(pendingMove.getFingerprint());
    copies = syncState.findCopies(pendingMove.getFingerprint());
    isPlacedByUser = state == null || state.origin() == PlacementOrigin.USER;
    sourceCopy = copies.stream().filter(pendingMove::isSourceCopy).findAny();
    destinationCopy =
        copies.stream()
            .filter(pendingMove::isDestinationCopy)
            .filter(MessageCopy::isNotDeleted)
            .findAny();
    userCopy =
        copies.stream()
            .filter(copy ->
                siblingMoves.stream()
                    .noneMatch(
                        sibling -> sibling.isSourceCopy(copy) || sibling.isDestinationCopy(copy)))
            .filter(this::isUserCopy)
            .findAny();
  }

  /** Returns the next step of every pending move that does not involve a skipped folder. */
  static Map<PendingMove, Step> chooseNextSteps(SyncStateRepository syncState) {
    Set<String> skippedFolders =
        syncState.findSkippedFolders().stream().map(SkippedFolder::name).collect(toSet());
    Map<PendingMove, Step> steps = new LinkedHashMap<>();
    for (List<PendingMove> siblingMoves : groupPendingMovesByFingerprint(syncState).values()) {
      for (PendingMove pendingMove : siblingMoves) {
        MoveReconciler reconciler = new MoveReconciler(pendingMove, siblingMoves, syncState);
        // The saved copies in a skipped folder may be stale, so no step can depend on them.
        if (!reconciler.involvesAnyFolder(skippedFolders)) {
          steps.put(pendingMove, reconciler.getNextStep());
        }
      }
    }
    return steps;
  }

  static Map<Long, List<PendingMove>> groupPendingMovesByFingerprint(
      SyncStateRepository syncState) {
    return syncState.getPendingMoves().findAll().stream()
        .collect(groupingBy(PendingMove::getFingerprint, LinkedHashMap::new, toList()));
  }

  private boolean involvesAnyFolder(Set<String> folderNames) {
    return folderNames.contains(pendingMove.getDestinationFolder())
        || copies.stream().anyMatch(copy -> folderNames.contains(copy.folder().name()));
  }

  Step getNextStep() {
    if (destinationCopy.isPresent()) {
      return chooseStepWithDestination(destinationCopy.get());
    } else if (sourceCopy.isEmpty()) {
      return pendingMove.isSent() ? SimpleStep.COMPLETE : SimpleStep.CANCEL;
    } else if (pendingMove.hasNewUserActionFlags(sourceCopy.get())) {
      return SimpleStep.CANCEL;
    } else if (pendingMove.isSent() && userCopy.isPresent()) {
      return new Removal(pendingMove, sourceCopy.get(), userCopy.get());
    } else if (isPlacedByUser || pendingMove.destinationUid() != 0) {
      return SimpleStep.CANCEL;
    }
    return pendingMove.isSent() ? SimpleStep.WAIT : SimpleStep.SEND;
  }

  private Step chooseStepWithDestination(MessageCopy destinationCopy) {
    Optional<MessageCopy> userPreferredCopy =
        sourceCopy
            .filter(copy -> copy.isNotDeleted() && pendingMove.hasNewUserActionFlags(copy))
            .or(() -> userCopy);
    if (userPreferredCopy.isPresent()) {
      // A destination copy with new user flags is never removed: the user may be moving it.
      return pendingMove.hasNewUserActionFlags(destinationCopy)
          ? SimpleStep.CANCEL
          : new Removal(pendingMove, destinationCopy, userPreferredCopy.get());
    }
    return sourceCopy.isEmpty()
        ? SimpleStep.COMPLETE
        : new Removal(pendingMove, sourceCopy.get(), destinationCopy);
  }

  boolean hasDestinationCopy() {
    return destinationCopy.isPresent();
  }

  /**
   * Whether {@code addedCopies}, none of which is in the destination folder, show that the user
   * moved the destination copy before a sync saw it.
   */
  boolean wasDestinationCopyMovedByUser(List<AddedCopy> addedCopies, boolean movesByCopy) {
    List<AddedCopy> userMoves = addedCopies.stream().filter(AddedCopy::isIncremental).toList();
    if (sourceCopy.filter(MessageCopy::isNotDeleted).isPresent()) {
      // If no destination copy can exist, the user copied the source and expects to keep both.
      boolean mayHaveDestinationCopy =
          pendingMove.isSent() || (movesByCopy && pendingMove.state() == PendingMove.State.PLANNED);
      return mayHaveDestinationCopy
          && !userMoves.isEmpty()
          && !pendingMove.hasNewUserActionFlags(sourceCopy.get());
    }
    return pendingMove.state() != PendingMove.State.REJECTED
        && userMoves.stream()
            .anyMatch(userMove ->
                pendingMove.isSent()
                    || userMove.copy().getRole() == pendingMove.getSourceFolder().getRole());
  }

  private boolean isUserCopy(MessageCopy copy) {
    Label destination = pendingMove.event().label();
    // A user who moves one of two ham copies to Trash expects the other to remain.
    return copy.isNotDeleted()
        && (copy.getRole() == FolderRole.TRASH
            ? destination.isSpam() || LocationLabels.isUnsure(destination)
            : isPlacedByUser || isSourceWithNewUidValidity(copy));
  }

  private boolean isSourceWithNewUidValidity(MessageCopy copy) {
    return copy.folder().name().equals(pendingMove.getSourceFolder().name())
        && !copy.folder().equals(pendingMove.getSourceFolder());
  }
}
