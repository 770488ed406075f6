package mailsift.scenario;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which new messages are moved, and which stay in INBOX. */
abstract class NewMessageScenarios extends AbstractScenario {
  @BeforeEach
  void seedAccount() throws Exception {
    seedAndSync();
  }

  @Test
  void movesSpamToJunkPreservingContentFlagsAndDate() throws Exception {
    SyntheticMessage spam = SyntheticMessage.createSpam();
    client.appendMessage(
        "INBOX", spam.getBytes(), Instant.now().minus(Duration.ofHours(3)), "$Label1");
    SyntheticMessage ham = client.deliver(SyntheticMessage.createHam());
    UserClient.StoredMessage originalMessage = client.findMessage("INBOX", spam);

    String log = cli.runCycle();

    assertInFolders(spam, "Junk");
    assertThat(client.findMessage("Junk", spam))
        .usingRecursiveComparison()
        .ignoringFields("folder", "uid")
        .isEqualTo(originalMessage);
    assertThat(client.findMessage("INBOX", ham).flags()).isEmpty();
    assertThat(log.lines())
        .singleElement()
        .asString()
        .contains("Moved to Junk", "OFFERS@deals.example");
    assertStatusDelta(statusDelta().moved(1));
  }

  @Test
  void doesNotMoveMessagesWithUserFlags() throws Exception {
    for (String flag : List.of("\\Seen", "\\Answered", "\\Flagged", "\\Deleted")) {
      client.deliver(SyntheticMessage.createSpam(), flag);
    }
    List<UserClient.StoredMessage> messagesBefore = client.listAllMessages();

    cli.runCycle();

    assertThat(client.listAllMessages()).isEqualTo(messagesBefore);
  }

  @Test
  void expungesOnlyMovedMessage() throws Exception {
    client.addFlag("INBOX", seedHam.get(0), "\\Deleted");

    deliverAndAssertJunked(SyntheticMessage.createSpam());

    assertThat(client.listMessages("INBOX")).anyMatch(stored -> stored.isCopyOf(seedHam.get(0)));
  }

  @Test
  void detectsImportsByInternalDateNotDateHeader() throws Exception {
    SyntheticMessage imported = SyntheticMessage.createSpam();
    client.appendMessage("INBOX", imported.getBytes(), Instant.now().minus(Duration.ofDays(2)));

    deliverAndAssertJunked(
        SyntheticMessage.createSpam().withHeader("Date: Mon, 1 Jan 2001 10:00:00 +0000"));

    assertInFolders(imported, "INBOX");
  }

  @Test
  void treatsRedeliveryAsNewMessage() throws Exception {
    SyntheticMessage firstDelivery =
        deliverAndAssertJunked(
            SyntheticMessage.createSpam().withHeader("Message-ID: <same@deals.example>"));

    deliverAndAssertJunked(firstDelivery.withNewDeliveryId());

    assertStatusDelta(statusDelta().moved(2));
  }

  @Test
  void movesAllIdenticalCopies() throws Exception {
    SyntheticMessage spam = client.deliver(client.deliver(SyntheticMessage.createSpam()));

    cli.runCycle();

    assertInFolders(spam, "Junk", "Junk");
  }

  @Test
  void distinguishesMessagesWithoutReceivedHeaderByBody() throws Exception {
    SyntheticMessage withoutReceivedHeader =
        new SyntheticMessage(
            "", SyntheticMessage.createSpam().text().replaceFirst("Received.*\r\n", ""));

    deliverAndAssertJunked(
        new SyntheticMessage(
            "first-copy", withoutReceivedHeader.withAppendedLine("first-copy").text()));
    deliverAndAssertJunked(
        new SyntheticMessage(
            "second-copy", withoutReceivedHeader.withAppendedLine("second-copy").text()));
  }

  @Test
  void classifiesDeliveredMessageAlreadyTrainedFromFile() throws Exception {
    SyntheticMessage spam = SyntheticMessage.createSpam();
    cli.runSuccessfully("train", "--as", "spam", cli.writeFile("spam.eml", spam.text()));

    deliverAndAssertJunked(spam);
  }

  @Test
  void continuesSortingAfterMalformedAndLargeMessages() throws Exception {
    client.deliver(
        SyntheticMessage.createHam().withHeader("Content-Type: multipart/mixed; boundary=absent"));
    client.deliver(
        SyntheticMessage.createHam().withHeader("Content-Type: text/plain; charset=x-unheard-of"));

    deliverAndAssertJunked(
        SyntheticMessage.createSpam().withAppendedLine("cheap pills jackpot\r\n".repeat(20_000)));
  }

  @Test
  void dryRunChangesNothingAndNextSyncMovesSpam() throws Exception {
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
    List<UserClient.StoredMessage> messagesBefore = client.listAllMessages();

    assertThat(cli.runDryRunCycle()).contains("Would move to Junk");

    assertThat(client.listAllMessages()).isEqualTo(messagesBefore);
    assertStatusDelta(statusDelta());
    cli.runCycle();
    assertInFolders(spam, "Junk");
  }

  @Test
  void doesNotWriteDatabaseWhenNothingChanged() throws Exception {
    deliverAndAssertJunked(SyntheticMessage.createSpam());
    byte[] expectedBytes = Files.readAllBytes(cli.getDatabaseFile());
    FileTime expectedModifiedTime = Files.getLastModifiedTime(cli.getDatabaseFile());

    assertThat(cli.runCycle()).isEmpty();

    assertThat(cli.getDatabaseFile()).hasBinaryContent(expectedBytes);
    assertThat(Files.getLastModifiedTime(cli.getDatabaseFile())).isEqualTo(expectedModifiedTime);
  }

  @Test
  void doesNotTrainTwiceAfterUidValidityChange() throws Exception {
    SyntheticMessage movedSpam = deliverAndAssertJunked(SyntheticMessage.createSpam());
    client.createFolders("Aside");
    client.moveMessages(client.listMessages("Junk"), "Aside");
    client.deleteFolder("Junk");
    client.createFolders("Junk");
    client.moveMessages(client.listMessages("Aside"), "Junk");

    cli.runCycle();

    assertStatusDelta(statusDelta().moved(1));
    client.moveMessage(movedSpam, "Junk", "INBOX");
    cli.runCycle();
    assertStatusDelta(statusDelta().ham(1).moved(1).corrections(1));
  }

  @Test
  void keepsLocationsAndLabelsWhenClassifierChanges() throws Exception {
    SyntheticMessage falsePositive = deliverAndAssertJunked(SyntheticMessage.createNewsletter());
    client.moveMessage(falsePositive, "Junk", "INBOX");
    cli.runCycle();

    cli.set("classifier", "textbook");
    deliverAndAssertJunked(SyntheticMessage.createSpam());

    assertInFolders(falsePositive, "INBOX");
    assertStatusDelta(statusDelta().ham(1).moved(2).corrections(1));
  }
}
