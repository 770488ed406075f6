package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.mail.FilterHeaders;
import mailsift.mail.Message;
import mailsift.mail.MessageSummary;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MessageCopy;
import mailsift.model.AccountModel;
import mailsift.model.MessageFeatures;
import mailsift.state.HistoryEvent;
import mailsift.state.LocationLabels;
import mailsift.util.AccountMemory;
import mailsift.util.ProgressMonitor;

/** Fetches copies and extracts their features. */
final class FeatureLoader {
  /**
   * A fetched copy with its features.
   *
   * @param markedSpam whether the headers of a server-side filter mark the message as spam
   * @param hasServerSpamVerdict whether those headers are the receiving server's
   */
  record LoadedMessage(
      MessageCopy copy,
      MessageSummary summary,
      boolean markedSpam,
      boolean hasServerSpamVerdict,
      MessageFeatures features) {
    static LoadedMessage of(MessageCopy copy, Message message, MessageFeatures features) {
      return new LoadedMessage(
          copy,
          MessageSummary.of(message),
          FilterHeaders.isMarkedSpam(message),
          FilterHeaders.hasServerSpamVerdict(message),
          features);
    }

    /** Returns the history event that records {@code decision} for this message. */
    HistoryEvent toEvent(
        Instant time,
        HistoryEvent.Kind kind,
        AccountModel.Decision decision,
        String folder,
        boolean marksRead) {
      Prediction prediction = decision.prediction();
      return new HistoryEvent(
          time,
          kind,
          copy.fingerprint(),
          Label.HAM,
          LocationLabels.ofPrediction(prediction),
          folder,
          prediction.getSpamProbability(),
          decision.overrideReason(),
          summary,
          marksRead);
    }
  }

  private final SortContext context;
  private final BiFunction<MessageCopy, Message, MessageFeatures> extractor;

  private FeatureLoader(
      SortContext context, BiFunction<MessageCopy, Message, MessageFeatures> extractor) {
    this.context = context;
    this.extractor = extractor;
  }

  static FeatureLoader forTraining(SortContext context, AccountModel model) {
    return new FeatureLoader(
        context, (copy, message) -> model.extractFeatures(message, copy.fingerprint()));
  }

  /** It loads faster, but its features must not be used for training. */
  static FeatureLoader forClassification(SortContext context, AccountModel model) {
    return new FeatureLoader(context, (_, message) -> model.extractClassificationFeatures(message));
  }

  /**
   * Passes the loaded {@code copies} to {@code batchConsumer}, omitting those that are expunged or
   * cannot be fetched. Each batch comes from one folder.
   */
  void loadInBatches(
      String taskName, List<MessageCopy> copies, Consumer<Stream<LoadedMessage>> batchConsumer) {
    try (ProgressMonitor.Task task = context.progress().startTask(taskName, copies.size())) {
      loadInBatches(task, copies, batchConsumer);
    }
  }

  void loadInBatches(
      ProgressMonitor.Task task,
      List<MessageCopy> copies,
      Consumer<Stream<LoadedMessage>> batchConsumer) {
    groupByFolder(copies)
        .forEach((folder, copiesByUid) ->
            new BatchFetcher(context.mailStore(), context.parser())
                .fetchInBatches(
                    folder,
                    List.copyOf(copiesByUid.keySet()),
                    MailStore.FetchScope.FULL,
                    (fetched, message) -> {
                      MessageCopy copy = requireNonNull(copiesByUid.get(fetched.uid()));
                      return LoadedMessage.of(copy, message, extractor.apply(copy, message));
                    },
                    batch -> batchConsumer.accept(batch.peek(_ -> task.advance(1)))));
  }

  /** Splits {@code copies} into batches from one folder each, in the order of loading. */
  static List<List<MessageCopy>> splitIntoBatches(List<MessageCopy> copies) {
    return groupByFolder(copies).values().stream()
        .flatMap(copiesByUid ->
            copiesByUid.values().stream()
                .gather(Gatherers.windowFixed(AccountMemory.MAX_BATCH_SIZE)))
        .toList();
  }

  /** Descending precedence makes the examples of Archive newer than those of other folders. */
  private static Map<Folder, Map<Long, MessageCopy>> groupByFolder(List<MessageCopy> copies) {
    Map<Folder, Map<Long, MessageCopy>> copiesByFolder =
        new TreeMap<>(
            Comparator.comparingInt((Folder folder) -> folder.getRole().getPrecedence())
                .reversed()
                .thenComparing(Folder::name));
    for (MessageCopy copy : copies) {
      copiesByFolder.computeIfAbsent(copy.folder(), _ -> new TreeMap<>()).put(copy.uid(), copy);
    }
    return copiesByFolder;
  }
}
