package mailsift.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;
import mailsift.classifier.Label;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TrainingExample;
import mailsift.state.HistoryEvent;
import mailsift.testing.ExternalCommands;
import mailsift.testing.HistoryEventFixtures;
import mailsift.testing.IntegrationTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@IntegrationTest
public class DurabilityTest {
  private static final int COMMITS_PER_RUN = 7;

  @TempDir Path directory;

  @Test
  void keepsEveryCommitWhenProcessHaltsWithoutClosing() {
    for (long runNumber = 1; runNumber <= 8; runNumber++) {
      ExternalCommands.run(
          ExternalCommands.buildJavaCommand(
              DurabilityTest.class.getName(), directory.toString(), String.valueOf(runNumber)));

      try (AccountDatabase database = new AccountDatabase(directory, "a")) {
        assertThat(database.getSyncState().getHistory().countByKind().get(HistoryEvent.Kind.MOVED))
            .isEqualTo(runNumber * COMMITS_PER_RUN);
      }
    }
  }

  @Test
  void reusesSpaceOfReplacedRows() throws Exception {
    Random random = new Random(1);
    long[][] mebibyteOfTokens = new long[1][];
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      TrainingExample example =
          new TrainingExample(
              1, SenderIdentity.UNKNOWN, Label.HAM, LabelSource.TRAIN_COMMAND, "test", null, false);
      for (int i = 0; i < 25; i++) {
        mebibyteOfTokens[0] = random.longs(1 << 17).sorted().toArray();
        database.runInTransaction(() -> {
          database.getExamples().delete(example);
          database.getExamples().insert(example, mebibyteOfTokens);
        });
      }

      assertThat(database.getExamples().loadTokens(example)).isDeepEqualTo(mebibyteOfTokens);
      assertThat(Files.size(directory.resolve("a.mv.db"))).isLessThan(15L << 20);
    }
  }

  /** Commits, then halts without closing the database, as {@code kill -9} would. */
  public static void main(String[] arguments) {
    Random random = new Random(Long.parseLong(arguments[1]));
    AccountDatabase database = new AccountDatabase(Path.of(arguments[0]), "a");
    for (int i = 0; i < COMMITS_PER_RUN; i++) {
      long[][] tokens = {random.longs(random.nextInt(3) == 0 ? 500 : 0).toArray()};
      database.runInTransaction(() -> {
        database.getExamples().getClassifierState().getCounts().add(Label.SPAM, tokens, 1);
        database
            .getSyncState()
            .getHistory()
            .addEvent(HistoryEventFixtures.createJunkMove(1, Instant.EPOCH));
      });
    }
    Runtime.getRuntime().halt(0);
  }
}
