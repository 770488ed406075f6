package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.mail.SenderAuthentication;
import mailsift.mail.SenderMetadata;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.LabelSource;
import mailsift.model.OverrideReason;
import mailsift.sort.FeatureLoader.LoadedMessage;
import mailsift.sort.JunkReviewRules.Outcome;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.MessageState.PlacementOrigin;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/**
 * Reviews the new messages that the provider put in Junk. It records the false positives, saves a
 * pending move for each one to rescue, and trains the other messages as spam.
 */
final class JunkReviewStep {
  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final SortOptions options;

  /** A dry run leaves a rescuable message awaiting classification, and reports it only once. */
  private final Set<Long> reportedFingerprints = new HashSet<>();

  JunkReviewStep(SortContext context, AccountModel model, SortOptions options) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
    this.options = options;
  }

  void run() {
    List<MessageCopy> copiesToLoad = syncState.callInTransaction(this::selectCopiesToLoad);
    if (copiesToLoad.isEmpty()) {
      return;
    }
    boolean hasEnoughExamples = model.describeTrainingShortfall().isEmpty();
    FeatureLoader.forTraining(context, model)
        .loadInBatches(
            "Reviewing Junk",
            copiesToLoad,
            batch -> {
              List<Runnable> notifications = new ArrayList<>();
              model.runWithCurrentCounts(() ->
                  batch.forEach(
                      message -> reviewMessage(message, hasEnoughExamples, notifications)));
              notifications.forEach(Runnable::run);
            });
    model.getTrainer().applyPendingUpdates();
  }

  /** Returns one copy of each message to review. One that has left Junk stops awaiting it. */
  private List<MessageCopy> selectCopiesToLoad() {
    List<MessageCopy> copiesToLoad = new ArrayList<>();
    for (MessageState state : syncState.findAwaitingClassification()) {
      if (state.isInJunk() && !reportedFingerprints.contains(state.fingerprint())) {
        Optional<MessageCopy> junkCopy =
            syncState.findCopies(state.fingerprint()).stream()
                .filter(copy -> copy.getRole() == FolderRole.JUNK)
                .findFirst();
        junkCopy.ifPresentOrElse(
            copiesToLoad::add,
            () -> syncState.save(state.withPrediction(state.predictedLabel(), false)));
      }
    }
    return copiesToLoad;
  }

  private void reviewMessage(
      LoadedMessage message, boolean hasEnoughExamples, List<Runnable> notifications) {
    long fingerprint = message.copy().fingerprint();
    MessageState state = requireNonNull(syncState.findMessageState(fingerprint));
    List<MessageCopy> copies = syncState.findCopies(fingerprint);
    SenderMetadata sender = message.features().sender();
    boolean isVerified = model.getSenderRules().isVerifiedCorrespondent(sender);
    Prediction prediction =
        hasEnoughExamples
            ? model.computeWithoutExample(fingerprint, () -> model.classify(message.features()))
            : null;
    Outcome outcome =
        JunkReviewRules.reviewMessage(
            isVerified, sender.authentication() == SenderAuthentication.FAILED, prediction, copies);
    // Only a dry run leaves a recorded false positive to be reviewed again.
    boolean isRecorded = state.origin() == PlacementOrigin.PROVIDER;
    if (outcome == Outcome.SPAM && !isRecorded) {
      syncState.save(state.withLocation(Label.SPAM, PlacementOrigin.UNKNOWN));
      trainAsSpam(message, notifications);
      return;
    }
    boolean shouldRescue = outcome == Outcome.RESCUABLE && options.rescuesJunk();
    syncState.save(
        state
            .withLocation(Label.SPAM, PlacementOrigin.PROVIDER)
            .withPrediction(Label.HAM, shouldRescue && options.dryRun()));
    HistoryEvent event = createEvent(message, prediction, isVerified);
    if (!isRecorded) {
      syncState.getHistory().addEvent(event);
      notifications.add(() -> context.listener().onProviderFalsePositive(event));
    }
    if (shouldRescue) {
      planRescue(event, copies, isRecorded, notifications);
    }
  }

  /** An existing example, as from {@code train}, takes precedence over the provider's verdict. */
  private void trainAsSpam(LoadedMessage message, List<Runnable> notifications) {
    LabelSource source = LabelSource.ADDED_TO_FOLDER;
    if (model.findExample(message.copy().fingerprint()) == null
        && model.getTrainer().train(message.features(), Label.SPAM, source)) {
      notifications.add(() -> context.listener().onTrained(Label.SPAM, source, message.summary()));
    }
  }

  private void planRescue(
      HistoryEvent event,
      List<MessageCopy> copies,
      boolean isRecorded,
      List<Runnable> notifications) {
    HistoryEvent rescue =
        event.withKindAndFolder(
            options.dryRun() ? HistoryEvent.Kind.WOULD_RESCUE : HistoryEvent.Kind.RESCUED,
            syncState.getInboxState().folder().name());
    if (!options.dryRun()) {
      copies.forEach(
          copy -> syncState.getPendingMoves().save(new PendingMove(copy, rescue, false)));
      return;
    }
    if (!isRecorded) {
      syncState.getHistory().addEvent(rescue);
    }
    reportedFingerprints.add(rescue.fingerprint());
    notifications.add(() -> context.listener().onMove(rescue));
  }

  private HistoryEvent createEvent(
      LoadedMessage message, @Nullable Prediction prediction, boolean isVerified) {
    return new HistoryEvent(
        context.clock().instant(),
        HistoryEvent.Kind.PROVIDER_JUNKED,
        message.copy().fingerprint(),
        Label.SPAM,
        Label.HAM,
        message.copy().folder().name(),
        prediction == null ? null : prediction.getSpamProbability(),
        isVerified ? OverrideReason.CORRESPONDENT : OverrideReason.NONE,
        message.summary(),
        false);
  }
}
