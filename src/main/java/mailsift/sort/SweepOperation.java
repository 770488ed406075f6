package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mailsift.classifier.Label;
import mailsift.mail.DigestHeader;
import mailsift.mail.Fingerprint;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UidRange;
import mailsift.model.AccountModel;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryEvent;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.MoveEligibility;
import mailsift.state.PendingMove;
import mailsift.state.SweepCheckpoint;
import mailsift.state.SweepScope;
import mailsift.state.SyncStateRepository;
import mailsift.util.MailsiftException;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the existing messages of INBOX, newest first. A message that was classified on
 * delivery can still be filed, but is not moved as spam. It runs in batches, so that sync cycles
 * can run between them and an interrupted sweep repeats at most one batch.
 */
public final class SweepOperation {
  private static final int BATCH_SIZE = 500;

  /**
   * The messages that remain to be classified.
   *
   * @param appliesMoves whether messages are moved, rather than only reported
   * @param isResumed whether the plan continues from a checkpoint
   * @param uids in ascending order
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Plan(
      SweepScope scope,
      boolean appliesMoves,
      boolean isResumed,
      Instant startTime,
      long uidValidity,
      long[] uids) {
    public Stream<Batch> splitIntoBatches() {
      return IntStream.iterate(
              uids.length, endIndex -> endIndex > 0, endIndex -> endIndex - BATCH_SIZE)
          .mapToObj(endIndex ->
              new Batch(
                  new Plan(
                      scope,
                      appliesMoves,
                      isResumed,
                      startTime,
                      uidValidity,
                      Arrays.copyOfRange(uids, Math.max(0, endIndex - BATCH_SIZE), endIndex)),
                  endIndex <= BATCH_SIZE));
    }
  }

  /** A UID range of a plan, processed in one transaction. */
  public record Batch(Plan subplan, boolean isLast) {}

  /**
   * The result of one batch.
   *
   * @param moves the moves performed, or only reported if the plan does not apply them, newest
   *     first
   */
  public record BatchResult(int classifiedCount, List<HistoryEvent> moves) {}

  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private final SortOptions options;
  private final Runnable syncAndTrain;
  private final Runnable completePendingMoves;

