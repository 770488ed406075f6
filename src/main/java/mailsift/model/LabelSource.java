package mailsift.model;

import mailsift.classifier.Label;
import mailsift.classifier.LabeledTokens.LabelTrust;
import mailsift.util.StoredName;

/** The event from which a training example got its label. */
public enum LabelSource implements StoredName {
  /** The user moved the message into or out of Junk. */
  SPAM_CORRECTION("DRAGGED", LabelTrust.CORRECTION, "you moved it"),
  /** The user moved the message between ham classes: INBOX and the sorted folders. */
  FOLDER_CORRECTION("REFILED", LabelTrust.EXPLICIT, "you moved it"),
  /** A stored example whose spam correction to ham was followed by a folder correction. */
  SPAM_AND_FOLDER_CORRECTION("DRAGGED_REFILED", LabelTrust.CORRECTION, "you moved it"),
  TRAIN_COMMAND("TRAINED", LabelTrust.EXPLICIT, "you trained it"),
  INITIAL_SYNC("FOUND", LabelTrust.IMPLICIT, "it was already filed"),
  INITIAL_SYNC_INBOX("FOUND_IN_INBOX", LabelTrust.IMPLICIT, "it was already in INBOX"),
  INITIAL_SYNC_UNREAD("FOUND_UNREAD", LabelTrust.UNREVIEWED, "it was unread outside Junk"),
  ADDED_TO_FOLDER("FILED", LabelTrust.IMPLICIT, "it was filed there"),
  ARCHIVED("ARCHIVED", LabelTrust.IMPLICIT, "you archived it"),
  MOVED_TO_TRAINING_FOLDER("KEPT", LabelTrust.IMPLICIT, "you kept it"),
  ANSWERED_OR_FLAGGED("ANSWERED", LabelTrust.IMPLICIT, "you answered or flagged it"),
  JUNK_KEYWORD("KEYWORD", LabelTrust.IMPLICIT, "your mail client marked it"),
  READ_NOT_MOVED("STAYED", LabelTrust.IMPLICIT, "you read it and left it there"),
  UNCORRECTED_MOVE("UNCHALLENGED", LabelTrust.SELF_TRAINED, "it stayed where mailsift put it");

  private final String storedName;
  private final LabelTrust trust;
  private final String explanation;

  LabelSource(String storedName, LabelTrust trust, String explanation) {
    this.storedName = storedName;
    this.trust = trust;
    this.explanation = explanation;
  }

  @Override
  public String getStoredName() {
    return storedName;
  }

  public String getExplanation() {
    return explanation;
  }

  LabelTrust getTrust() {
    return trust;
  }

  /**
   * Whether the user assigned the label: its trust is CORRECTION or EXPLICIT. Every other label is
   * inferred from behavior or self-trained.
   */
  public boolean isUserAssigned() {
    return isCorrection() || this == TRAIN_COMMAND;
  }

  public boolean isCorrection() {
    return isSpamCorrection() || isFolderCorrection();
  }

  public boolean isSpamCorrection() {
    return this == SPAM_CORRECTION || this == SPAM_AND_FOLDER_CORRECTION;
  }

  boolean isFolderCorrection() {
    return this == FOLDER_CORRECTION || this == SPAM_AND_FOLDER_CORRECTION;
  }

  public boolean isInitialSync() {
    return this == INITIAL_SYNC || isInitialSyncOfInbox();
  }

  public boolean isInitialSyncOfInbox() {
    return this == INITIAL_SYNC_INBOX || this == INITIAL_SYNC_UNREAD;
  }

  /** Whether such examples tend to be added one class at a time instead of in delivery order. */
  boolean isBulk() {
    return isInitialSync() || this == TRAIN_COMMAND || this == ADDED_TO_FOLDER;
  }

  /**
   * Whether the label is inferred only from the location of the message, and so normally does not
   * supersede an existing label.
   */
  public boolean isWeak() {
    return isInitialSync()
        || this == MOVED_TO_TRAINING_FOLDER
        || this == READ_NOT_MOVED
        || this == UNCORRECTED_MOVE;
  }

  public static LabelSource ofUserMove(Label from, Label to) {
    return from.isSpam() == to.isSpam() ? FOLDER_CORRECTION : SPAM_CORRECTION;
  }
}
