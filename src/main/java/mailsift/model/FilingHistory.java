package mailsift.model;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import mailsift.classifier.Label;
import mailsift.mail.MailCategory;
import mailsift.mail.SenderMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Where the user has filed the mail of one list or bulk sender. It is derived from the stored
 * examples, so it changes when a move is reversed. Mail that was merely left in INBOX or where
 * mailsift put it is no evidence.
 *
 * @param placements the examples whose folder the user chose, newest first
 * @param isBulk whether the message, or at least half of {@code placements}, is bulk mail
 * @param includesSender whether one of {@code placements} has the message's own sender
 */
record FilingHistory(List<TrainingExample> placements, boolean isBulk, boolean includesSender) {
  /** The fraction of already filed mail that one folder must hold to receive later mail. */
  private static final double MIN_FOLDER_SHARE = 0.9;

  /** Selects the examples of the list of {@code sender}, or if there are none, of the sender. */
  static FilingHistory of(
      SenderMetadata sender, List<TrainingExample> examplesOldestFirst, ModelConfig modelConfig) {
    SenderIdentity identity = SenderIdentity.of(sender);
    Predicate<TrainingExample> isRelevant =
        example ->
            isSignIn(example.sender()) == isSignIn(identity) && isPlacement(example, modelConfig);
    List<TrainingExample> placements =
        examplesOldestFirst.stream()
            .filter(example -> identity.hasSameList(example.sender()))
            .filter(isRelevant)
            .toList();
    if (placements.isEmpty()) {
      placements =
          examplesOldestFirst.stream()
              .filter(example -> identity.hasSameDirectSender(example.sender()))
              .filter(isRelevant)
              .toList();
    }
    return new FilingHistory(
        placements.reversed(),
        isBulk(identity.category(), placements, modelConfig),
        placements.stream().anyMatch(example -> example.sender().keyHash() == identity.keyHash()));
  }

  /**
   * Returns the folder for the next message, or null to leave the choice to the classifier.
   *
   * @param predictedFolder the classifier's confident choice, or ham
   */
  @Nullable Label findFolder(Label predictedFolder, boolean isStarterPredicted) {
    if (placements.isEmpty()) {
      return null;
    }
    Label newestLabel = placements.getFirst().label();
    if (!newestLabel.isFolder()) {
      return isBulk || isStarterPredicted ? newestLabel : null;
    }
    boolean isPredictedFolderInUse =
        predictedFolder.isFolder()
            && placements.stream().anyMatch(example -> example.label().equals(predictedFolder));
    if (!isBulk || (alternatesBetweenFolders() && isPredictedFolderInUse)) {
      return null;
    }
    return isMove(placements.getFirst()) ? newestLabel : findDominantFolder();
  }

  /** Whether the user left the newest folder for another and returned, and so files by content. */
  private boolean alternatesBetweenFolders() {
    Label newestLabel = placements.getFirst().label();
    return placements.stream()
        .map(TrainingExample::label)
        .filter(Label::isFolder)
        .dropWhile(newestLabel::equals)
        .anyMatch(newestLabel::equals);
  }

  /** Mail that was already filed has no meaningful order, so it is counted. */
  private @Nullable Label findDominantFolder() {
    List<TrainingExample> alreadyFiled =
        placements.stream().takeWhile(example -> !isMove(example)).toList();
    return alreadyFiled.stream()
        .collect(groupingBy(TrainingExample::label, counting()))
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() >= MIN_FOLDER_SHARE * alreadyFiled.size())
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(null);
  }

  /** A person's occasional message with a bulk footer does not make that person a bulk sender. */
  private static boolean isBulk(
      MailCategory category, List<TrainingExample> placements, ModelConfig modelConfig) {
    long bulkCount =
        placements.stream()
            .filter(example ->
                example.sender().category() != MailCategory.NONE
                    || modelConfig.isStarterFolder(example.label()))
            .count();
    return (category != MailCategory.NONE && category != MailCategory.OTHER_BULK)
        || 2 * bulkCount >= placements.size();
  }

  private static boolean isPlacement(TrainingExample example, ModelConfig modelConfig) {
    LabelSource source = example.source();
    return example.label().equals(Label.HAM)
        ? source.isFolderCorrection()
        : modelConfig.sortedFolders().contains(example.label())
            && (source.isCorrection() || source.isBulk());
  }

  private static boolean isMove(TrainingExample example) {
    return example.source().isCorrection() || example.source() == LabelSource.ADDED_TO_FOLDER;
  }

  private static boolean isSignIn(SenderIdentity identity) {
    return identity.category() == MailCategory.SIGN_IN;
  }
}
