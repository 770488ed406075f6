package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.OverrideReason;
import mailsift.model.TrainingExample;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryEvent;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MoveEligibility;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/** Classifies new messages and saves a pending move for each one that belongs in another folder. */
final class ClassificationStep {
  /** The copies of a message in the folder of its delivery, and whether they may be moved. */
  private record Source(List<MessageCopy> copies, boolean isMovable) {}

  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final FeatureLoader featureLoader;
  private final SortOptions options;

  /**
   * A dry run leaves a message awaiting classification for a later real run, and reports it only
   * once.
   */
  private final Set<Long> reportedFingerprints = new HashSet<>();

  /** The messages that {@link #classifyObviousSpam} has left for {@link #run}. */
  private final Set<Long> deferredFingerprints = new HashSet<>();

  private long lastPolledUidNext;
  private boolean hasReleasedTraining;

  ClassificationStep(SortContext context, AccountModel model, SortOptions options) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
    this.featureLoader = FeatureLoader.forClassification(context, model);
    this.options = options;
  }

  /** Returns whether training became due, which had waited for a spam check in a watched folder. */
  boolean run() {
    hasReleasedTraining = false;
    deferredFingerprints.clear();
    featureLoader.loadInBatches(
        "Classifying",
        syncState.callInTransaction(this::selectCopiesToLoad),
        batch -> model.runWithCurrentCounts(() -> batch.forEach(this::classifyMessage)));
    return hasReleasedTraining;
  }

  /**
   * Like {@link #run}, for a model that still lacks some folders. Their mail would look unfamiliar
   * to it, so it files nothing, and junks only what is well above the threshold.
   */
  void classifyObviousSpam() {
    List<MessageCopy> copies = syncState.callInTransaction(this::selectCopiesToLoad);
    copies.removeIf(copy -> deferredFingerprints.contains(copy.fingerprint()));
    syncState
        .findAwaitingClassification()
        .forEach(state -> deferredFingerprints.add(state.fingerprint()));
    featureLoader.loadInBatches(
        "Classifying",
        copies,
        batch ->
            model.runWithCurrentCounts(() ->
                batch
                    .filter(message -> model.isObviousSpam(message.features()))
                    .forEach(this::classifyMessage)));
  }

  /** Whether INBOX has new mail that {@link #classifyObviousSpam} has not seen. */
  boolean hasUncheckedMail() {
    return syncState.findAwaitingClassification().stream()
            .anyMatch(state -> !deferredFingerprints.contains(state.fingerprint()))
        || syncState.findFolderStates().stream()
            .filter(saved -> saved.folder().getRole() == FolderRole.INBOX)
            .anyMatch(this::pollForNewUidNext);
  }

  /**
   * Returns true only once for each UIDNEXT. A scan that finds no change saves none, so the saved
   * value can stay behind.
   */
  private boolean pollForNewUidNext(FolderSyncState inboxState) {
    Folder inbox = inboxState.folder();
    long previousUidNext = lastPolledUidNext;
    lastPolledUidNext = context.mailStore().openFolder(inbox.name(), inbox.mapping()).uidNext();
    return lastPolledUidNext != previousUidNext && lastPolledUidNext != inboxState.uidNext();
  }

  /** Returns the decision for a new message, or empty if the model has too few examples for one. */
  static Optional<AccountModel.Decision> decide(
      FeatureLoader.LoadedMessage message, AccountModel model, SortOptions options) {
    AccountModel.Decision decision = model.decideMove(message.features());
    if (options.trustsServer()
        && message.hasServerSpamVerdict()
        && !decision.prediction().spam()
        && !isAssignedHam(message, model)) {
      return Optional.of(
          new AccountModel.Decision(
              decision.prediction().withSpam(true), OverrideReason.SERVER_VERDICT));
    }
    return Optional.of(decision)
        .filter(_ -> decision.overrideReason() != OverrideReason.TOO_FEW_EXAMPLES);
  }

  /** Whether the user has labeled the message or its sender as ham. */
  private static boolean isAssignedHam(FeatureLoader.LoadedMessage message, AccountModel model) {
    TrainingExample example = model.findExample(message.copy().fingerprint());
    return model.getSenderRules().isTrusted(message.features().sender())
        || (example != null && example.source().isUserAssigned() && !example.label().isSpam());
  }

  /**
   * Returns one source copy of each message that needs a history event. An unmovable message that
   * already has a prediction, or has left its folder, stops awaiting classification instead.
   */
  private List<MessageCopy> selectCopiesToLoad() {
    List<MessageCopy> copiesToLoad = new ArrayList<>();
    for (MessageState state : syncState.findAwaitingClassification()) {
      if (state.isInJunk()) {
        continue;
      }
      Source source = findSource(state);
      if (!source.isMovable() && (state.predictedLabel() != null || source.copies().isEmpty())) {
        saveAsNotMoved(state, state.predictedLabel());
      } else if (!reportedFingerprints.contains(state.fingerprint())) {
        copiesToLoad.add(source.copies().getFirst());
      }
    }
    return copiesToLoad;
  }

  private void classifyMessage(FeatureLoader.LoadedMessage message) {
    MessageState state = requireNonNull(syncState.findMessageState(message.copy().fingerprint()));
    Optional<AccountModel.Decision> decision = decide(message, model, options);
    Source source = findSource(state);
    if (decision.isPresent() && source.isMovable()) {
      applyDecision(message, state, source, decision.get());
      return;
    }
    saveAsNotMoved(state, null);
    syncState
        .getHistory()
        .addEvent(
            new HistoryEvent(
                context.clock().instant(),
                HistoryEvent.Kind.UNCLASSIFIED,
                state.fingerprint(),
                Label.HAM,
                Label.HAM,
                message.copy().folder().name(),
                null,
                decision.isEmpty() ? OverrideReason.TOO_FEW_EXAMPLES : OverrideReason.USER_ACTION,
                message.summary(),
                false));
  }

  private void applyDecision(
      FeatureLoader.LoadedMessage message,
      MessageState state,
      Source source,
      AccountModel.Decision decision) {
    String sourceFolder = message.copy().folder().name();
    Label location = requireNonNull(state.location());
    Label label = LocationLabels.ofPrediction(decision.prediction());
    boolean isHam = !label.isSpam() && !LocationLabels.isUnsure(label);
    // Ham stays where a server rule has filed it.
    List<MessageCopy> copiesToMove =
        source.copies().stream()
            .filter(copy ->
                !isHam || (copy.getRole() == FolderRole.INBOX && location.equals(Label.HAM)))
            .toList();
    Optional<String> configuredUnsureFolder =
        options.unsureFolder().filter(_ -> LocationLabels.isUnsure(label));
    // A dry run does not create a missing unsure folder.
    Optional<String> destinationFolder =
        UnsureFolder.findDestinationFolder(context, label)
            .or(() -> configuredUnsureFolder.filter(_ -> options.dryRun()));
    HistoryEvent event =
        message
            .toEvent(
                context.clock().instant(),
                options.dryRun() ? HistoryEvent.Kind.WOULD_MOVE : HistoryEvent.Kind.MOVED,
                decision,
                destinationFolder.orElse(sourceFolder),
                options.shouldMarkRead(message.copy(), label))
            .withLabels(location, copiesToMove.isEmpty() ? location : label);
    if (copiesToMove.isEmpty()) {
      saveAsNotMoved(state, location);
      syncState.getHistory().addEvent(event.asNotMoved(sourceFolder, decision.overrideReason()));
    } else if (destinationFolder.isEmpty()) {
      boolean isFolderMissing =
          decision.prediction().getLabel().isFolder() || configuredUnsureFolder.isPresent();
      saveAsNotMoved(isHam ? state : withoutFolderLabel(state), location);
      syncState
          .getHistory()
          .addEvent(
              event.asNotMoved(
                  sourceFolder,
                  isFolderMissing ? OverrideReason.FOLDER_MISSING : decision.overrideReason()));
    } else if (options.dryRun()) {
      reportDryRunMove(state, event);
    } else {
      syncState.save(withoutFolderLabel(state).withPrediction(label, false));
      copiesToMove.forEach(
          copy -> syncState.getPendingMoves().save(new PendingMove(copy, event, false)));
    }
  }

  /** Drops the pending training that a delivery to a watched folder scheduled. */
  private MessageState withoutFolderLabel(MessageState state) {
    return syncState.findDeliveryFolder(state.fingerprint()) == null
        ? state
        : state.withPendingTraining(null);
  }

  private void saveAsNotMoved(MessageState state, @Nullable Label predictedLabel) {
    syncState.save(state.withPrediction(predictedLabel, false));
    hasReleasedTraining |= state.pendingTraining() != null && !state.pendingTraining().isDelayed();
  }

  private void reportDryRunMove(MessageState state, HistoryEvent event) {
    if (!event.label().equals(state.predictedLabel())) {
      syncState.save(state.withPrediction(event.label(), true));
      syncState.getHistory().addEvent(event);
    }
    reportedFingerprints.add(state.fingerprint());
    context.listener().onMove(event);
  }

  private Source findSource(MessageState state) {
    List<MessageCopy> copies = syncState.findCopies(state.fingerprint());
    String deliveryFolder = syncState.findDeliveryFolder(state.fingerprint());
    return new Source(
        copies.stream().filter(copy -> MoveEligibility.isSourceCopy(copy, deliveryFolder)).toList(),
        MoveEligibility.canMoveMessage(state, copies, deliveryFolder));
  }
}
