package mailsift.state;

import mailsift.classifier.Label;
import mailsift.model.LabelSource;
import mailsift.util.StoredName;
import org.jspecify.annotations.Nullable;

/**
 * The state of one message, which is retained after its last copy is removed.
 *
 * @param location the {@link LocationLabels label} of its most recent folder; null if it has none,
 *     as for a digest or a message seen only in Trash
 * @param predictedLabel null if it was not classified
 * @param pendingTraining the training that is not yet applied, if any
 */
public record MessageState(
    long fingerprint,
    @Nullable Label location,
    PlacementOrigin origin,
    boolean awaitsClassification,
    @Nullable Label predictedLabel,
    @Nullable PendingTraining pendingTraining) {

  /** What placed the message in its location. A sync cycle moves only {@code DELIVERY} messages. */
  public enum PlacementOrigin implements StoredName {
    UNKNOWN("UNKNOWN"),
    DELIVERY("DELIVERY"),
    MAILSIFT("MAILSIFT"),
    USER("OWNER"),
    /** The provider delivered the message to Junk, and it is probably a false positive. */
    PROVIDER("PROVIDER"),
    /** A digest that mailsift appended. */
    DIGEST("DIGEST");

    private final String storedName;

    PlacementOrigin(String storedName) {
      this.storedName = storedName;
    }

    @Override
    public String getStoredName() {
      return storedName;
    }
  }

  public static MessageState ofUnknownLocation(long fingerprint) {
    return new MessageState(fingerprint, null, PlacementOrigin.UNKNOWN, false, null, null);
  }

  public static MessageState ofDigest(long fingerprint) {
    return new MessageState(fingerprint, null, PlacementOrigin.DIGEST, false, null, null);
  }

  /** Returns the state of a swept message, which equals that of a classified new message. */
  public static MessageState ofSwept(long fingerprint, Label predictedLabel) {
    return new MessageState(
        fingerprint, Label.HAM, PlacementOrigin.DELIVERY, false, predictedLabel, null);
  }

  /**
   * Whether {@code BulkMoveGuard} deferred training as spam. This is one case of delayed training
   * ({@link PendingTraining#isDelayed}).
   */
  public boolean isTrainingDeferred() {
    return pendingTraining != null
        && pendingTraining.isDelayed()
        && pendingTraining.label().isSpam()
        && pendingTraining.source() != LabelSource.UNCORRECTED_MOVE;
  }

  public boolean isInJunk() {
    return Label.SPAM.equals(location);
  }

  public MessageState asDeliveredTo(Label newLocation) {
    return new MessageState(
        fingerprint, newLocation, PlacementOrigin.DELIVERY, true, null, pendingTraining);
  }

  public MessageState withLocation(Label newLocation, PlacementOrigin newOrigin) {
    return new MessageState(
        fingerprint, newLocation, newOrigin, false, predictedLabel, pendingTraining);
  }

  public MessageState withPrediction(
      @Nullable Label newPredictedLabel, boolean stillAwaitsClassification) {
    return new MessageState(
        fingerprint,
        location,
        origin,
        stillAwaitsClassification,
        newPredictedLabel,
        pendingTraining);
  }

  public MessageState withPendingTraining(@Nullable PendingTraining newPendingTraining) {
    return new MessageState(
        fingerprint, location, origin, awaitsClassification, predictedLabel, newPendingTraining);
  }
}
