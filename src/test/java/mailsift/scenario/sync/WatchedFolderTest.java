package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.SyntheticMessage.createHam;
import static mailsift.testing.SyntheticMessage.createNewsletter;
import static mailsift.testing.SyntheticMessage.createSpam;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import mailsift.scenario.OpenAccount;
import mailsift.sort.UndoOperation;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.InMemoryMailStore.Capability;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code folder.watch}, on a training folder, a sorted folder and one that trains nothing. */
@ParameterizedClass
@CsvSource({"folder.learn, Rules, 1", "folder.sort, Rules, 1", "folder.learn, Archive, 0"})
class WatchedFolderTest extends AbstractInMemoryScenario {
  private final String key;
  private final String value;
  private final int examplesPerMessage;

  WatchedFolderTest(String key, String value, int examplesPerMessage) {
    super(new InMemoryMailStore(Capability.UIDPLUS));
    this.key = key;
    this.value = value;
    this.examplesPerMessage = examplesPerMessage;
  }

  @BeforeEach
  void seedAccount() throws Exception {
    client.createFolders("Rules");
    cli.set(key, value).set("folder.watch", "Rul*");
    seedAndSync();
  }

  @Test
  void junksSpamWithoutTrainingItAndTrainsHamThatStays() throws Exception {
    SyntheticMessage spam = client.addToFolder("Rules", createSpam());
    SyntheticMessage ham = client.addToFolder("Rules", createHam());
    assertThat(cli.runDryRunCycle()).containsOnlyOnce("Would move to Junk");
    assertInFolders(spam, "Rules");

    cli.runCycle();

    assertInFolders(spam, "Junk");
    assertInFolders(ham, "Rules");
    assertStatusDelta(statusDelta().ham(examplesPerMessage).moved(1));
    assertThat(cli.runJson("history", "--folder", "Rules").getAsJsonArray("history")).hasSize(1);
  }

  @Test
  void junksFirstDeliveryToNewFolderAndKeepsEarlierMail() throws Exception {
    recreateFolderAfterSync();
    client.appendMessage(
        "Rules", createSpam().getBytes(), Instant.now().minus(Duration.ofHours(1)));
    SyntheticMessage spam = client.addToFolder("Rules", createSpam());

    cli.runCycle();

    assertInFolders(spam, "Junk");
    assertThat(client.listMessages("Rules")).hasSize(1);
  }

  @Test
  void keepsMailOfFolderThatIsNewerThanRestoredBackup(@TempDir Path directory) throws Exception {
    recreateFolderAfterSync();
    String backupFile = directory.resolve("backup.zip").toString();
    cli.runSuccessfully("backup", backupFile);
    SyntheticMessage spam = client.addToFolder("Rules", createSpam());
    cli.runSuccessfully("restore", backupFile);

    cli.runCycle();

    assertInFolders(spam, "Rules");
  }

  @Test
  void keepsMessageMovedFromInboxToNewFolderBetweenCycles() throws Exception {
    recreateFolderAfterSync();
    SyntheticMessage newsletter = client.deliver(createNewsletter());
    client.moveMessage(newsletter, "INBOX", "Rules");

    cli.runCycle();

    assertInFolders(newsletter, "Rules");
  }

  @Test
  void undoReturnsMessageToWatchedFolder() throws Exception {
    SyntheticMessage newsletter = client.addToFolder("Rules", createNewsletter());
    cli.runCycle();

    try (OpenAccount account = openAccount(Duration.ZERO)) {
      assertThat(
              account
                  .sorter()
                  .getUndoOperation()
                  .undoByFingerprints(List.of(newsletter.computeFingerprint())))
          .extracting(UndoOperation.Result::outcome)
          .containsExactly(UndoOperation.Outcome.RESTORED);
    }
    SyntheticMessage nextIssue = client.addToFolder("Rules", createNewsletter());
    cli.runCycle();

    assertInFolders(newsletter, "Rules");
    assertInFolders(nextIssue, "Rules");
    assertStatusDelta(statusDelta().ham(1 + examplesPerMessage).moved(1).corrections(1));
  }

  @Test
  void keepsReadOldAndUserMovedMail() throws Exception {
    client.addToFolder("Rules", createSpam(), "\\Seen");
    client.appendMessage("Rules", createSpam().getBytes(), Instant.now().minus(Duration.ofDays(3)));
    client.moveMessage(seedHam.getFirst(), "INBOX", "Rules");
    cli.runCycle();
    client.moveMessage(seedSpam.getFirst(), "Junk", "Rules");
    cli.runCycle();

    assertThat(client.listMessages("Rules")).hasSize(4);
  }

  @Test
  void keepsMessageMovedFromInboxBetweenCycles() throws Exception {
    SyntheticMessage newsletter = client.deliver(createNewsletter());
    client.moveMessage(newsletter, "INBOX", "Rules");

    cli.runCycle();

    assertInFolders(newsletter, "Rules");
  }

  @Test
  void junksBothCopiesOfSpamThatIsAlsoInInbox() throws Exception {
    SyntheticMessage spam = client.addToFolder("Rules", client.deliver(createSpam()));

    cli.runCycle();

    assertInFolders(spam, "Junk", "Junk");
    assertThat(cli.getStatusCounts().corrections()).isZero();
  }

  private void recreateFolderAfterSync() throws Exception {
    client.deleteFolder("Rules");
    cli.runCycle();
    client.createFolders("Rules");
  }
}
