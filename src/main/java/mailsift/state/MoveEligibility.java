package mailsift.state;

import java.util.List;
import mailsift.classifier.Label;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.TrainingExample;
import mailsift.state.MessageState.PlacementOrigin;
import org.jspecify.annotations.Nullable;

/** Which messages a sync cycle, a sweep or an undo may move, as pure functions. */
public final class MoveEligibility {
  private MoveEligibility() {}

  /**
   * Whether the message was delivered to INBOX or {@code deliveryFolder}, and all {@code copies}
   * are there or in folders of INBOX's class, without user flags.
   */
  public static boolean canMoveMessage(
      MessageState state, List<MessageCopy> copies, @Nullable String deliveryFolder) {
    return state.origin() == PlacementOrigin.DELIVERY
        && copies.stream().anyMatch(copy -> isSourceCopy(copy, deliveryFolder))
        && copies.stream()
            .allMatch(copy ->
                !copy.flags().hasUserActionFlags()
                    && (isSourceCopy(copy, deliveryFolder)
                        || Label.HAM.equals(copy.folder().getLabel())));
  }

  /** Whether {@code copy} is in INBOX or in {@code deliveryFolder}, one of {@code folder.watch}. */
  public static boolean isSourceCopy(MessageCopy copy, @Nullable String deliveryFolder) {
    return copy.getRole() == FolderRole.INBOX || copy.folder().name().equals(deliveryFolder);
  }

  public static boolean isUnreadHamDelivery(AddedCopy added) {
    Label label = added.copy().folder().getLabel();
    return added.kind() == AddedCopy.Kind.RECENT
        && label != null
        && !label.isSpam()
        && !added.copy().flags().hasUserActionFlags();
  }

  /**
   * Whether a sweep may classify the message: it is unclassified, is only in INBOX, has no user
   * flags except {@code ignoredFlags}, and has at most a weak non-spam label.
   */
  public static boolean canSweepMessage(
      @Nullable MessageState state,
      @Nullable TrainingExample example,
      List<MessageCopy> copies,
      MessageFlags ignoredFlags) {
    boolean isUnclassified =
        state == null
            || (state.predictedLabel() == null
                && !state.awaitsClassification()
                && Label.HAM.equals(state.location())
                && (state.origin() == PlacementOrigin.UNKNOWN
                    || state.origin() == PlacementOrigin.DELIVERY));
    return isUnclassified
        && (example == null || example.label().isSpam() || example.source().isWeak())
        && copies.stream()
            .allMatch(copy ->
                copy.getRole() == FolderRole.INBOX
                    && !copy.flags().hasUserActionFlagsExcept(ignoredFlags));
  }

  /**
   * Returns the {@code copies} that remain, without {@code \Deleted}, where the message was moved
   * by mailsift, or junked in error by the provider.
   */
  public static List<MessageCopy> findCopiesAtDestination(
      @Nullable MessageState state, List<MessageCopy> copies) {
    return state == null || !isUndoable(state)
        ? List.of()
        : copies.stream()
            .filter(copy -> LocationLabels.containsCopy(state.location(), copy))
            .toList();
  }

  /**
   * Returns the {@code copies} that an undo of {@code move} restores. They include unsure mail in a
   * folder that lost the unsure role after the move.
   */
  public static List<MessageCopy> findCopiesToRestore(
      HistoryEvent move, @Nullable MessageState state, List<MessageCopy> copies) {
    return state != null && isUndoable(state) && LocationLabels.isUnsure(state.location())
        ? copies.stream()
            .filter(copy ->
                LocationLabels.containsCopy(LocationLabels.UNSURE, copy)
                    || (LocationLabels.containsCopy(Label.HAM, copy)
                        && copy.folder().name().equals(move.folder())))
            .toList()
        : findCopiesAtDestination(state, copies);
  }

  /** Whether mailsift rescued the message, and the user has not moved it since. */
  public static boolean isRescued(@Nullable MessageState state) {
    return state != null
        && state.origin() == PlacementOrigin.MAILSIFT
        && Label.HAM.equals(state.location());
  }

  static boolean isUndoable(MessageState state) {
    return state.origin() == PlacementOrigin.PROVIDER
        || (state.origin() == PlacementOrigin.MAILSIFT && !isRescued(state));
  }
}
