package mailsift.scenario.review;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.scenario.review.ReviewFixtures.listEvents;
import static mailsift.scenario.review.ReviewFixtures.makeSpamUnsure;
import static org.assertj.core.api.Assertions.assertThat;

import mailsift.scenario.AbstractScenario;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.MoveMethod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mail that is more likely spam than ham, but below the junk threshold. */
public abstract class UnsureScenarios extends AbstractScenario {
  @BeforeEach
  void createUnsureFolder() throws Exception {
    client.createFolders("Unsure");
    makeSpamUnsure(cli).set("folder.unsure", "Unsure").set("learn.after", "0s");
  }

  @Test
  void movesUnsureMessageAndTrainsNothingWhileItStays() throws Exception {
    seedAndSync();
    deliverAndAssertInInbox(SyntheticMessage.createHam());
    SyntheticMessage message = client.deliver(SyntheticMessage.createSpam());

    assertThat(cli.set("junk.mark-read", true).runCycle())
        .contains("Moved to Unsure (unsure, spam probability");

    assertInFolders(message, "Unsure");
    assertThat(client.findMessage("Unsure", message).flags()).doesNotContain("\\Seen");
    client.addFlag("Unsure", message, "\\Seen");
    cli.runCycle();
    cli.runCycle();
    assertStatusDelta(statusDelta().moved(1));
    assertThat(listEvents(cli)).containsExactly("moved Unsure");
  }

  @Test
  void leavesUnsureMessageInInboxWithoutSetting() throws Exception {
    cli.set("folder.unsure", "");
    seedAndSync();

    deliverAndAssertInInbox(SyntheticMessage.createSpam());

    assertThat(cli.runSuccessfully("history", "--all").out()).contains("stayed in INBOX (unsure)");
  }

  @ParameterizedTest
  @CsvSource({"INBOX, MOVE", "Archive, APPEND_AND_EXPUNGE", "INBOX, COPY_AND_MARK_DELETED"})
  void trustsSenderAfterMoveToHamFolder(String folder, MoveMethod method) throws Exception {
    seedAndSync();
    SyntheticMessage message = deliverUnsureMessage();

    client.moveMessage(message, "Unsure", folder, method);
    cli.runCycle();

    assertInFolders(message, folder);
    assertStatusDelta(statusDelta().ham(1).moved(1).corrections(1));
    assertThat(listEvents(cli, "--folder", "Unsure"))
        .containsExactly("moved Unsure", "corrected " + folder);
    // A minimal threshold isolates the sender rule from the score.
    cli.set("junk.threshold", "0.000000000000001");
    deliverAndAssertInInbox(createShopMessage());
  }

  @Test
  void trainsSpamAfterMoveToJunkAndNothingAfterMoveToTrash() throws Exception {
    seedAndSync();
    SyntheticMessage junkedMessage = deliverUnsureMessage();
    SyntheticMessage deletedMessage = deliverUnsureMessage();

    client.moveMessage(junkedMessage, "Unsure", "Junk");
    client.moveMessage(deletedMessage, "Unsure", "Trash");
    cli.runCycle();

    assertStatusDelta(statusDelta().spam(1).moved(2).corrections(1));
  }

  @Test
  void countsMoveToNewFolderAsCorrection() throws Exception {
    seedAndSync();
    SyntheticMessage message = deliverUnsureMessage();

    client.createFolders("Shopping");
    client.moveMessage(message, "Unsure", "Shopping");
    cli.set("folder.learn", "Shopping").runCycle();

    assertStatusDelta(statusDelta().ham(1).moved(1).corrections(1));
  }

  @Test
  void trainsNothingOnMailThatMailsiftDidNotPutThere() throws Exception {
    SyntheticMessage existingMessage = client.addToFolder("Unsure", SyntheticMessage.createSpam());
    seedAndSync();
    client.addToFolder("Unsure", SyntheticMessage.createHam());
    client.moveMessage(seedHam.getFirst(), "INBOX", "Unsure");
    client.moveMessage(seedSpam.getFirst(), "Junk", "Unsure");
    cli.runCycle();
    assertStatusDelta(statusDelta());

    client.moveMessage(existingMessage, "Unsure", "Junk");
    cli.runCycle();

    assertStatusDelta(statusDelta().spam(1).corrections(1));
  }

  @Test
  void keepsMessagesUntrainedAfterSettingChanges() throws Exception {
    seedAndSync();
    SyntheticMessage message = deliverUnsureMessage();
    client.createFolders("Review");

    cli.set("folder.unsure", "Review").set("folder.learn", "Unsure");
    SyntheticMessage laterMessage = client.deliver(createShopMessage());
    cli.runCycle();
    client.addFlag("Unsure", message, "\\Seen");
    cli.runCycle();

    assertInFolders(message, "Unsure");
    assertInFolders(laterMessage, "Review");
    assertStatusDelta(statusDelta().moved(2));
    client.moveMessage(message, "Unsure", "INBOX");
    client.moveMessage(laterMessage, "Review", "Junk");
    cli.set("folder.unsure", "").runCycle();
    assertStatusDelta(statusDelta().ham(1).spam(1).moved(2).corrections(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Unsure", "Missing"})
  void onlyReportsMoveInDryRun(String folder) throws Exception {
    seedAndSync();
    SyntheticMessage message = client.deliver(SyntheticMessage.createSpam());

    assertThat(cli.set("folder.unsure", folder).runDryRunCycle())
        .contains("Would move to " + folder);

    assertInFolders(message, "INBOX");
    assertThat(listEvents(cli)).containsExactly("would-move " + folder);
    cli.set("folder.unsure", "Unsure").runCycle();
    assertInFolders(message, "Unsure");
    assertThat(listEvents(cli)).containsExactly("moved Unsure");
  }

  private SyntheticMessage deliverUnsureMessage() throws Exception {
    return deliverAndAssertFiled(createShopMessage(), "Unsure");
  }

  private static SyntheticMessage createShopMessage() {
    return SyntheticMessage.createSpam().withSender("shop@seeds.example");
  }
}
