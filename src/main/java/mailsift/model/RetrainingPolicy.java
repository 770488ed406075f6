package mailsift.model;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import mailsift.classifier.StratifiedOrder;

/**
 * Decides when to retrain on all examples, and in which order. An example's weight depends on the
 * preceding examples, so a long run of one class biases the model until a full retraining
 * interleaves it with the other classes.
 */
final class RetrainingPolicy {
  /**
   * A run (the bulk examples of one class since the last full retraining) is long if it has at
   * least {@code 1 / LONG_RUN_DIVISOR} of its class's examples.
   */
  private static final int LONG_RUN_DIVISOR = 10;

  /** This many pending examples count as bulk input, whatever their label source. */
  private static final int MIN_BULK_PENDING_COUNT = 20;

  private RetrainingPolicy() {}

  /**
   * Whether the examples added since the last full retraining include a long run of one class, or
   * at least {@code 1 / LONG_RUN_DIVISOR} as many spam corrections as there are spam examples.
   */
  static boolean needsFullRetraining(List<TrainingExample> examples) {
    long spamCount = 0;
    long correctionCount = 0;
    long pendingCount = 0;
    long bulkCount = 0;
    for (TrainingExample example : examples) {
      spamCount += example.label().isSpam() ? 1 : 0;
      pendingCount += example.update() == null ? 1 : 0;
      correctionCount +=
          !example.fromFullRetraining() && example.source().isSpamCorrection() ? 1 : 0;
      bulkCount += !example.fromFullRetraining() && example.source().isBulk() ? 1 : 0;
    }
    if (spamCount >= MinimumTrainingSize.MIN_SPAM_EXAMPLES
        && correctionCount * LONG_RUN_DIVISOR >= spamCount) {
      return true;
    }
    boolean isBurst = pendingCount >= MIN_BULK_PENDING_COUNT;
    return (isBurst || bulkCount > 0)
        && groupByLabel(examples).stream()
            .anyMatch(classExamples -> hasLongRun(classExamples, isBurst));
  }

  private static boolean hasLongRun(List<TrainingExample> classExamples, boolean isBurst) {
    long runLength =
        classExamples.stream()
            .filter(example -> !example.fromFullRetraining())
            .filter(example -> example.source().isBulk() || (isBurst && example.update() == null))
            .count();
    return runLength * LONG_RUN_DIVISOR >= classExamples.size();
  }

  /**
   * Returns {@code examplesOldestFirst} of one class in the order of their messages' age. The
   * initial sync trains INBOX first, although the other folders hold older mail.
   */
  static List<TrainingExample> orderByAge(List<TrainingExample> examplesOldestFirst) {
    List<TrainingExample> ordered = new ArrayList<>(examplesOldestFirst);
    long inboxCount =
        ordered.stream().takeWhile(example -> example.source().isInitialSyncOfInbox()).count();
    long initialCount =
        ordered.stream().takeWhile(example -> example.source().isInitialSync()).count();
    Collections.rotate(ordered.subList(0, (int) initialCount), (int) -inboxCount);
    return ordered;
  }

  /** Approximates delivery order: the bulk examples interleaved by class, then the others. */
  static List<TrainingExample> orderForRetraining(List<TrainingExample> examplesOldestFirst) {
    List<TrainingExample> bulkExamples =
        examplesOldestFirst.stream().filter(example -> example.source().isBulk()).toList();
    return Stream.concat(
            StratifiedOrder.interleave(
                groupByLabel(bulkExamples).stream().map(RetrainingPolicy::orderByAge).toList())
                .stream(),
            examplesOldestFirst.stream().filter(example -> !example.source().isBulk()))
        .toList();
  }

  private static Collection<List<TrainingExample>> groupByLabel(List<TrainingExample> examples) {
    return examples.stream()
        .collect(groupingBy(TrainingExample::label, TreeMap::new, toList()))
        .values();
  }
}
