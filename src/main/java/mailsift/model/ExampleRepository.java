package mailsift.model;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import mailsift.classifier.ClassifierState;
import mailsift.classifier.Label;
import mailsift.util.TransactionRunner;
import org.jspecify.annotations.Nullable;

/** Stores the training examples and the classifier state, which is the sum of their updates. */
public interface ExampleRepository extends TransactionRunner {
  /** Returns the mutable state. Call it in a transaction, which saves changes to the counts. */
  ClassifierState getClassifierState();

  /** Identifies the tokenizer, classifier and classes that produced the classifier state. */
  String getModelSignature();

  void saveModelSignature(String signature);

  @Nullable TrainingExample find(long fingerprint);

  /** Returns the spam corrections with {@code keyHash}, newest first, including evicted ones. */
  List<TrainingExample> findCorrectionsBySender(long keyHash);

  /** Like {@link #findCorrectionsBySender}, by {@link SenderIdentity#domainHash}. */
  List<TrainingExample> findCorrectionsByDomain(long domainHash);

  /** Returns the retained examples with {@code domainHash}, in any order. */
  List<TrainingExample> findByDomain(long domainHash);

  /** Returns the tokens by field. Their order within a field may differ from the inserted order. */
  default long[][] loadTokens(TrainingExample example) {
    return callInTransaction(() -> prefetchTokens(example).get());
  }

  /**
   * Reads the tokens in their stored form. Until the next change of an example, the result decodes
   * them as {@link #loadTokens} does, on any thread.
   */
  Supplier<long[][]> prefetchTokens(TrainingExample example);

  /** Returns the examples that are not evicted, oldest first. */
  List<TrainingExample> findRetained();

  /** Returns the retained examples whose version differs from {@code tokenizerVersion}. */
  List<TrainingExample> findOutdated(String tokenizerVersion);

  /** Whether an example that is compatible with {@code tokenizerVersion} has no update. */
  boolean hasPendingUpdates(String tokenizerVersion);

  /** Counts the examples in each class, including evicted ones. */
  Map<Label, Long> countByLabel();

  /**
   * Counts the retained examples in each class that are compatible with {@code tokenizerVersion}.
   */
  Map<Label, Long> countRetainedByLabel(String tokenizerVersion);

  /** Stores {@code example} as the newest. No example with its fingerprint may exist. */
  void insert(TrainingExample example, long[][] tokens);

  /**
   * Stores an evicted example for each of {@code fingerprints} that has no example.
   *
   * @return the fingerprints that already had one
   */
  List<Long> insertEvictedIfAbsent(Set<Long> fingerprints, Label label, LabelSource source);

  /** Replaces the retained example with the same fingerprint, which keeps its insertion order. */
  void replace(TrainingExample example, long[][] tokens);

  void delete(TrainingExample example);

  /** Saves the label, model update or eviction of {@code example}. Eviction deletes its tokens. */
  void update(TrainingExample example);
}