  SweepOperation(
      SortContext context,
      AccountModel model,
      SortOptions options,
      Runnable syncAndTrain,
      Runnable completePendingMoves) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
    this.options = options;
    this.syncAndTrain = syncAndTrain;
    this.completePendingMoves = completePendingMoves;
  }

  /** Selects the candidates in {@code scope}, resuming from a checkpoint that covers it. */
  public Plan createPlan(SweepScope scope, boolean appliesMoves) {
    (appliesMoves ? completePendingMoves : syncAndTrain).run();
    if (!model.canMoveMessages()) {
      throw new MailsiftException(model.describeTrainingAdvice().orElseThrow());
    }
    Folder inbox = syncState.getInboxState().folder();
    long[] candidateUids =
        context
            .mailStore()
            .searchWithoutUserActionFlags(inbox, scope.getIgnoredFlags(), scope.since());
    SweepCheckpoint checkpoint = appliesMoves ? syncState.findSweepCheckpoint() : null;
    long[] remainingUids =
        checkpoint == null
                || checkpoint.uidValidity() != inbox.uidValidity()
                || !checkpoint.scope().covers(scope)
            ? new long[0]
            : Arrays.stream(candidateUids).filter(uid -> uid < checkpoint.lowestUid()).toArray();
    return checkpoint != null && remainingUids.length > 0
        ? new Plan(
            scope, appliesMoves, true, checkpoint.startTime(), inbox.uidValidity(), remainingUids)
        : new Plan(
            scope,
            appliesMoves,
            false,
            context.clock().instant(),
            inbox.uidValidity(),
            candidateUids);
  }

  /** Classifies the messages of {@code batch}, and stops after {@code maxMoves} moves. */
  public BatchResult runBatch(Batch batch, int maxMoves) {
    Plan plan = batch.subplan();
    FolderSyncState inbox = syncState.getInboxState();
    if (inbox.folder().uidValidity() != plan.uidValidity()) {
      throw new MailsiftException(
          "UIDVALIDITY of INBOX changed from %s to %s. Run the sweep again."
              .formatted(plan.uidValidity(), inbox.folder().uidValidity()));
    }
    List<FeatureLoader.LoadedMessage> messages = loadMessages(inbox, plan);
    BatchResult result =
        model.callWithCurrentCounts(() -> classifyBatch(messages, batch, maxMoves));
    if (!plan.appliesMoves() || result.moves().isEmpty()) {
      return result;
    }
    completePendingMoves.run();
    return new BatchResult(
        result.classifiedCount(),
        result.moves().stream()
            .flatMap(move ->
                syncState.getHistory().findByFingerprint(move.fingerprint()).stream()
                    .filter(HistoryEvent::isMove)
                    .limit(1))
            .toList());
  }

  private List<FeatureLoader.LoadedMessage> loadMessages(FolderSyncState inbox, Plan plan) {
    Folder folder = inbox.folder();
    Map<Long, MessageFlags> flagsByUid =
        new TreeMap<>(
            context.mailStore().fetchFlags(folder, Arrays.stream(plan.uids()).boxed().toList()));
    Map<Long, Long> fingerprintsByUid = new HashMap<>();
    syncState
        .findCopiesInRange(
            folder, new UidRange(plan.uids()[0], plan.uids()[plan.uids().length - 1]))
        .forEach(copy -> fingerprintsByUid.put(copy.uid(), copy.fingerprint()));
    // An unknown UID at or above minUid was added after the last sync, so it is skipped.
    flagsByUid
        .keySet()
        .removeIf(uid -> {
          Long fingerprint = fingerprintsByUid.get(uid);
          return fingerprint == null
              ? uid >= inbox.minUid()
              : !canSweepMessage(
                  fingerprint, syncState.findMessageState(fingerprint), List.of(), plan);
        });
    long remainingQuota = context.mailStore().getRemainingDownloadMessageCount();
    if (remainingQuota < flagsByUid.size()) {
      throw new MailsiftException(
          "The sweep stopped at the provider's daily download limit (messages in the next batch: %s, remaining quota: %s). Run it again tomorrow, or with --since."
              .formatted(flagsByUid.size(), remainingQuota));
    }
    List<FeatureLoader.LoadedMessage> messages = new ArrayList<>();
    new BatchFetcher(context.mailStore(), context.parser())
        .fetchInBatches(
            folder,
            List.copyOf(flagsByUid.keySet()),
            MailStore.FetchScope.FULL,
            (fetched, message) -> {
              MessageFlags flags = requireNonNull(flagsByUid.get(fetched.uid()));
              MessageCopy copy =
                  new MessageCopy(folder, fetched.uid(), Fingerprint.compute(message), flags);
              return fetched.internalDate().isBefore(plan.scope().since())
                      || DigestHeader.findEndTime(message).isPresent()
                  ? Optional.<FeatureLoader.LoadedMessage>empty()
                  : Optional.of(
                      FeatureLoader.LoadedMessage.of(
                          copy, message, model.extractClassificationFeatures(message)));
            },
            batch -> batch.flatMap(Optional::stream).forEach(messages::add));
    messages.sort(Comparator.comparingLong(message -> -message.copy().uid()));
    return messages;
  }

  private BatchResult classifyBatch(
      List<FeatureLoader.LoadedMessage> messages, Batch batch, int maxMoves) {
    Plan plan = batch.subplan();
    List<HistoryEvent> moves = new ArrayList<>();
    int classifiedCount = 0;
    for (FeatureLoader.LoadedMessage message : messages) {
      if (moves.size() == maxMoves) {
        break;
      }
      MessageCopy copy = message.copy();
      List<MessageCopy> copies = new ArrayList<>(syncState.findCopies(copy.fingerprint()));
      copies.removeIf(
          knownCopy -> knownCopy.uid() == copy.uid() && knownCopy.folder().equals(copy.folder()));
      copies.add(copy);
      MessageState state = syncState.findMessageState(copy.fingerprint());
      if (canSweepMessage(copy.fingerprint(), state, copies, plan)) {
        classifiedCount++;
        classifyMessage(message, state, copies, plan.appliesMoves()).ifPresent(moves::add);
      }
    }
    if (plan.appliesMoves()) {
      syncState.saveSweepCheckpoint(
          batch.isLast() || moves.size() == maxMoves
              ? null
              : new SweepCheckpoint(
                  plan.scope(), plan.uidValidity(), plan.uids()[0], plan.startTime()));
    }
    return new BatchResult(classifiedCount, List.copyOf(moves));
  }

  private Optional<HistoryEvent> classifyMessage(
      FeatureLoader.LoadedMessage message,
      @Nullable MessageState state,
      List<MessageCopy> copies,
      boolean appliesMoves) {
    long fingerprint = message.copy().fingerprint();
    AccountModel.Decision decision =
        model
            .computeWithoutExample(
                fingerprint, () -> ClassificationStep.decide(message, model, options))
            .orElse(null);
    if (decision == null) {
      return Optional.empty();
    }
    Label label = LocationLabels.ofPrediction(decision.prediction());

    if (state != null && state.predictedLabel() != null && !LocationLabels.isSortedFolder(label)) {
      return Optional.empty();
    }
    // A preview does not create a missing unsure folder.
    Optional<HistoryEvent> move =
        UnsureFolder.findDestinationFolder(context, label)
            .or(() ->
                options.unsureFolder().filter(_ -> !appliesMoves && LocationLabels.isUnsure(label)))
            .map(destinationFolder ->
                message.toEvent(
                    context.clock().instant(),
                    appliesMoves ? HistoryEvent.Kind.SWEPT : HistoryEvent.Kind.WOULD_MOVE,
                    decision,
                    destinationFolder,
                    options.shouldMarkRead(message.copy(), label)));
    if (appliesMoves && move.isPresent()) {
      syncState.save(MessageState.ofSwept(fingerprint, label));
      for (MessageCopy copy : copies) {
        syncState.save(copy);
        syncState.getPendingMoves().save(new PendingMove(copy, move.get(), false));
      }
    }
    return move;
  }

  /** An earlier prediction does not exclude filing, since the folder may be newer than it. */
  private boolean canSweepMessage(
      long fingerprint, @Nullable MessageState state, List<MessageCopy> copies, Plan plan) {

    return MoveEligibility.canSweepMessage(
        state == null || model.getSortedFolders().isEmpty()
            ? state
            : state.withPrediction(null, state.awaitsClassification()),
        model.findExample(fingerprint),
        copies,
        plan.scope().getIgnoredFlags());
  }
}
