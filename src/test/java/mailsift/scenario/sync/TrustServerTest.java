package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.SyntheticMessage.createCampaign;
import static mailsift.testing.SyntheticMessage.createHam;
import static mailsift.testing.SyntheticMessage.createReceipt;
import static mailsift.testing.SyntheticMessage.createSpam;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import mailsift.explain.Explainer;
import mailsift.scenario.OpenAccount;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code junk.trust-server}. */
class TrustServerTest extends AbstractInMemoryScenario {
  private static final String VERDICT = "X-Spam-Flag: YES";

  @BeforeEach
  void enableSetting() {
    cli.set("junk.trust-server", true).set("learn.after", "0s");
  }

  @Test
  void junksMarkedMessageWithoutTrainingAndReportsWhy() throws Exception {
    seedAndSync();

    SyntheticMessage message = deliverAndAssertJunked(createHam().withHeader(VERDICT));
    deliverAndAssertJunked(createSpam().withHeader(VERDICT));
    deliverAndAssertInInbox(createHam());

    assertStatusDelta(statusDelta().spam(1).moved(2));
    assertThat(cli.runSuccessfully("history").out())
        .containsOnlyOnce("moved to Junk (server verdict)");
    try (OpenAccount account = openAccount(Duration.ZERO)) {
      assertThat(
              new Explainer(account.getSyncState(), account.model())
                  .explainUnreadableMessage(message.computeFingerprint(), "")
                  .toString())
          .contains("since your server marked it as spam");
    }
  }

  @Test
  void needsNoTrainingExamples() throws Exception {
    cli.runCycle();

    SyntheticMessage message = client.deliver(createSpam().withHeader(VERDICT));

    assertThat(cli.runCycle()).contains("Moved to Junk (server verdict)");
    assertInFolders(message, "Junk");
    deliverAndAssertInInbox(createSpam());
  }

  @Test
  void yieldsToCorrectionAllowlistAndUserFlags() throws Exception {
    cli.set("sender.allow", "shop.example");
    seedAndSync();
    SyntheticMessage message = deliverAndAssertJunked(createHam().withHeader(VERDICT));
    client.moveMessage(message, "Junk", "INBOX");

    deliverAndAssertInInbox(createHam().withHeader(VERDICT));
    deliverAndAssertInInbox(createReceipt().withHeader(VERDICT));
    SyntheticMessage readMessage = client.deliver(createCampaign().withHeader(VERDICT), "\\Seen");
    cli.runCycle();

    assertInFolders(message, "INBOX");
    assertInFolders(readMessage, "INBOX");
  }

  @Test
  void isOffByDefault() throws Exception {
    cli.set("junk.trust-server", "");
    seedAndSync();

    deliverAndAssertInInbox(createHam().withHeader(VERDICT));
  }
}
