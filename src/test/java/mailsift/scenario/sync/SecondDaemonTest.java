package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.SyntheticMessage.createCampaign;
import static mailsift.testing.SyntheticMessage.createSpam;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mailsift.mailstore.MailStore;
import mailsift.scenario.OpenAccount;
import mailsift.testing.CliRunner;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.InMemoryMailStore.Capability;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Two daemons with separate databases on one account, with and without MOVE. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class SecondDaemonTest extends AbstractInMemoryScenario {
  private static final int ROUND_COUNT = 20;

  private CliRunner secondCli;

  SecondDaemonTest(boolean hasMove) {
    super(new InMemoryMailStore(hasMove ? Capability.MOVE : Capability.UIDPLUS));
  }

  @BeforeEach
  void configureSecondDaemon(@TempDir Path directory) {
    secondCli = new CliRunner(directory).useMailStore(mailStore);
  }

  @Test
  void leavesOneCopyAndNoCorrectionAfterInterleavedCycles() throws Exception {
    seedAndSync();
    secondCli.runCycle();
    MailStore connection = mailStore.connect(cli.loadSettings().getFolderNames(), true);
    CallInterleaver interleaver = new CallInterleaver(new Random(1));
    List<SyntheticMessage> spamMessages = new ArrayList<>();
    try (OpenAccount first =
            OpenAccount.open(cli.loadSettings(), interleaver.wrap(connection), Duration.ZERO);
        OpenAccount second =
            OpenAccount.open(
                secondCli.loadSettings(), interleaver.wrap(connection), Duration.ZERO)) {
      for (int round = 0; round < ROUND_COUNT; round++) {
        spamMessages.add(client.deliver(createSpam()));
        interleaver.runConcurrently(first.sorter()::runCycle, second.sorter()::runCycle);
      }
    }
    assertThat(client.listMessages("INBOX")).hasSize(SEED_HAM_COUNT);
    assertThat(client.listMessages("Junk")).hasSize(SEED_SPAM_COUNT + ROUND_COUNT);
    List<CliRunner> daemons = List.of(cli, secondCli);
    daemons.forEach(CliRunner::runCycle);
    assertThat(daemons).map(daemon -> daemon.getStatusCounts().corrections()).containsOnly(0L);

    // Both know that each message is in Junk, whatever part of its move they saw.
    for (SyntheticMessage spam : spamMessages) {
      client.moveMessage(spam, "Junk", "INBOX");
    }
    daemons.forEach(CliRunner::runCycle);

    assertThat(daemons)
        .map(daemon -> daemon.getStatusCounts().corrections())
        .containsOnly((long) ROUND_COUNT);
  }

  @Test
  void countsOnlyMovesThatDifferFromPredictionAsCorrections() throws Exception {
    SyntheticMessage backlogSpam = client.deliver(createSpam());
    seedAndSync();
    SyntheticMessage predictedSpam = client.deliver(createSpam());
    SyntheticMessage missedSpam = client.deliver(createCampaign());
    cli.runDryRunCycle();
    for (SyntheticMessage spam : List.of(backlogSpam, predictedSpam, missedSpam)) {
      client.moveMessage(spam, "INBOX", "Junk");
    }

    cli.runCycle();

    assertStatusDelta(statusDelta().spam(3).corrections(1));
  }
}
