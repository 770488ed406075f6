package mailsift.scenario.command;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.util.List;
import mailsift.daemon.AccountWorker;
import mailsift.scenario.AbstractDovecotScenario;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code history} and {@code explain} commands, including their output after a dry run. */
class HistoryTest extends AbstractDovecotScenario {
  @Test
  void historyListsMovesAndCorrectionsNewestFirstAndFiltersThem() throws Exception {
    seedAndSync();
    SyntheticMessage ham = client.deliver(SyntheticMessage.createHam());
    SyntheticMessage spam = deliverAndAssertJunked(SyntheticMessage.createSpam());
    client.moveMessage(seedHam.get(0), "INBOX", "Junk");
    cli.runCycle();
    client.moveMessage(spam, "Junk", "Archive");
    cli.runCycle();

    assertThat(cli.runSuccessfully("history").out().lines().skip(1))
        .satisfiesExactly(
            line -> assertThat(line).contains(getShortFingerprint(spam), "corrected to Archive"),
            line ->
                assertThat(line)
                    .contains(
                        getShortFingerprint(seedHam.get(0)),
                        "corrected to Junk",
                        "planning@work.example"),
            line ->
                assertThat(line)
                    .contains(
                        getShortFingerprint(spam),
                        "moved to Junk",
                        "OFFERS@deals.example",
                        getSubject(spam))
                    .containsPattern("[01]\\.\\d{3}"));
    assertThat(listHistoryEvents("--all", "--text", "PLANNING"))
        .containsExactly("corrected", "stayed");
    assertThat(cli.runSuccessfully("history", "--all").out()).contains(getShortFingerprint(ham));
    assertThat(listHistoryEvents("--folder", "archive")).containsExactly("corrected");
    assertThat(listHistoryEvents("--folder", "Junk", "--limit", "2"))
        .containsExactly("corrected", "corrected");
    assertThat(listHistoryEvents("--since", "1h")).hasSize(3);
    assertThat(listHistoryEvents("--until", "1h")).isEmpty();
    assertThat(listHistoryEvents("--since", "2999-01-01")).isEmpty();
    assertThat(cli.run("history", "--since", "lately").exitStatus()).isEqualTo(2);
    assertThat(cli.getStatus().get("lastWeek").toString())
        .contains("\"judged\":2,\"moved\":1", "\"corrections\":2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tuned", "textbook"})
  void explainContributionsSumToRecordedScore(String classifier) throws Exception {
    seedReceipts("Receipts", 5);
    cli.set("classifier", classifier).set("folder.sort", "Receipts");
    seedAndSync();
    SyntheticMessage spam =
        deliverAndAssertJunked(SyntheticMessage.createSpam().withAppendedLine("meeting invoice"));

    JsonObject explanation = cli.runJson("explain", getShortFingerprint(spam));

    JsonObject breakdown = explanation.getAsJsonObject("workings");
    double logOddsSum = breakdown.get("base").getAsDouble() + sumValues(breakdown, "fields");
    assertThat(logOddsSum).isCloseTo(breakdown.get("logOdds").getAsDouble(), within(1e-9));
    assertThat(1 / (1 + Math.exp(-logOddsSum)))
        .isCloseTo(
            getFirstElement(explanation, "history").get("spamProbability").getAsDouble(),
            within(1e-9));
    assertThat(breakdown.getAsJsonArray("classes")).hasSize(3);
    assertThat(sumValues(breakdown, "classes")).isCloseTo(1, within(1e-9));
    assertThat(getFirstElement(breakdown, "forSpam").get("spam").getAsLong()).isPositive();
    assertThat(breakdown.get("forHam").toString()).containsAnyOf("meeting", "invoice");
    assertThat(cli.runJson("explain", cli.writeFile("spam.eml", spam.text())))
        .isEqualTo(explanation);
  }

