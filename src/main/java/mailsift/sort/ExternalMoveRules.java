package mailsift.sort;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mailsift.classifier.Label;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.LabelSource;
import mailsift.state.AddedCopy;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MessageState.PlacementOrigin;
import mailsift.state.MessageStateRules;
import mailsift.state.MoveEligibility;
import mailsift.state.PendingTraining;
import mailsift.state.SyncStateRepository;

/**
 * Refines {@link MessageStateRules} for one scan, for moves that are no corrections: those of a
 * second daemon or a mail client's filter, and deletions that the server turns into moves.
 */
final class ExternalMoveRules {
  private final SyncStateRepository syncState;
  private final Map<Long, List<MessageCopy>> departedCopies;
  private final SortContext context;

  ExternalMoveRules(SortContext context, List<FolderChanges> scan) {
    this.context = context;
    syncState = context.syncState();
    departedCopies =
        scan.stream()
            .flatMap(FolderChanges::findDepartedCopies)
            .collect(groupingBy(MessageCopy::fingerprint));
  }

  /**
   * Returns {@code newState}, the result of treating {@code added} as a user move, or a substitute.
   *
   * @param copies all copies of the message, including {@code added}
   */
  MessageState refineUserMove(
      MessageState previousState,
      MessageState newState,
      AddedCopy added,
      List<MessageCopy> copies) {
    MessageCopy copy = added.copy();
    if (isDuplicateOfOwnMove(previousState, added, copies)) {
      return previousState;
    }
    PendingTraining pending = newState.pendingTraining();
    if (pending == null
        || !pending.source().isCorrection()
        || pending.equals(previousState.pendingTraining())) {
      return newState;
    }
    if (LocationLabels.isUnsure(previousState.location())) {
      return MessageStateRules.isArchivedUnread(copy) && context.mailStore().archivesOnDelete()
          ? newState.withPendingTraining(previousState.pendingTraining())
          : newState;
    }
    if (!wasMovable(previousState, copies)) {
      return newState;
    } else if (previousState.predictedLabel() == null) {
      // ExternalMoveStep classifies the message before it is trained.
      return newState.withLocation(pending.label(), PlacementOrigin.UNKNOWN);
    }
    return pending.label().equals(previousState.predictedLabel())
        ? newState.withPendingTraining(createImplicitTraining(pending.label()))
        : newState;
  }

  /** Whether the pending correction of {@code state} awaits a comparison with the prediction. */
  static boolean isUnverifiedCorrection(MessageState state) {
    return state.origin() == PlacementOrigin.UNKNOWN
        && state.predictedLabel() == null
        && requireNonNull(state.pendingTraining()).source().isCorrection();
  }

  static PendingTraining createImplicitTraining(Label label) {
    return PendingTraining.ofImmediate(label, LabelSource.ADDED_TO_FOLDER);
  }

  /**
   * Locates in Junk each unclassified delivery whose other copies are gone. A scan saw it in the
   * middle of another client's move, and a later move out of Junk must count as a correction.
   */
  void completeObservedMoves() {
    departedCopies.forEach((fingerprint, _) -> {
      MessageState state = syncState.findMessageState(fingerprint);
      if (state != null
          && state.origin() == PlacementOrigin.DELIVERY
          && state.predictedLabel() == null
          && !state.isInJunk()) {
        List<MessageCopy> copies =
            syncState.findCopies(fingerprint).stream().filter(MessageCopy::isNotDeleted).toList();
        if (!copies.isEmpty()
            && copies.stream().allMatch(copy -> copy.getRole() == FolderRole.JUNK)) {
          syncState.save(state.withLocation(Label.SPAM, PlacementOrigin.UNKNOWN));
        }
      }
    });
  }

  /** Whether a second daemon copied the message to where mailsift has moved it. */
  private static boolean isDuplicateOfOwnMove(
      MessageState state, AddedCopy added, List<MessageCopy> copies) {
    return state.origin() == PlacementOrigin.MAILSIFT
        && added.isIncremental()
        && LocationLabels.containsCopy(state.location(), added.copy())
        && copies.stream()
            .anyMatch(copy ->
                copy.folder().equals(added.copy().folder())
                    && copy.uid() < added.copy().uid()
                    && copy.isNotDeleted());
  }

  /** Whether a sync cycle or a sweep could have moved the message, when it was last seen. */
  private boolean wasMovable(MessageState state, List<MessageCopy> copies) {
    String deliveryFolder = syncState.findDeliveryFolder(state.fingerprint());
    return (state.origin() == PlacementOrigin.DELIVERY || state.origin() == PlacementOrigin.UNKNOWN)
        && !state.isInJunk()
        && Stream.concat(
                copies.stream(),
                departedCopies.getOrDefault(state.fingerprint(), List.of()).stream())
            .filter(copy -> MoveEligibility.isSourceCopy(copy, deliveryFolder))
            .anyMatch(copy -> !copy.flags().hasUserActionFlagsExcept(MessageFlags.DELETED));
  }
}
