package mailsift.state;

import java.time.Instant;
import java.util.List;
import mailsift.classifier.Label;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.LabelSource;
import mailsift.state.MessageState.PlacementOrigin;
import org.jspecify.annotations.Nullable;

/** The state transitions of a message, as pure functions. docs/sorting.md has them as a table. */
public final class MessageStateRules {
  private MessageStateRules() {}

  /**
   * Returns the state after {@code added} appears, a copy that mailsift did not create.
   *
   * @param previousState null if the message is unknown
   * @param copies all copies of the message, including {@code added}
   */
  public static MessageState applyAddedCopy(
      @Nullable MessageState previousState,
      AddedCopy added,
      List<MessageCopy> copies,
      Instant now) {
    MessageCopy copy = added.copy();
    Label label = LocationLabels.ofFolder(copy.folder());
    MessageState state =
        previousState == null ? MessageState.ofUnknownLocation(copy.fingerprint()) : previousState;
    Label previousLocation = state.location();
    if (label == null || state.origin() == PlacementOrigin.DIGEST) {
      return state;
    }
    if (LocationLabels.isUnsure(label)) {
      return applyUnsureCopy(state, added, copies);
    }
    if (LocationLabels.isUnsure(previousLocation) && !isMovedOutOfUnsureFolder(added, copies)) {
      return state;
    }
    if (previousState == null || (previousLocation == null && !added.isIncremental())) {
      return applyFlagChange(
          applyFirstCopy(state, added, label), copy, getBaselineFlags(copy), now);
    }
    boolean binaryClassChanged =
        previousLocation != null && previousLocation.isSpam() != label.isSpam();
    if (added.isIncremental()
        || LocationLabels.isUnsure(previousLocation)
        || (binaryClassChanged
            && previousLocation != null
            && !hasCopyInClass(previousLocation, copies))) {
      return applyFlagChange(applyUserMove(state, copy, label), copy, getBaselineFlags(copy), now);
    }
    if (!binaryClassChanged
        && previousLocation != null
        && !label.equals(previousLocation)
        && (label.isFolder() || !hasCopyInClass(previousLocation, copies))) {
      // The folder was renamed, or the settings changed its mapping.
      return applyImplicitLabel(
          state.withLocation(label, PlacementOrigin.UNKNOWN), label, LabelSource.INITIAL_SYNC);
    }
    // Matched again by fingerprint: the message is neither trained again nor moved.
    return state.withPrediction(state.predictedLabel(), false);
  }

  /** A copy in the unsure folder schedules no training, and cancels delayed training. */
  private static MessageState applyUnsureCopy(
      MessageState state, AddedCopy added, List<MessageCopy> copies) {
    Label previousLocation = state.location();
    if (!added.isIncremental()
        && previousLocation != null
        && hasCopyInClass(previousLocation, copies)) {
      return state;
    }
    PendingTraining pending = state.pendingTraining();
    boolean isUserMove = added.isIncremental() && previousLocation != null;
    return state
        .withLocation(
            LocationLabels.UNSURE, isUserMove ? PlacementOrigin.USER : PlacementOrigin.UNKNOWN)
        .withPendingTraining(
            pending == null || pending.isDelayed() || pending.source().isWeak() ? null : pending);
  }

  /**
   * Whether {@code added}, a copy of an unsure message, results from a user move. A rescan is
   * evidence only in INBOX and Junk: any other folder may be a former unsure folder.
   */
  private static boolean isMovedOutOfUnsureFolder(AddedCopy added, List<MessageCopy> copies) {
    FolderRole role = added.copy().getRole();
    return added.isIncremental()
        || (added.kind() == AddedCopy.Kind.UID_VALIDITY_CHANGED
            && (role == FolderRole.INBOX || role == FolderRole.JUNK)
            && !hasCopyInClass(LocationLabels.UNSURE, copies));
  }

