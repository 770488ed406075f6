package mailsift.sort;

import static java.util.Comparator.comparingInt;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.mailstore.ExampleAllocator;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.LabelSource;
import mailsift.state.AddedCopy;
import mailsift.state.MessageState;
import mailsift.state.MessageStateRules;
import mailsift.state.PendingTraining;
import org.jspecify.annotations.Nullable;

/**
 * Refines {@link MessageStateRules} for one scan: whether a message is trained merely for being in
 * a folder, and with what trust.
 *
 * @param excessCopies the added copies beyond their folder's share of the training examples
 * @param formerJunk the fingerprints in junk folders that were renamed or lost their role
 * @param hamExampleCount the number of ham examples before the scan
 */
record FolderTrainingRules(
    Set<MessageCopy> excessCopies, Set<Long> formerJunk, long hamExampleCount) {
  /** Above this count, a busy mailing list would displace the examples that the user has read. */
  private static final int MAX_HAM_COUNT_FOR_UNREAD_DELIVERIES = ExampleAllocator.CAPACITY / 2;

  /**
   * Returns the one of a message's {@code addedCopies} that determines its location. Junk outranks
   * an unread copy in an optional folder, where a server rule may put a copy of every message.
   */
  static Optional<AddedCopy> selectDecisiveCopy(List<AddedCopy> addedCopies) {
    boolean isInJunk =
        addedCopies.stream().anyMatch(added -> added.copy().getRole() == FolderRole.JUNK);
    return addedCopies.stream()
        .filter(added -> !(isInJunk && isUnreadInOptionalFolder(added.copy())))
        .min(comparingInt(added -> added.copy().getRole().getPrecedence()));
  }

  /** Has the parameters and result of {@link MessageStateRules#applyAddedCopy}. */
  MessageState applyAddedCopy(
      @Nullable MessageState previousState,
      AddedCopy added,
      List<MessageCopy> copies,
      Instant now) {
    MessageCopy copy = added.copy();
    MessageState unchangedState =
        previousState == null ? MessageState.ofUnknownLocation(copy.fingerprint()) : previousState;
    if ((copy.getRole().isOptional() || copy.getRole() == FolderRole.SORTED)
        && !added.isIncremental()
        && formerJunk.contains(copy.fingerprint())) {
      return unchangedState;
    }
    MessageState state = MessageStateRules.applyAddedCopy(previousState, added, copies, now);
    PendingTraining pending = state.pendingTraining();
    PendingTraining previousPending = unchangedState.pendingTraining();
    boolean hasNewPending = pending != null && !pending.equals(previousPending);
    if (copy.getRole() == FolderRole.OTHER) {
      boolean isCorrection =
          Label.SPAM.equals(unchangedState.location())
              || (pending != null && hasNewPending && pending.source().isCorrection());
      return isCorrection ? state : unchangedState;
    }
    // A known message in a new training folder may have left INBOX before it was trained.
    boolean isKnownHamInNewFolder =
        copy.getRole() == FolderRole.TRAINING
            && added.kind() == AddedCopy.Kind.INITIAL_SYNC
            && Label.HAM.equals(unchangedState.location())
            && pending == null;
    if (isKnownHamInNewFolder) {
      return state.withPendingTraining(
          limitTraining(PendingTraining.ofImmediate(Label.HAM, LabelSource.INITIAL_SYNC), added));
    }
    // A message that had a location is relabeled, which needs no capacity.
    return pending != null
            && hasNewPending
            && unchangedState.location() == null
            && !pending.source().isCorrection()
            && (!added.isIncremental() || pending.source() == LabelSource.ADDED_TO_FOLDER)
        ? state.withPendingTraining(limitTraining(pending, added))
        : state;
  }

  /** Returns {@code pending}, a less trusted substitute, or null for no training. */
  private @Nullable PendingTraining limitTraining(PendingTraining pending, AddedCopy added) {
    MessageCopy copy = added.copy();
    if (excessCopies.contains(copy)
        || (copy.getRole().isOptional() && copy.flags().containsAny(MessageFlags.JUNK))) {
      return null;
    } else if (!isUnreadInOptionalFolder(copy)) {
      return pending;
    }
    return added.isIncremental() && hamExampleCount >= MAX_HAM_COUNT_FOR_UNREAD_DELIVERIES
        ? null
        : PendingTraining.ofImmediate(Label.HAM, LabelSource.INITIAL_SYNC_UNREAD);
  }

  private static boolean isUnreadInOptionalFolder(MessageCopy copy) {
    return copy.getRole().isOptional() && !copy.flags().hasUserActionFlags();
  }
}
