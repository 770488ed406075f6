package mailsift.classifier;

import java.util.function.Supplier;

/**
 * A training example. {@code tokens} decodes lazily and on any thread, because a full retraining
 * has thousands of examples.
 */
public record LabeledTokens(Label label, LabelTrust trust, Supplier<long[][]> tokens) {
  /** The reliability of a label, by its origin. */
  public enum LabelTrust {
    /** The user moved the message between spam and ham. */
    CORRECTION,
    /** The user chose the label in another way. */
    EXPLICIT,
    /** The label was inferred from the message's location or flags. */
    IMPLICIT,
    /** The message is unread, so no one has checked that it is ham. */
    UNREVIEWED,
    /**
     * A pseudo-label: the classifier's own prediction, which cannot be used to measure its
     * accuracy.
     */
    SELF_TRAINED;

    boolean mayBeNoisy() {
      return this == IMPLICIT || this == UNREVIEWED || this == SELF_TRAINED;
    }
  }
}