  private static MessageState applyFirstCopy(MessageState state, AddedCopy added, Label label) {
    if (label.isSpam() && added.kind() == AddedCopy.Kind.RECENT) {
      // JunkReviewStep trains it, unless it is a false positive of the provider.
      return state.asDeliveredTo(label);
    }
    MessageState locatedState = state.withLocation(label, PlacementOrigin.UNKNOWN);
    if (isArchivedUnread(added.copy())) {
      return added.isIncremental()
          ? locatedState
          : applyImplicitLabel(locatedState, label, LabelSource.INITIAL_SYNC_UNREAD);
    }
    if (added.copy().getRole() != FolderRole.INBOX) {
      return applyImplicitLabel(
          locatedState,
          label,
          added.isIncremental() ? LabelSource.ADDED_TO_FOLDER : LabelSource.INITIAL_SYNC);
    }
    return switch (added.kind()) {
      case INITIAL_SYNC ->
          added.copy().flags().containsAny(MessageFlags.JUNK)
              ? locatedState
              : applyImplicitLabel(
                  locatedState,
                  label,
                  added.copy().flags().hasUserActionFlags()
                      ? LabelSource.INITIAL_SYNC_INBOX
                      : LabelSource.INITIAL_SYNC_UNREAD);
      case UID_VALIDITY_CHANGED -> locatedState;
      case RECENT -> state.asDeliveredTo(label);
      case OLD -> state.withLocation(label, PlacementOrigin.USER);
    };
  }

  /** {@code copy} is the result of the move, or null for an undo. */
  private static MessageState applyUserMove(
      MessageState state, @Nullable MessageCopy copy, Label label) {
    MessageState movedState = state.withLocation(label, PlacementOrigin.USER);
    Label previousLabel = state.location() == null ? Label.HAM : state.location();
    if (previousLabel.isSpam() != label.isSpam() || LocationLabels.isUnsure(previousLabel)) {
      // Reverting an accidental bulk move cancels its deferred training and is not a correction.
      return movedState.withPendingTraining(
          state.isTrainingDeferred() ? null : PendingTraining.ofUserMove(previousLabel, label));
    }
    if (copy != null && isArchivedUnread(copy)) {
      return movedState;
    }
    return switch (copy == null ? FolderRole.INBOX : copy.getRole()) {
      case ARCHIVE -> applyImplicitLabel(movedState, label, LabelSource.ARCHIVED);
      case TRAINING -> applyImplicitLabel(movedState, label, LabelSource.MOVED_TO_TRAINING_FOLDER);
      default ->
          previousLabel.equals(label)
              ? movedState
              : movedState.withPendingTraining(PendingTraining.ofUserMove(previousLabel, label));
    };
  }

  /** Such a message may be spam that the user deleted, since Gmail archives what is deleted. */
  public static boolean isArchivedUnread(MessageCopy copy) {
    return copy.getRole() == FolderRole.ARCHIVE && !copy.flags().hasUserActionFlags();
  }

  /** Returns the state after the flags of {@code copy} change from {@code previousFlags}. */
  public static MessageState applyFlagChange(
      MessageState state, MessageCopy copy, MessageFlags previousFlags, Instant now) {
    MessageFlags addedFlags = copy.flags().without(previousFlags);
    MessageFlags removedFlags = previousFlags.without(copy.flags());
    Label label = LocationLabels.ofFolder(copy.folder());
    if (label == null || !copy.isNotDeleted() || state.origin() == PlacementOrigin.DIGEST) {
      return state;
    }
    Label nonSpamLabel = label.isSpam() || LocationLabels.isUnsure(label) ? Label.HAM : label;
    if (addedFlags.containsAny(MessageFlags.JUNK)) {
      return applyImplicitLabel(state, Label.SPAM, LabelSource.JUNK_KEYWORD);
    }
    // Some clients set $NotJunk on every message that their own filter accepts.
    if (addedFlags.containsAny(MessageFlags.NOT_JUNK)
        && (label.isSpam() || removedFlags.containsAny(MessageFlags.JUNK))) {
      return applyImplicitLabel(state, nonSpamLabel, LabelSource.JUNK_KEYWORD);
    }
    if (addedFlags.containsAny(MessageFlags.ANSWERED.union(MessageFlags.FLAGGED))) {
      return applyImplicitLabel(state, nonSpamLabel, LabelSource.ANSWERED_OR_FLAGGED);
    }
    if (addedFlags.containsAny(MessageFlags.SEEN)
        && label.equals(state.location())
        && label.equals(nonSpamLabel)
        && !copy.flags().containsAny(MessageFlags.JUNK)) {
      return scheduleDelayedTraining(
          state, new PendingTraining(label, LabelSource.READ_NOT_MOVED, now));
    }
    return state;
  }

