package mailsift.model;

import mailsift.classifier.Label;
import mailsift.classifier.ModelUpdate;
import org.jspecify.annotations.Nullable;

/**
 * A labeled message and its contribution to the classifier state.
 *
 * @param tokenizerVersion the version that produced its tokens; null after eviction deleted them
 * @param update its contribution to the counts; null while pending and after eviction
 * @param fromFullRetraining whether {@code update} comes from a full retraining, not an incremental
 *     one
 */
public record TrainingExample(
    long fingerprint,
    SenderIdentity sender,
    Label label,
    LabelSource source,
    @Nullable String tokenizerVersion,
    @Nullable ModelUpdate update,
    boolean fromFullRetraining) {

  TrainingExample withLabel(Label newLabel) {
    return new TrainingExample(
        fingerprint, sender, newLabel, source, tokenizerVersion, update, fromFullRetraining);
  }

  TrainingExample withUpdate(@Nullable ModelUpdate newUpdate, boolean inFullRetraining) {
    return new TrainingExample(
        fingerprint, sender, label, source, tokenizerVersion, newUpdate, inFullRetraining);
  }

  public TrainingExample asEvicted() {
    return new TrainingExample(fingerprint, sender, label, source, null, null, false);
  }

  /** Whether an example with {@code newLabel} and {@code newSource} replaces this one. */
  boolean isSupersededBy(Label newLabel, LabelSource newSource) {
    boolean labelDiffers = !label.equals(newLabel);
    if (newSource.isUserAssigned()) {
      return labelDiffers || !source.isUserAssigned();
    }
    if (newSource.isInitialSync() && !label.isSpam() && newLabel.isFolder()) {
      // Ham in a renamed or newly configured sorted folder takes the label of that folder.
      return labelDiffers;
    }
    if (source == LabelSource.UNCORRECTED_MOVE) {
      return newSource != LabelSource.UNCORRECTED_MOVE
          && (labelDiffers || !newSource.isInitialSync());
    }
    // A swept message was labeled ham only because it was in INBOX.
    boolean movedBySweep = newSource == LabelSource.UNCORRECTED_MOVE && source.isWeak();
    return labelDiffers && !source.isUserAssigned() && (movedBySweep || !newSource.isWeak());
  }

  /**
   * Returns the source of the example that replaces this one. Within one binary class, a spam
   * correction is retained whatever {@code newSource} is, and an explicit source takes precedence
   * over an implicit one.
   */
  LabelSource mergeSource(Label newLabel, LabelSource newSource) {
    if (label.isSpam() != newLabel.isSpam()) {
      return newSource;
    } else if (source.isSpamCorrection()) {
      return newSource.isFolderCorrection()
          ? LabelSource.SPAM_AND_FOLDER_CORRECTION
          : LabelSource.SPAM_CORRECTION;
    }
    return source.isUserAssigned() && !newSource.isUserAssigned() ? source : newSource;
  }
}
