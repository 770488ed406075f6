package mailsift.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import mailsift.classifier.Label;
import mailsift.model.ExampleRepository;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TrainingExample;
import mailsift.testing.IntegrationTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@IntegrationTest
class TokenTablesTest {
  private static final int TRANSACTION_COUNT = 30;
  private static final int EXAMPLES_PER_TRANSACTION = 10;

  /** Enough to fill a dictionary in a few transactions. */
  private static final int NEW_TOKENS_PER_EXAMPLE = 10_000;

  private final Random random = new Random(1);
  private final Map<Long, long[][]> expectedTokens = new HashMap<>();

  @Test
  void compactionKeepsRetainedTokensAndFreesEvictedTokens(@TempDir Path directory)
      throws Exception {
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      ExampleRepository examples = database.getExamples();
      for (long transactionIndex = 0; transactionIndex < TRANSACTION_COUNT; transactionIndex++) {
        long firstFingerprint = transactionIndex * EXAMPLES_PER_TRANSACTION;
        database.runInTransaction(() -> {
          for (long fingerprint = firstFingerprint;
              fingerprint < firstFingerprint + EXAMPLES_PER_TRANSACTION;
              fingerprint++) {
            insertExample(examples, fingerprint);
            // Every 23rd example is retained, as a correction would be.
            long fingerprintToEvict = fingerprint - 2 * EXAMPLES_PER_TRANSACTION;
            if (fingerprintToEvict >= 0 && fingerprintToEvict % 23 != 0) {
              examples.update(examples.find(fingerprintToEvict).asEvicted());
              expectedTokens.remove(fingerprintToEvict);
            }
          }
        });
      }

      assertThat(examples.findRetained()).hasSameSizeAs(expectedTokens.keySet());
      for (TrainingExample example : examples.findRetained()) {
        long[][] tokens = examples.loadTokens(example);
        Stream.of(tokens).forEach(Arrays::sort);
        assertThat(tokens).isDeepEqualTo(expectedTokens.get(example.fingerprint()));
      }
      assertThat(examples.countByLabel()).isEqualTo(Map.of(Label.SPAM, 100L, Label.HAM, 200L));
      assertThat(examples.find(1).label()).isEqualTo(Label.HAM);
    }
    long insertedTokenBytes =
        (long) TRANSACTION_COUNT * EXAMPLES_PER_TRANSACTION * NEW_TOKENS_PER_EXAMPLE * Long.BYTES;
    assertThat(AccountDatabaseTest.measureLiveBytes(directory)).isLessThan(insertedTokenBytes / 3);
  }

  private void insertExample(ExampleRepository examples, long fingerprint) {
    long[][] tokens = {
      random.longs(NEW_TOKENS_PER_EXAMPLE).sorted().toArray(),
      {},
      random.longs(50, -20, 20).sorted().toArray()
    };
    Label label = fingerprint % 3 == 0 ? Label.SPAM : Label.HAM;
    examples.insert(
        new TrainingExample(
            fingerprint,
            SenderIdentity.UNKNOWN,
            label,
            LabelSource.INITIAL_SYNC,
            "test",
            null,
            false),
        tokens);
    expectedTokens.put(fingerprint, tokens);
  }
}
