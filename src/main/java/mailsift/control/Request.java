package mailsift.control;

import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import mailsift.account.Account;
import mailsift.account.AccountStatus;
import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.explain.Explainer;
import mailsift.explain.Explanation;
import mailsift.mail.Message;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.sort.SweepOperation;
import mailsift.sort.UndoOperation;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.state.ShortFingerprint;
import mailsift.state.SweepScope;
import mailsift.util.MailsiftException;
import mailsift.util.ParallelTasks;

/**
 * An operation on an account. It executes in the process that holds the account's lock, so the same
 * code runs with and without a daemon.
 *
 * <p>Each type has a {@link RequestName}. Its components, which must not be null, and its result
 * {@code A} are serialized by {@link ControlChannel}.
 */
public sealed interface Request<A> {
  A execute(Account account);

  /** Returns the account's state and statistics. */
  @RequestName("get-status")
  record GetStatus() implements Request<AccountStatus> {
    @Override
    public AccountStatus execute(Account account) {
      return account.getStatus();
    }
  }

  /** Returns the sorted folders of the last sync cycle. */
  @RequestName("get-sorted-folders")
  record GetSortedFolders() implements Request<List<GetSortedFolders.Destination>> {
    public record Destination(Label label, String folderName) {}

    @Override
    public List<Destination> execute(Account account) {
      return account.getSyncState().findSortedFolderNames().entrySet().stream()
          .map(entry -> new Destination(entry.getKey(), entry.getValue()))
          .toList();
    }
  }

  /** Returns the history events that match {@code filter}, newest first. */
  @RequestName("get-history")
  record GetHistory(HistoryRepository.Filter filter) implements Request<List<HistoryEvent>> {
    @Override
    public List<HistoryEvent> execute(Account account) {
      return account.getSyncState().getHistory().find(filter);
    }
  }

  /** Returns the current spam threshold. Unlike {@link GetHistory}, this loads the classifier. */
  @RequestName("get-threshold")
  record GetThreshold() implements Request<Double> {
    @Override
    public Double execute(Account account) {
      return account.getModel().getThreshold();
    }
  }

  /** Explains the prediction for {@code message}, the raw bytes of a message file. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  @RequestName("explain-file")
  record ExplainFile(byte[] message) implements Request<Explanation> {
    @Override
    public Explanation execute(Account account) {
      account.getModel().getTrainer().applyPendingUpdates();
      return new Explainer(account.getSyncState(), account.getModel())
          .explainFile(MimeReader.read(message));
    }
  }

  /**
   * Explains message {@code id}. If it cannot be fetched, the explanation uses stored data only.
   */
  @RequestName("explain-by-id")
  record ExplainById(ShortFingerprint id) implements Request<Explanation> {
    @Override
    public Explanation execute(Account account) {
      long fingerprint = account.resolveFingerprint(id);
      Explainer explainer = new Explainer(account.getSyncState(), account.getModel());
      Optional<Message> message;
      try {
        message = account.callWithSorter(false, sorter -> sorter.fetchMessage(fingerprint));
      } catch (MailsiftException e) {
        return explainer.explainUnreadableMessage(fingerprint, MailsiftException.describe(e));
      }
      account.getModel().getTrainer().applyPendingUpdates();
      return message.isPresent()
          ? explainer.explainKnownMessage(fingerprint, message.get())
          : explainer.explainUnreadableMessage(fingerprint, "It is in no watched folder any more.");
    }
  }

  /** Undoes the moves of the messages {@code ids}, and trains on each as a correction. */
  @RequestName("undo-by-ids")
  record UndoByIds(List<ShortFingerprint> ids) implements Request<List<UndoOperation.Result>> {
    @Override
    public List<UndoOperation.Result> execute(Account account) {
      List<Long> fingerprints = ids.stream().map(account::resolveFingerprint).toList();
      return account.callWithSorter(
          true, sorter -> sorter.getUndoOperation().undoByFingerprints(fingerprints));
    }
  }

  /** Undoes the moves of {@code kinds} made since {@code time}, without training. */
  @RequestName("undo-since")
  record UndoSince(Instant time, Set<HistoryEvent.Kind> kinds)
      implements Request<List<UndoOperation.Result>> {
    @Override
    public List<UndoOperation.Result> execute(Account account) {
      return account.callWithSorter(
          true, sorter -> sorter.getUndoOperation().undoSince(time, kinds));
    }
  }

  /**
   * Selects the messages in {@code scope}. The client then sends a {@link SweepBatch} for each
   * batch.
   */
  @RequestName("plan-sweep")
  record PlanSweep(SweepScope scope, boolean appliesMoves) implements Request<SweepOperation.Plan> {
    @Override
    public SweepOperation.Plan execute(Account account) {
      return account.callWithSorter(
          appliesMoves, sorter -> sorter.getSweepOperation().createPlan(scope, appliesMoves));
    }
  }

  /** Classifies {@code batch}, and moves at most {@code maxMoveCount} messages. */
  @RequestName("sweep-batch")
  record SweepBatch(SweepOperation.Batch batch, int maxMoveCount)
      implements Request<SweepOperation.BatchResult> {
    @Override
    public SweepOperation.BatchResult execute(Account account) {
      return account.callWithSorter(
          batch.subplan().appliesMoves(),
          sorter -> sorter.getSweepOperation().runBatch(batch, maxMoveCount));
    }
  }

  /** Verifies the database without modifying it, and returns a summary. */
  @RequestName("check")
  record VerifyDatabase() implements Request<String> {
    @Override
    public String execute(Account account) {
      return account.verifyDatabase();
    }
  }

  /** Returns a prediction for each of {@code messages}, in order. */
  @RequestName("classify")
  record Classify(List<byte[]> messages) implements Request<List<Prediction>> {
    @Override
    public List<Prediction> execute(Account account) {
      AccountModel model = account.getModel();
      return model.classify(
          ParallelTasks.map(
              messages, bytes -> model.extractClassificationFeatures(MimeReader.read(bytes))));
    }
  }

  /**
   * Stores {@code messages} as training examples of {@code label}, and returns how many were not
   * already trained. The client then sends {@link ApplyUpdates}.
   */
  @RequestName("train")
  record Train(Label label, List<byte[]> messages) implements Request<Integer> {
    @Override
    public Integer execute(Account account) {
      AccountModel model = account.getModel();
      return model
          .getTrainer()
          .trainBatch(
              label,
              ParallelTasks.map(
                      messages,
                      bytes ->
                          Optional.of(MimeReader.read(bytes))
                              .filter(Message::isTrainable)
                              .map(model::extractFeatures))
                  .flatMap(Optional::stream));
    }
  }

  /**
   * Like {@link Train}, for messages that the rest of the input would evict immediately, so that
   * only their {@code fingerprints} are needed.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  @RequestName("train-evicted")
  record TrainEvicted(Label label, long[] fingerprints) implements Request<Integer> {
    @Override
    public Integer execute(Account account) {
      return account
          .getModel()
          .getTrainer()
          .trainEvicted(label, LongStream.of(fingerprints).boxed().collect(toSet()));
    }
  }

  /**
   * Applies the pending model updates, and returns the resulting status. While a class lacks
   * examples, it leaves them to the first use of the model, because adding that class retrains on
   * all.
   */
  @RequestName("apply-updates")
  record ApplyUpdates() implements Request<AccountStatus> {
    @Override
    public AccountStatus execute(Account account) {
      if (account.getModel().canMoveMessages()) {
        account.getModel().getTrainer().applyPendingUpdates();
      }
      return account.getStatus();
    }
  }
}
