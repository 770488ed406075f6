package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.util.List;
import mailsift.classifier.Label;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.TrainingExample;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MessageState.PlacementOrigin;
import mailsift.state.SyncStateRepository;

/**
 * Classifies the messages that another client moved before mailsift had a prediction. A move that
 * mailsift would have made too gives an implicit label, and any other remains a correction.
 */
record ExternalMoveStep(
    SortContext context, AccountModel model, SortOptions options, TrainingStep trainingStep) {
  void run() {
    SyncStateRepository syncState = context.syncState();
    List<MessageCopy> copiesToLoad =
        syncState
            .findPendingTraining(context.clock().instant().minus(options.learnAfter()))
            .stream()
            .filter(ExternalMoveRules::isUnverifiedCorrection)
            .flatMap(state -> syncState.findCopies(state.fingerprint()).stream().limit(1))
            .toList();
    if (copiesToLoad.isEmpty()) {
      return;
    }
    trainingStep.prepareModel();
    FeatureLoader.forClassification(context, model)
        .loadInBatches(
            "Classifying",
            copiesToLoad,
            batch -> model.runWithCurrentCounts(() -> batch.forEach(this::verifyCorrection)));
  }

  private void verifyCorrection(FeatureLoader.LoadedMessage message) {
    MessageState state =
        requireNonNull(context.syncState().findMessageState(message.copy().fingerprint()));
    Label label = requireNonNull(state.pendingTraining()).label();
    context
        .syncState()
        .save(
            wouldMoveTo(label, message)
                ? state.withPendingTraining(ExternalMoveRules.createImplicitTraining(label))
                : state.withLocation(label, PlacementOrigin.USER));
  }

  private boolean wouldMoveTo(Label label, FeatureLoader.LoadedMessage message) {
    long fingerprint = message.copy().fingerprint();
    TrainingExample example = model.findExample(fingerprint);
    // Only a correction can replace an explicit label, and mailsift moves no mail to INBOX.
    return (example == null || !example.source().isUserAssigned())
        && !label.equals(Label.HAM)
        && model
            .computeWithoutExample(
                fingerprint, () -> ClassificationStep.decide(message, model, options))
            .filter(decision -> label.equals(LocationLabels.ofPrediction(decision.prediction())))
            .isPresent();
  }
}
