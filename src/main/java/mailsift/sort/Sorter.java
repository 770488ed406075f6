package mailsift.sort;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mailsift.mail.Message;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.sort.move.MoveExecutor;
import mailsift.sort.move.MoveRecorder;
import mailsift.util.MailsiftException;

/**
 * Sorts one account. Polling, IDLE notifications and {@code --once} all run the same sync cycle.
 */
public final class Sorter {
  private final Synchronizer synchronizer;
  private final ExternalMoveStep externalMoveStep;
  private final TrainingStep trainingStep;
  private final JunkReviewStep junkReviewStep;
  private final ClassificationStep classificationStep;
  private final MoveExecutor moveExecutor;
  private final SortContext context;
  private final UndoOperation undoOperation;
  private final SweepOperation sweepOperation;
  private final boolean dryRun;

  public Sorter(SortContext context, AccountModel model, SortOptions options) {
    MoveRecorder moveRecorder = new MoveRecorder(context.syncState(), model, context.clock());
    this.moveExecutor =
        new MoveExecutor(
            context.mailStore(),
            context.syncState(),
            moveRecorder,
            location -> UnsureFolder.findDestinationFolder(context, location),
            context.listener()::onMove);
    this.synchronizer = new Synchronizer(context, model, moveRecorder);
    this.trainingStep = new TrainingStep(context, model, options.learnAfter());
    this.externalMoveStep = new ExternalMoveStep(context, model, options, trainingStep);
    this.junkReviewStep = new JunkReviewStep(context, model, options);
    this.classificationStep = new ClassificationStep(context, model, options);
    this.context = context;
    this.undoOperation = new UndoOperation(context, this::completePendingMoves);
    this.sweepOperation =
        new SweepOperation(context, model, options, this::syncAndTrain, this::completePendingMoves);
    this.dryRun = options.dryRun();
  }

  /**
   * Rebuilds the token counts from the messages on the server, without classifying or moving any.
   */
  public void retrainFromServer() {
    synchronize();
    trainingStep.retrainFromServer();
  }

  /**
   * Runs one sync cycle. It repeats until no move step runs, so the final sync state includes every
   * completed move.
   */
  public void runCycle() {
    do {
      synchronize();
      while (!trainingStep.runUntil(classificationStep::hasUncheckedMail)) {
        junkObviousSpam();
      }
      junkReviewStep.run();
      if (classificationStep.run()) {
        trainingStep.run();
      }
    } while (!dryRun && moveExecutor.executeNextSteps());
  }

  public UndoOperation getUndoOperation() {
    return undoOperation;
  }

  public SweepOperation getSweepOperation() {
    return sweepOperation;
  }

  /**
   * Synchronizes, then returns the first fetchable copy of the message with {@code fingerprint}.
   */
  public Optional<Message> fetchMessage(long fingerprint) {
    synchronizer.run();
    List<Message> messages = new ArrayList<>();
    for (MessageCopy copy : context.syncState().findCopies(fingerprint)) {
      if (messages.isEmpty()) {
        context
            .mailStore()
            .fetchMessages(
                copy.folder(),
                List.of(copy.uid()),
                MailStore.FetchScope.FULL,
                fetched -> messages.add(context.parser().apply(fetched.bytes())));
      }
    }
    return messages.stream().findFirst();
  }

  /** Interrupts a long initial sync. All other new mail waits until the model is complete. */
  private void junkObviousSpam() {
    synchronize();
    trainingStep.runUrgent();
    classificationStep.classifyObviousSpam();
    while (!dryRun && moveExecutor.executeNextSteps()) {
      synchronize();
    }
  }

  private void synchronize() {
    synchronizer.run();
    externalMoveStep.run();
  }

  private void syncAndTrain() {
    synchronize();
    trainingStep.run();
  }

  /**
   * Runs a sync cycle without classifying new messages, which an undo or sweep leaves to the
   * daemon.
   */
  private void completePendingMoves() {
    if (dryRun) {
      throw new MailsiftException(
          "The daemon is performing a dry run and cannot move messages. Stop it, or restart it without --dry-run.");
    }
    do {
      syncAndTrain();
    } while (moveExecutor.executeNextSteps());
    // An undo schedules its training only when it completes.
    trainingStep.run();
  }
}