  @Test
  void explainReportsWhyMessageStayedAndWhichOverrideApplied() throws Exception {
    cli.set("sender.allow", "friend.example");
    seedAndSync();
    SyntheticMessage readSpam = client.deliver(SyntheticMessage.createSpam(), "\\Seen");
    SyntheticMessage allowedSpam =
        client.deliver(SyntheticMessage.createSpam().withSender("me@friend.example"));
    SyntheticMessage ham = client.deliver(SyntheticMessage.createHam());
    SyntheticMessage expungedSpam = deliverAndAssertJunked(SyntheticMessage.createSpam());
    client.expunge("Junk", expungedSpam);

    assertThat(runExplain(readSpam))
        .contains("unclassified, since you had already read", "Current prediction: spam");
    assertThat(runExplain(allowedSpam))
        .contains("stayed in INBOX, since its sender is in sender.allow", "overriding its score");
    assertThat(runExplain(ham)).contains("below the threshold");
    assertThat(runExplain(seedHam.get(0)))
        .contains("before the initial sync", "own training example is excluded");
    assertThat(runExplain(expungedSpam))
        .contains("moved to Junk", getSubject(expungedSpam), "in no watched folder");
    assertThat(cli.run("explain", "0123abcd").err()).contains("No known message");
  }

  @Test
  void historyShowsAddressDespiteLongDisplayName() throws Exception {
    seedAndSync();
    deliverAndAssertJunked(
        SyntheticMessage.createSpam()
            .withSender(
                "\"Bank <desk@bank.example>" + "\u2800".repeat(70) + "\" <offers@deals.example>"));

    assertThat(cli.runSuccessfully("history", "--text", "@deals").out()).contains("deals.example");
  }

  @Test
  void recordsDryRunInHistoryWithoutAffectingNextSync() throws Exception {
    cli.set("digest.interval", "1ms").set("junk.mark-read", "true");
    seedAndSync();
    SyntheticMessage unreadSpam = client.deliver(SyntheticMessage.createSpam());
    SyntheticMessage readSpam = client.deliver(SyntheticMessage.createSpam());
    cli.set("learn.after", "0s").runDryRunCycle();
    client.addFlag("INBOX", readSpam, "\\Seen");
    List<UserClient.StoredMessage> messagesBefore = client.listAllMessages();
    cli.runDryRunCycle();

    assertThat(client.listAllMessages()).isEqualTo(messagesBefore);
    assertThat(listHistoryEvents()).containsExactly("would-move", "would-move");
    assertThat(runExplain(unreadSpam)).contains("dry run");
    assertThat(cli.runSuccessfully("undo", "--since", "1h").out()).contains("No message was moved");
    assertStatusDelta(statusDelta());

    cli.set("learn.after", "3d").runCycle();

    assertInFolders(readSpam, "INBOX");
    assertThat(listHistoryEvents()).containsExactly("moved", "would-move");
    assertStatusDelta(statusDelta().moved(1));
  }

  @Test
  void dryRunDaemonRejectsUndoAndSweep() throws Exception {
    seedAndSync();
    SyntheticMessage spam = deliverAndAssertJunked(SyntheticMessage.createSpam());
    AccountWorker worker = new AccountWorker(cli.loadSettings(), true, ProgressMonitor.NO_OP);
    new Thread(worker::run).start();
    try {
      waitUntil().until(() -> cli.getState().equals("ok"));
      assertThat(cli.runSuccessfully("status").out())
          .contains("ok since", "as a dry run", "last sync:");
      assertThat(cli.run("undo", getShortFingerprint(spam)).err()).contains("dry run");
      assertThat(cli.run("sweep", "--apply").err()).contains("dry run");
    } finally {
      worker.stop();
    }
    assertInFolders(spam, "Junk");
  }

  @Test
  void explainRejectsEmptyFile() {
    assertThat(cli.run("explain", cli.writeFile("empty.eml", "")).err())
        .contains("does not contain exactly one message");
  }
}
