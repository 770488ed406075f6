package mailsift.scenario.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import mailsift.scenario.OpenAccount;
import mailsift.sort.SweepOperation;
import mailsift.state.SweepScope;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;

/** No decision uses counts that lack stored examples. */
class PendingExamplesTest extends AbstractInMemoryScenario {
  @Test
  void sweepsWithExamplesThatBecamePendingAfterItsPlan() throws Exception {
    SyntheticMessage oldSpam = client.deliver(SyntheticMessage.createSpam());
    seedAndSync();

    try (OpenAccount account = openAccount(Duration.ZERO)) {
      SweepOperation sweep = account.sorter().getSweepOperation();
      SweepOperation.Plan plan = sweep.createPlan(new SweepScope(Instant.EPOCH, false), true);
      account.model().getTrainer().resetCounts();
      plan.splitIntoBatches().forEach(batch -> sweep.runBatch(batch, Integer.MAX_VALUE));
    }

    assertInFolders(oldSpam, "Junk");
  }

  @Test
  void recordsNoCorrectionWhenAnotherFilterJunksSpamAfterClassifierChange() throws Exception {
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
    cli.set("classifier", "textbook");
    seedAndSync();
    client.moveMessage(spam, "INBOX", "Junk");

    cli.set("classifier", "tuned").runCycle();

    assertThat(cli.getStatusCounts().corrections()).isZero();
  }
}
