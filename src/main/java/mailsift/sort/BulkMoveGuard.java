package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import mailsift.classifier.Label;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.UidRange;
import mailsift.model.AccountModel;
import mailsift.model.LabelSource;
import mailsift.state.AddedCopy;
import mailsift.state.MessageState;
import mailsift.state.PendingTraining;
import mailsift.state.SyncStateRepository;

/** Detects an accidental bulk move to Junk and defers training on its messages. */
public final class BulkMoveGuard {
  /** A move of at most this many messages is never deferred. */
  private static final int MAX_NON_BULK_MOVE_SIZE = 10;

  /** INBOX counts as emptied if moved ham outnumbers its remaining copies by over this factor. */
  private static final int MOVED_TO_REMAINING_RATIO = 10;

  /** Emptying an INBOX of up to this size is plausible, because it may contain only spam. */
  private static final int MAX_SMALL_INBOX_SIZE = 30;

  /** A client splits a bulk move into several commands, and a sync cycle may run between two. */
  private static final Duration BULK_MOVE_WINDOW = Duration.ofMinutes(10);

  private final SyncStateRepository syncState;
  private final AccountModel model;

  BulkMoveGuard(SyncStateRepository syncState, AccountModel model) {
    this.syncState = syncState;
    this.model = model;
  }

  /**
   * Whether {@code added} may be part of a bulk move to Junk. Old unknown messages count too,
   * because the move also takes messages below the {@code minUid} of INBOX.
   */
  static boolean isCandidate(MessageState state, AddedCopy added) {
    PendingTraining pending = state.pendingTraining();
    return pending != null
        && !pending.isDelayed()
        && pending.label().isSpam()
        && (pending.source() == LabelSource.SPAM_CORRECTION
            || (pending.source() == LabelSource.ADDED_TO_FOLDER
                && added.kind() == AddedCopy.Kind.OLD));
  }

  /** Returns the start time of the deferral for each message whose training is deferred. */
  public static List<Instant> findDeferralTimes(SyncStateRepository syncState, Instant now) {
    return syncState.findPendingTraining(now).stream()
        .filter(MessageState::isTrainingDeferred)
        .map(state -> requireNonNull(state.pendingTraining()).since())
        .toList();
  }

  /**
   * Defers training on {@code movedToJunk} by {@code learn.after} if the move is probably
   * accidental.
   *
   * @return whether training was deferred
   */
  boolean deferIfAccidental(List<MessageState> movedToJunk, Instant now) {
    if (movedToJunk.size() <= MAX_NON_BULK_MOVE_SIZE
        || !(isLikelyAccidental(movedToJunk) || isBulkMoveInProgress(now))) {
      return false;
    }
    for (MessageState state : movedToJunk) {
      PendingTraining pending = requireNonNull(state.pendingTraining());
      syncState.save(
          state.withPendingTraining(
              new PendingTraining(Label.SPAM, pending.source(), now, pending.previousLabel())));
    }
    return true;
  }

  /** Whether {@code movedToJunk} has over a third of the ham examples, or nearly all of INBOX. */
  private boolean isLikelyAccidental(List<MessageState> movedToJunk) {
    long hamCount =
        movedToJunk.stream().filter(state -> model.isTrainedAsHam(state.fingerprint())).count();
    return hamCount > MAX_NON_BULK_MOVE_SIZE + model.countHamExamples() / 3
        || (hamCount > MAX_SMALL_INBOX_SIZE
            && hamCount > MOVED_TO_REMAINING_RATIO * countInboxCopies());
  }

  private boolean isBulkMoveInProgress(Instant now) {
    return findDeferralTimes(syncState, now).stream()
        .anyMatch(now.minus(BULK_MOVE_WINDOW)::isBefore);
  }

  private long countInboxCopies() {
    return syncState
        .findCopiesInRange(syncState.getInboxState().folder(), UidRange.startingAt(0))
        .stream()
        .filter(MessageCopy::isNotDeleted)
        .count();
  }
}
