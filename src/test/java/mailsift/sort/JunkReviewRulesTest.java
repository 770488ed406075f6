package mailsift.sort;

import static org.assertj.core.api.Assertions.assertThat;

import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.state.MessageStateRulesTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JunkReviewRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # verified | authentication failed | probability | predicted spam  | copies        | expected
          true       | false                 | 0.999       | false           | JUNK          | RESCUABLE
          true       | false                 |             | false           | JUNK          | RESCUABLE
          true       | false                 | 0.5         | false           | JUNK, JUNK    | RESCUABLE
          true       | false                 | 0.5         | false           | JUNK seen     | FALSE_POSITIVE
          true       | false                 | 0.5         | false           | JUNK flagged  | FALSE_POSITIVE
          true       | false                 | 0.5         | false           | JUNK answered | FALSE_POSITIVE
          true       | false                 | 0.5         | false           | JUNK deleted  | FALSE_POSITIVE
          true       | false                 | 0.5         | false           | JUNK $Junk    | FALSE_POSITIVE
          true       | false                 | 0.5         | false           | JUNK, TRASH   | FALSE_POSITIVE
          false      | false                 | 0.009       | false           | JUNK          | FALSE_POSITIVE
          false      | false                 | 0.011       | false           | JUNK          | SPAM
          false      | false                 |             | false           | JUNK          | SPAM
          false      | false                 | 0.001       | true            | JUNK          | SPAM
          false      | true                  | 0.001       | false           | JUNK          | SPAM
          false      | false                 | 0.001       | false           | JUNK seen     | FALSE_POSITIVE
          false      | false                 | 0.001       | false           | JUNK $Junk    | SPAM
          """)
  void reviewsNewMessageInJunk(
      boolean isVerified,
      boolean authenticationFailed,
      Double probability,
      boolean isPredictedSpam,
      String copies,
      JunkReviewRules.Outcome expected) {
    Prediction prediction =
        probability == null
            ? null
            : new Prediction(
                isPredictedSpam, Math.log(probability / (1 - probability)), Label.HAM, 0, false);

    assertThat(
            JunkReviewRules.reviewMessage(
                isVerified,
                authenticationFailed,
                prediction,
                MessageStateRulesTest.parseCopies(copies)))
        .isEqualTo(expected);
  }
}
