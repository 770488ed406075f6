package mailsift.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mailsift.classifier.Classifier;
import mailsift.classifier.Label;
import mailsift.mail.MailCategory;

/** Adds, replaces and removes the training examples of a model. */
public final class Trainer {
  private final Classifier classifier;
  private final ExampleRepository examples;
  private final String tokenizerVersion;
  private final ModelUpdater updater;

  Trainer(
      Classifier classifier,
      ExampleRepository examples,
      String tokenizerVersion,
      int maxExamplesPerBinaryClass,
      Map<MailCategory, Label> starterFolders) {
    this.classifier = classifier;
    this.examples = examples;
    this.tokenizerVersion = tokenizerVersion;
    updater =
        new ModelUpdater(
            classifier, examples, tokenizerVersion, maxExamplesPerBinaryClass, starterFolders);
  }

  /**
   * Stores {@code message} as an example that is pending until {@link #applyPendingUpdates}. An
   * existing example of the message is untrained and replaced if it is superseded, and otherwise
   * refreshed if it has the same label and outdated tokens. Repeating a call has no effect.
   *
   * @return whether anything changed
   */
  public boolean train(MessageFeatures message, Label label, LabelSource source) {
    return examples.callInTransaction(() -> {
      updater.resetIfSignatureChanged();
      TrainingExample existing = examples.find(message.fingerprint());
      LabelSource mergedSource = source;
      if (existing != null) {
        if (!existing.isSupersededBy(label, source)) {
          boolean needsNewTokens = existing.label().equals(label) && isOutdated(existing);
          if (needsNewTokens) {
            refreshTokens(message);
          }
          return needsNewTokens;
        }
        removeExample(existing);
        mergedSource = existing.mergeSource(label, source);
      }
      examples.insert(
          createExample(message, label, mergedSource),
          classifier.selectRetainedTokens(label, message.tokens()));
      return true;
    });
  }

  /**
   * Untrains and deletes the example for {@code fingerprint} if its source passes {@code
   * sourceFilter}.
   */
  public void untrain(long fingerprint, Predicate<LabelSource> sourceFilter) {
    TrainingExample example = examples.find(fingerprint);
    if (example != null && sourceFilter.test(example.source())) {
      updater.resetIfSignatureChanged();
      removeExample(requireNonNull(examples.find(fingerprint)));
    }
  }

  /**
   * Trains {@code messages} for the {@code train} command, and returns how many examples changed.
   */
  public int trainBatch(Label label, Stream<MessageFeatures> messages) {
    return examples.callInTransaction(() -> {
      int changedCount =
          messages
              .mapToInt(message -> train(message, label, LabelSource.TRAIN_COMMAND) ? 1 : 0)
              .sum();
      updater.evictExcessExamples();
      return changedCount;
    });
  }

  /**
   * Like {@link #trainBatch}, for messages that newer ones would evict immediately, and whose
   * tokens are therefore not needed.
   */
  public int trainEvicted(Label label, Set<Long> fingerprints) {
    return examples.callInTransaction(() -> {
      updater.resetIfSignatureChanged();
      int changedCount = fingerprints.size();
      for (long fingerprint :
          examples.insertEvictedIfAbsent(fingerprints, label, LabelSource.TRAIN_COMMAND)) {
        TrainingExample existing = requireNonNull(examples.find(fingerprint));
        if (existing.isSupersededBy(label, LabelSource.TRAIN_COMMAND)) {
          relabelAndEvict(existing, label);
        } else {
          changedCount--;
        }
      }
      return changedCount;
    });
  }

  private void relabelAndEvict(TrainingExample existing, Label label) {
    updater.revertUpdate(existing);
    LabelSource source = existing.mergeSource(label, LabelSource.TRAIN_COMMAND);
    TrainingExample example =
        new TrainingExample(
            existing.fingerprint(),
            existing.sender(),
            label,
            source,
            existing.tokenizerVersion(),
            null,
            false);
    // Corrections are evicted last, so a correction keeps its tokens.
    if (source.isCorrection() && existing.tokenizerVersion() != null) {
      long[][] tokens = examples.loadTokens(existing);
      examples.delete(existing);
      examples.insert(example, tokens);
    } else {
      examples.update(example.asEvicted());
    }
  }

  /** Relabels the retained examples of {@code oldLabel}, and leaves all examples pending. */
  public void renameLabel(Label oldLabel, Label newLabel) {
    resetCounts().stream()
        .filter(example -> example.label().equals(oldLabel))
        .forEach(example -> examples.update(example.withLabel(newLabel)));
  }

  /** Returns how many examples a change of the classifier or its folders has made pending. */
  public int countExamplesToRetrain() {
    return updater.hasSignatureChanged() ? examples.findRetained().size() : 0;
  }

  /** Evicts excess examples and adds the pending ones to the counts. */
  public void applyPendingUpdates() {
    examples.runInTransaction(updater::applyPendingUpdates);
  }

  /**
   * Whether {@link #train} would add an example for {@code fingerprint} or supersede its example.
   */
  public boolean wouldTrain(long fingerprint, Label label, LabelSource source) {
    TrainingExample existing = examples.find(fingerprint);
    return existing == null || existing.isSupersededBy(label, source);
  }

  /**
   * Returns the examples of another tokenizer version. Those of another family are excluded from
   * the counts.
   */
  public List<TrainingExample> findOutdatedExamples() {
    return examples.findOutdated(tokenizerVersion);
  }

  /** Clears the counts, and returns the examples left pending for {@link #applyPendingUpdates}. */
  public List<TrainingExample> resetCounts() {
    examples.runInTransaction(updater::resetCounts);
    return examples.findRetained();
  }

  /**
   * Replaces the stored tokens and sender of {@code message} if they differ, and leaves its example
   * pending. The label, its source and the order of the examples stay.
   */
  public void refreshTokens(MessageFeatures message) {
    updater.resetIfSignatureChanged();
    TrainingExample example = examples.find(message.fingerprint());
    if (example == null || example.tokenizerVersion() == null) {
      return;
    }
    TrainingExample refreshed = createExample(message, example.label(), example.source());
    if (isOutdated(example)
        || !example.sender().equals(refreshed.sender())
        || !hasSameTokens(example, message)) {
      updater.revertUpdate(example);
      examples.replace(
          refreshed, classifier.selectRetainedTokens(example.label(), message.tokens()));
    }
  }

  private void removeExample(TrainingExample example) {
    updater.revertUpdate(example);
    examples.delete(example);
  }

  private TrainingExample createExample(MessageFeatures message, Label label, LabelSource source) {
    return new TrainingExample(
        message.fingerprint(),
        SenderIdentity.of(message.sender()),
        label,
        source,
        tokenizerVersion,
        null,
        false);
  }

  private boolean hasSameTokens(TrainingExample example, MessageFeatures message) {
    return Arrays.deepEquals(
        sortTokens(examples.loadTokens(example)),
        sortTokens(classifier.selectRetainedTokens(example.label(), message.tokens())));
  }

  private static Object[] sortTokens(long[][] tokensByField) {
    return Arrays.stream(tokensByField)
        .map(field -> Arrays.stream(field).sorted().toArray())
        .toArray();
  }

  private boolean isOutdated(TrainingExample example) {
    return example.tokenizerVersion() != null
        && !example.tokenizerVersion().equals(tokenizerVersion);
  }
}
