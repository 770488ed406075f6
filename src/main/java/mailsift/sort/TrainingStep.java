package mailsift.sort;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import mailsift.mail.MailCategory;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.LabelSource;
import mailsift.model.OverrideReason;
import mailsift.model.TrainingExample;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.MessageStateRules;
import mailsift.state.PendingTraining;
import mailsift.state.SyncStateRepository;
import mailsift.util.AccountMemory;
import mailsift.util.ProgressMonitor;

/** Fetches the messages whose pending training is due, and trains the model on them. */
final class TrainingStep {
  /**
   * The copies to train on.
   *
   * @param deferrable those from the initial sync of a folder other than Junk and INBOX
   */
  private record Selection(List<MessageCopy> urgent, List<MessageCopy> deferrable) {
    int countCopies() {
      return urgent.size() + deferrable.size();
    }
  }

  /** A test for new mail costs a round trip to the server. */
  private static final Duration PAUSE_TEST_INTERVAL = Duration.ofSeconds(1);

  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final FeatureLoader featureLoader;
  private final Duration learnAfter;
  private final Map<Folder, Integer> initialCountsByFolder = new LinkedHashMap<>();
  private boolean outdatedExamplesRefreshed;

  TrainingStep(SortContext context, AccountModel model, Duration learnAfter) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
    this.featureLoader = FeatureLoader.forTraining(context, model);
    this.learnAfter = learnAfter;
  }

  void run() {
    runUntil(() -> false);
  }

  /**
   * Like {@link #run}, but returns false without finishing once {@code shouldPause} is true. That
   * is tested only between the batches of an initial sync, after Junk and INBOX.
   */
  boolean runUntil(BooleanSupplier shouldPause) {
    refreshOutdatedExamples();
    Selection selection = selectCopiesToLoad();
    if (!trainSelection(selection, shouldPause)) {
      return false;
    }
    applyPendingUpdates(selection.countCopies());
    initialCountsByFolder.forEach(context.listener()::onInitialTraining);
    initialCountsByFolder.clear();
    return true;
  }

  /** Makes the model usable during a pause of {@link #runUntil}, with any new corrections. */
  void runUrgent() {
    Selection selection = selectCopiesToLoad();
    featureLoader.loadInBatches("Training", selection.urgent(), this::trainBatch);
    applyPendingUpdates(selection.countCopies());
  }

  /** Makes the model usable with the stored examples, without training on further messages. */
  void prepareModel() {
    refreshOutdatedExamples();
    applyPendingUpdates(0);
  }

  /** Examples become outdated when the classifier type or tokenizer version changes. */
  private void refreshOutdatedExamples() {
    if (!outdatedExamplesRefreshed) {
      refreshExampleTokens(model.getTrainer().findOutdatedExamples());
      outdatedExamplesRefreshed = true;
    }
  }

  private void applyPendingUpdates(int addedCount) {
    AccountMemory.reserveForMessages(addedCount + model.getTrainer().countExamplesToRetrain());
    model.getTrainer().applyPendingUpdates();
  }

  private Selection selectCopiesToLoad() {
    long remainingQuota = context.mailStore().getRemainingDownloadMessageCount();
    return syncState.callInTransaction(() -> selectCopiesWithinQuota(remainingQuota));
  }

  /**
   * Rebuilds the token counts. An example whose message is not on the server keeps its stored
   * tokens.
   */
  void retrainFromServer() {
    refreshExampleTokens(model.getTrainer().resetCounts());
    run();
  }

  /** Returns false if {@code shouldPause} ended the training early. */
  private boolean trainSelection(Selection selection, BooleanSupplier shouldPause) {
    try (ProgressMonitor.Task task =
        context.progress().startTask("Training", selection.countCopies())) {
      featureLoader.loadInBatches(task, selection.urgent(), this::trainBatch);
      // Small folders share a transaction, because each commit rewrites pages of every index.
      List<FeatureLoader.LoadedMessage> loaded = new ArrayList<>();
      Instant nextTestTime = context.clock().instant();
      Iterator<List<MessageCopy>> batches =
          FeatureLoader.splitIntoBatches(selection.deferrable()).iterator();
      boolean isPaused = false;
      while (batches.hasNext() && !isPaused) {
        featureLoader.loadInBatches(task, batches.next(), batch -> batch.forEach(loaded::add));
        if (batches.hasNext() && !context.clock().instant().isBefore(nextTestTime)) {
          isPaused = shouldPause.getAsBoolean();
          nextTestTime = context.clock().instant().plus(PAUSE_TEST_INTERVAL);
        }
        if (isPaused || !batches.hasNext() || loaded.size() >= AccountMemory.MAX_BATCH_SIZE) {
          trainBatch(loaded.stream());
          loaded.clear();
        }
      }
      return !isPaused;
    }
  }

  private void trainBatch(Stream<FeatureLoader.LoadedMessage> batch) {
    List<Runnable> notifications = new ArrayList<>();
    syncState.runInTransaction(
        () -> batch.forEach(message -> trainMessage(message, notifications)));
    notifications.forEach(Runnable::run);
  }

  /**
   * Returns one copy for each pending training that is due, with at most {@code remainingQuota}
   * from an initial sync. Clears pending training that is redundant or has no valid copy.
   */
  private Selection selectCopiesWithinQuota(long remainingQuota) {
    List<MessageCopy> copiesToLoad = new ArrayList<>();
    List<MessageCopy> initialSyncCopies = new ArrayList<>();
    for (MessageState state :
        syncState.findPendingTraining(context.clock().instant().minus(learnAfter))) {
      PendingTraining pending = requireNonNull(state.pendingTraining());
      Optional<MessageCopy> copy =
          syncState.findCopies(state.fingerprint()).stream()
              .filter(candidate -> MessageStateRules.isValidTrainingCopy(pending, candidate))
              .filter(candidate -> !pending.isDelayed() || candidate.getRole() != FolderRole.OTHER)
              .max(
                  Comparator.comparing((MessageCopy candidate) ->
                          pending.label().equals(candidate.folder().getLabel()))
                      .thenComparing(MessageCopy::isNotDeleted));
      if (copy.isEmpty()) {
        syncState.save(state.withPendingTraining(null));
        if (pending.source() == LabelSource.UNCORRECTED_MOVE && pending.label().isSpam()) {
          // A swept message was expunged from Junk, so its initial ham label is removed.
          model.getTrainer().untrain(state.fingerprint(), LabelSource::isInitialSyncOfInbox);
        }
      } else if (pending.source().isCorrection()
          || model
              .getTrainer()
              .wouldTrain(state.fingerprint(), pending.label(), pending.source())) {
        (pending.source().isInitialSync() ? initialSyncCopies : copiesToLoad).add(copy.get());
      } else {
        syncState.save(state.withPendingTraining(null));
      }
    }
    // Junk and INBOX use the quota first, because classification needs their examples.
    Map<Boolean, List<MessageCopy>> copiesByIsDeferrable =
        initialSyncCopies.stream()
            .sorted(Comparator.comparing(TrainingStep::isDeferrable))
            .limit(remainingQuota)
            .collect(partitioningBy(TrainingStep::isDeferrable));
    copiesToLoad.addAll(copiesByIsDeferrable.getOrDefault(false, List.of()));
    return new Selection(copiesToLoad, copiesByIsDeferrable.getOrDefault(true, List.of()));
  }

  private static boolean isDeferrable(MessageCopy initialSyncCopy) {
    return initialSyncCopy.getRole() != FolderRole.JUNK
        && initialSyncCopy.getRole() != FolderRole.INBOX;
  }

  private void trainMessage(FeatureLoader.LoadedMessage message, List<Runnable> notifications) {
    MessageState state = requireNonNull(syncState.findMessageState(message.copy().fingerprint()));
    PendingTraining pending = requireNonNull(state.pendingTraining());
    // Bulk mail is filed by its headers, which spam has too, and would displace reviewed examples.
    boolean isUnreviewedBulkMail =
        pending.source() == LabelSource.UNCORRECTED_MOVE
            && pending.label().isFolder()
            && message.features().sender().mailing().category() != MailCategory.NONE;
    if (!isUnreviewedBulkMail
        && MessageStateRules.shouldTrain(pending, message.markedSpam())
        && model.getTrainer().train(message.features(), pending.label(), pending.source())) {
      if (pending.source().isInitialSync()) {
        initialCountsByFolder.merge(message.copy().folder(), 1, Integer::sum);
      } else {
        notifications.add(() ->
            context.listener().onTrained(pending.label(), pending.source(), message.summary()));
      }
    }
    if (pending.source() == LabelSource.SPAM_CORRECTION) {
      model
          .getSenderRules()
          .recordCorrection(
              message.features().sender(), pending.label().isSpam(), context.clock().instant());
    }
    if (pending.source().isCorrection()) {
      recordCorrection(message, pending);
    }
    syncState.save(state.withPendingTraining(null));
  }

  private void recordCorrection(FeatureLoader.LoadedMessage message, PendingTraining pending) {
    long fingerprint = message.copy().fingerprint();
    Double lastSpamProbability =
        syncState.getHistory().findByFingerprint(fingerprint).stream()
            .findFirst()
            .map(HistoryEvent::spamProbability)
            .orElse(null);
    syncState
        .getHistory()
        .addEvent(
            new HistoryEvent(
                context.clock().instant(),
                HistoryEvent.Kind.CORRECTED,
                fingerprint,
                requireNonNull(pending.previousLabel()),
                pending.label(),
                message.copy().folder().name(),
                lastSpamProbability,
                OverrideReason.NONE,
                message.summary(),
                false));
  }

  private void refreshExampleTokens(List<TrainingExample> examples) {
    featureLoader.loadInBatches(
        "Retraining",
        examples.stream()
            .flatMap(example -> syncState.findCopies(example.fingerprint()).stream().limit(1))
            .toList(),
        batch ->
            syncState.runInTransaction(() ->
                batch.forEach(message -> model.getTrainer().refreshTokens(message.features()))));
  }
}