  /** Returns the state after mailsift completes its move to the folder of {@code label}. */
  public static MessageState applyCompletedMove(MessageState state, Label label, Instant now) {
    if (state.origin() != PlacementOrigin.DELIVERY) {
      return state;
    }
    MessageState movedState = state.withLocation(label, PlacementOrigin.MAILSIFT);
    return LocationLabels.isUnsure(label)
        ? movedState
        : scheduleDelayedTraining(
            movedState, new PendingTraining(label, LabelSource.UNCORRECTED_MOVE, now));
  }

  /** Returns the state after a rescue completes. No rule moves a message in that state. */
  public static MessageState applyCompletedRescue(MessageState state) {
    return state.origin() == PlacementOrigin.PROVIDER
        ? state.withLocation(Label.HAM, PlacementOrigin.MAILSIFT)
        : state;
  }

  /**
   * Returns the state after an undo to a folder of {@code label} completes. The pending training of
   * the move is dropped.
   */
  public static MessageState applyCompletedUndo(
      MessageState state, Label label, boolean isCorrection) {
    if (!MoveEligibility.isUndoable(state)) {
      return state;
    }
    return isCorrection
        ? applyUserMove(state, null, label)
        : state.withLocation(label, PlacementOrigin.USER).withPendingTraining(null);
  }

  /** Returns false for a weak ham label from INBOX if the server marked the message as spam. */
  public static boolean shouldTrain(PendingTraining pending, boolean markedSpam) {
    boolean isWeakInboxLabel =
        pending.source().isInitialSyncOfInbox()
            || (pending.source() == LabelSource.READ_NOT_MOVED
                && pending.label().equals(Label.HAM));
    return !(isWeakInboxLabel && markedSpam);
  }

  /**
   * Whether {@code pending} may be trained from {@code copy}. Delayed training requires that the
   * copy is still in a folder of its label.
   */
  public static boolean isValidTrainingCopy(PendingTraining pending, MessageCopy copy) {
    return !pending.isDelayed()
        || (copy.isNotDeleted() && pending.label().equals(copy.folder().getLabel()));
  }

  /** Schedules immediate training as {@code label}, unless an explicit label is pending. */
  private static MessageState applyImplicitLabel(
      MessageState state, Label label, LabelSource source) {
    PendingTraining pending = state.pendingTraining();
    return pending != null && pending.source().isUserAssigned()
        ? state
        : state.withPendingTraining(PendingTraining.ofImmediate(label, source));
  }

  /**
   * Schedules {@code pending} unless it contradicts the prediction. It replaces only the pending
   * training of an uncorrected move.
   */
  private static MessageState scheduleDelayedTraining(MessageState state, PendingTraining pending) {
    boolean matchesPrediction =
        state.predictedLabel() == null || pending.label().equals(state.predictedLabel());
    boolean isReplaceable =
        state.pendingTraining() == null
            || state.pendingTraining().source() == LabelSource.UNCORRECTED_MOVE;
    return matchesPrediction && isReplaceable ? state.withPendingTraining(pending) : state;
  }

  private static boolean hasCopyInClass(Label label, List<MessageCopy> copies) {
    return copies.stream().anyMatch(copy -> LocationLabels.containsCopy(label, copy));
  }

  /**
   * Returns the flags of an added {@code copy} that imply no label: keywords, which survive a move,
   * and outside INBOX all flags, because the folder is stronger evidence.
   */
  private static MessageFlags getBaselineFlags(MessageCopy copy) {
    return copy.getRole() == FolderRole.INBOX
        ? copy.flags()
            .without(MessageFlags.SEEN.union(MessageFlags.ANSWERED).union(MessageFlags.FLAGGED))
        : copy.flags();
  }
}
