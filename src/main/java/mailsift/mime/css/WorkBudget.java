package mailsift.mime.css;

/** Bounds the work on the styles of one document, which could reach rules times elements. */
final class WorkBudget {
  /** A step is about the cost of matching one simple selector against one element. */
  private static final int MAX_STEPS = 10_000_000;

  /** The cost of a parsed selector or declaration, which also occupies memory. */
  static final int STEPS_PER_PARSED_ITEM = 50;

  private long remainingSteps = MAX_STEPS;

  /** Returns whether {@code stepCount} steps were available. */
  boolean trySpend(long stepCount) {
    remainingSteps -= stepCount;
    return !isExhausted();
  }

  long getRemainingSteps() {
    return remainingSteps;
  }

  void exhaust() {
    remainingSteps = -1;
  }

  boolean isExhausted() {
    return remainingSteps < 0;
  }
}
