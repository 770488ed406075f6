package mailsift.scenario.command;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import mailsift.classifier.Label;
import mailsift.model.ExampleRepository;
import mailsift.model.LabelSource;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.scenario.AbstractGreenMailScenario;
import mailsift.testing.DatabaseAssertions;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;

/** The {@code relearn} command, which rebuilds the model from the messages on the server. */
class RelearnTest extends AbstractGreenMailScenario {
  @Test
  void rebuildsCorruptCountsAndTokensFromServer() throws Exception {
    // The counts of this classifier do not depend on the training order.
    cli.set("classifier", "textbook");
    seedAndSync();
    trainMessage("spam", SyntheticMessage.createCampaign());
    Map<String, Long> expectedCounts =
        DatabaseAssertions.readStoredCounts(cli.loadSettings().getDataDirectory());
    runInExampleTransaction(examples -> {
      examples.getClassifierState().getCounts().add(Label.SPAM, new long[][] {{7}}, 1);
      TrainingExample oldest = examples.findRetained().getFirst();
      examples.delete(oldest);
      examples.insert(oldest, new long[][] {{8}});
    });
    assertThat(cli.run("check").exitStatus()).isEqualTo(1);

    assertThat(cli.runSuccessfully("relearn").out()).contains("20 ham and 11 spam");

    assertThat(DatabaseAssertions.readStoredCounts(cli.loadSettings().getDataDirectory()))
        .isEqualTo(expectedCounts);
  }

  @Test
  void preservesCorrectionsAndMovesNothing() throws Exception {
    seedAndSync();
    SyntheticMessage falsePositive = deliverAndAssertJunked(SyntheticMessage.createNewsletter());
    client.moveMessage(falsePositive, "Junk", "INBOX");
    SyntheticMessage expungedSpam = deliverAndAssertInInbox(SyntheticMessage.createCampaign());
    client.moveMessage(expungedSpam, "INBOX", "Junk");
    cli.runCycle();
    client.expunge("Junk", expungedSpam);
    SyntheticMessage unclassifiedSpam = client.deliver(SyntheticMessage.createCampaign());

    cli.runSuccessfully("relearn");

    assertInFolders(unclassifiedSpam, "INBOX");
    assertStatusDelta(statusDelta().ham(1).spam(1).moved(1).corrections(2));
    runInExampleTransaction(examples ->
        assertThat(examples.findRetained())
            .filteredOn(example -> example.source() == LabelSource.SPAM_CORRECTION)
            .extracting(TrainingExample::label)
            .containsExactlyInAnyOrder(Label.HAM, Label.SPAM));
    deliverAndAssertInInbox(SyntheticMessage.createNewsletter());
    assertInFolders(falsePositive, "INBOX");
    assertInFolders(unclassifiedSpam, "Junk");
  }

  @Test
  void changesNothingWhenAuthenticationFails() throws Exception {
    seedAndSync();
    List<String> expectedScores = classifyProbeMessages();
    cli.set("imap.password", "wrong");

    assertThat(cli.run("relearn").exitStatus()).isEqualTo(1);

    assertThat(classifyProbeMessages()).isEqualTo(expectedScores);
  }

  private void runInExampleTransaction(Consumer<ExampleRepository> action) {
    try (AccountDatabase database = cli.openDatabase()) {
      database.runInTransaction(() -> action.accept(database.getExamples()));
    }
  }
}
