package mailsift.model;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mailsift.classifier.Classifier;
import mailsift.classifier.Label;
import mailsift.classifier.LabeledTokens;
import mailsift.classifier.ModelUpdate;
import mailsift.mail.MailCategory;
import mailsift.util.FairShares;

/** Keeps the classifier state equal to the sum of the training examples. */
final class ModelUpdater {
  private final Classifier classifier;
  private final ExampleRepository examples;
  private final String tokenizerVersion;
  private final int maxExamplesPerBinaryClass;
  private final Map<MailCategory, Label> starterFolders;

  ModelUpdater(
      Classifier classifier,
      ExampleRepository examples,
      String tokenizerVersion,
      int maxExamplesPerBinaryClass,
      Map<MailCategory, Label> starterFolders) {
    this.starterFolders = starterFolders;
    this.classifier = classifier;
    this.examples = examples;
    this.tokenizerVersion = tokenizerVersion;
    this.maxExamplesPerBinaryClass = maxExamplesPerBinaryClass;
  }

  /** Resets the counts if the classifier, tokenizer version or sorted folders have changed. */
  void resetIfSignatureChanged() {
    if (hasSignatureChanged()) {
      resetCounts();
    }
  }

  boolean hasSignatureChanged() {
    return !examples.getModelSignature().equals(buildModelSignature());
  }

  /** Clears the classifier state and marks every retained example as pending. */
  void resetCounts() {
    examples.getClassifierState().clear();
    examples.findRetained().forEach(example -> examples.update(example.withUpdate(null, false)));
    examples.saveModelSignature(buildModelSignature());
  }

  /** Trains on the pending examples, or on all if {@link RetrainingPolicy} requires it. */
  void applyPendingUpdates() {
    resetIfSignatureChanged();
    if (!examples.hasPendingUpdates(tokenizerVersion)) {
      return;
    }
    evictExcessExamples();
    List<TrainingExample> currentExamples =
        examples.findRetained().stream()
            .filter(example ->
                TokenizerVersions.areCompatible(example.tokenizerVersion(), tokenizerVersion))
            .toList();
    Set<Long> hamSenders = findSendersCorrectedToHam(currentExamples);
    List<TrainingExample> activeExamples = new ArrayList<>();
    for (TrainingExample example : currentExamples) {
      if (example.label().isSpam()
          && !example.source().isUserAssigned()
          && hamSenders.contains(example.sender().keyHash())) {
        suppressUpdate(example);
      } else {
        activeExamples.add(
            ModelUpdate.SUPPRESSED.equals(example.update())
                ? example.withUpdate(null, false)
                : example);
      }
    }
    if (RetrainingPolicy.needsFullRetraining(activeExamples)) {
      retrainAll(RetrainingPolicy.orderForRetraining(activeExamples));
    } else {
      activeExamples.stream()
          .filter(example -> example.update() == null)
          .forEach(this::trainIncrementally);
    }
  }

  /** Evicts from each class that exceeds its limit, oldest first and corrections last. */
  void evictExcessExamples() {
    Map<Label, Long> countsByLabel = examples.countRetainedByLabel(tokenizerVersion);
    if (countsByLabel.getOrDefault(Label.SPAM, 0L) <= maxExamplesPerBinaryClass
        && MinimumTrainingSize.countHam(countsByLabel) <= maxExamplesPerBinaryClass) {
      return;
    }
    Map<Label, List<TrainingExample>> examplesByLabel =
        examples.findRetained().stream().collect(groupingBy(TrainingExample::label));
    Map<Label, Long> hamClassLimits =
        FairShares.allocate(
            examplesByLabel.keySet().stream().filter(label -> !label.isSpam()).sorted().toList(),
            label -> examplesByLabel.getOrDefault(label, List.of()).size(),
            maxExamplesPerBinaryClass);
    for (List<TrainingExample> classExamples : examplesByLabel.values()) {
      long limit =
          hamClassLimits.getOrDefault(
              classExamples.getFirst().label(), (long) maxExamplesPerBinaryClass);
      RetrainingPolicy.orderByAge(classExamples).stream()
          .sorted(comparing(example -> example.source().isCorrection()))
          .limit(Math.max(0, classExamples.size() - limit))
          .forEach(example -> {
            revertUpdate(example);
            examples.update(example.asEvicted());
          });
    }
  }

  void revertUpdate(TrainingExample example) {
    ModelUpdate update = example.update();
    if (update != null && !update.equals(ModelUpdate.SUPPRESSED)) {
      classifier.untrain(examples.getClassifierState(), examples.loadTokens(example), update);
    }
  }

  /**
   * Returns the hashes of the senders whose latest spam correction was to ham. The provider's
   * filter may keep junking their messages, so their implicit spam labels are suppressed.
   */
  private static Set<Long> findSendersCorrectedToHam(List<TrainingExample> examplesOldestFirst) {
    Set<Long> hamSenders = new HashSet<>();
    for (TrainingExample example : examplesOldestFirst) {
      if (example.source().isSpamCorrection() && example.label().isSpam()) {
        hamSenders.remove(example.sender().keyHash());
      } else if (example.source().isSpamCorrection()
          && example.sender().keyHash() != SenderIdentity.NO_SENDER_HASH) {
        hamSenders.add(example.sender().keyHash());
      }
    }
    return hamSenders;
  }

  private String buildModelSignature() {
    return tokenizerVersion
        + " "
        + classifier.getSignature()
        + (starterFolders.isEmpty() ? "" : " " + new TreeMap<>(starterFolders));
  }

  private void suppressUpdate(TrainingExample example) {
    if (!ModelUpdate.SUPPRESSED.equals(example.update())) {
      revertUpdate(example);
      examples.update(example.withUpdate(ModelUpdate.SUPPRESSED, false));
    }
  }

  private void trainIncrementally(TrainingExample example) {
    examples.update(
        example.withUpdate(
            classifier.train(examples.getClassifierState(), toLabeledTokens(example)), false));
  }

  private void retrainAll(List<TrainingExample> orderedExamples) {
    examples.getClassifierState().clear();
    List<ModelUpdate> updates =
        classifier.trainAll(
            examples.getClassifierState(),
            orderedExamples.stream().map(this::toLabeledTokens).toList());
    for (int i = 0; i < orderedExamples.size(); i++) {
      examples.update(orderedExamples.get(i).withUpdate(updates.get(i), true));
    }
  }

  private LabeledTokens toLabeledTokens(TrainingExample example) {
    return new LabeledTokens(
        selectTrainingLabel(example),
        example.source().getTrust(),
        examples.prefetchTokens(example));
  }

  /** Ham gets the starter folder of its category as a weak label, unless the user chose INBOX. */
  private Label selectTrainingLabel(TrainingExample example) {
    return example.label().equals(Label.HAM) && !example.source().isFolderCorrection()
        ? starterFolders.getOrDefault(example.sender().category(), Label.HAM)
        : example.label();
  }
}
