package mailsift.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mailsift.classifier.Label;

/** The minimum numbers of ham and spam examples below which no message is moved as spam. */
public final class MinimumTrainingSize {
  static final int MIN_SPAM_EXAMPLES = 10;
  private static final int MIN_HAM_EXAMPLES = 20;
  private static final String REMEDY =
      "Move spam to Junk, keep ham in INBOX or Archive, or use \"mailsift train\".";

  private MinimumTrainingSize() {}

  /** Returns text such as "3 more ham and 10 more spam", or empty if both minimums are met. */
  public static Optional<String> describeShortfall(Map<Label, Long> countsByLabel) {
    long spamCount = countsByLabel.getOrDefault(Label.SPAM, 0L);
    List<String> shortfall = new ArrayList<>();
    if (countHam(countsByLabel) < MIN_HAM_EXAMPLES) {
      shortfall.add((MIN_HAM_EXAMPLES - countHam(countsByLabel)) + " more ham");
    }
    if (spamCount < MIN_SPAM_EXAMPLES) {
      shortfall.add((MIN_SPAM_EXAMPLES - spamCount) + " more spam");
    }
    return shortfall.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", shortfall));
  }

  static String formatAdvice(String shortfall) {
    return "Nothing is moved until mailsift knows " + shortfall + ". " + REMEDY;
  }

  static String formatAdviceWhileFiling(String shortfall) {
    return "Mail is filed, but no spam is moved until mailsift knows " + shortfall + ". " + REMEDY;
  }

  /** Sums the counts of all classes except spam. */
  public static long countHam(Map<Label, Long> countsByLabel) {
    return countsByLabel.entrySet().stream()
        .filter(entry -> !entry.getKey().isSpam())
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
