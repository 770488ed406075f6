package mailsift.scenario;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sorting of ham into the folders of {@code folder.sort}. */
abstract class FolderSortingScenarios extends AbstractScenario {
  private static final int SEED_COUNT_PER_FOLDER = 10;

  @BeforeEach
  void seedAccount() throws Exception {
    seedSortedFolders(this);
  }

  /** Creates three sorted folders, fills two of them, and runs the initial sync. */
  static void seedSortedFolders(AbstractScenario scenario) throws Exception {
    scenario.client.createFolders("Receipts", "Lists.Java", "Family");
    for (int i = 0; i < SEED_COUNT_PER_FOLDER; i++) {
      scenario.client.addToFolder("Receipts", SyntheticMessage.createReceipt());
      scenario.client.addToFolder("Lists.Java", SyntheticMessage.createListPost());
    }
    scenario.cli.set("folder.sort", "Receipts, Lists/Java , Family");
    scenario.seedAndSync();
  }

  @Test
  void movesNewMessageToPredictedFolder() throws Exception {
    SyntheticMessage readReceipt = client.deliver(SyntheticMessage.createReceipt(), "\\Seen");

    deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Receipts");
    deliverAndAssertFiled(SyntheticMessage.createListPost(), "Lists.Java");
    deliverAndAssertInInbox(SyntheticMessage.createHam());
    deliverAndAssertJunked(SyntheticMessage.createSpam());

    assertInFolders(readReceipt, "INBOX");
    assertThat(cli.classify(SyntheticMessage.createListPost().text())).startsWith("Lists/Java\t");
    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER).moved(3));
  }

  @Test
  void filesSimilarMessageAfterOneMoveIntoFolder() throws Exception {
    client.moveMessage(
        deliverAndAssertInInbox(SyntheticMessage.createCampaign()), "INBOX", "Receipts");

    assertThat(cli.runCycle()).contains("Trained as Receipts, since you moved it");

    deliverAndAssertFiled(SyntheticMessage.createCampaign(), "Receipts");
    deliverAndAssertInInbox(SyntheticMessage.createHam());
  }

  @Test
  void keepsSimilarMessageInInboxAfterOneMoveOutOfFolder() throws Exception {
    SyntheticMessage receipt = deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Receipts");

    client.moveMessage(receipt, "Receipts", "INBOX");

    deliverAndAssertInInbox(receipt.withNewDeliveryId());
    assertInFolders(receipt, "INBOX");
    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER + 1).moved(1).corrections(1));
  }

  @Test
  void countsMovesAmongSortedFoldersAndJunkAsCorrections() throws Exception {
    SyntheticMessage receipt = deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Receipts");
    client.moveMessage(receipt, "Receipts", "Lists.Java");
    client.moveMessage(seedSpam.get(0), "Junk", "Receipts");

    assertThat(cli.runCycle()).contains("Trained as Lists/Java", "Trained as Receipts");

    assertStatusDelta(
        statusDelta().ham(2 * SEED_COUNT_PER_FOLDER + 2).spam(-1).moved(1).corrections(2));
  }

  @Test
  void doesNotMoveToFolderWithTooFewExamples() throws Exception {
    client.addToFolder("Family", SyntheticMessage.createCampaign().withSender("kin@home.example"));

    deliverAndAssertInInbox(SyntheticMessage.createCampaign().withSender("kin@home.example"));
    deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Receipts");
  }

  @Test
  void resumesSortingWhenFolderIsConfiguredAgain() throws Exception {
    cli.set("folder.sort", "Lists/Java");
    deliverAndAssertInInbox(SyntheticMessage.createReceipt());
    deliverAndAssertFiled(SyntheticMessage.createListPost(), "Lists.Java");

    cli.set("folder.sort", "Lists/Java, Receipts");

    deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Receipts");
    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER).moved(2));
  }

  @Test
  void sortsIntoRenamedFolderBeforeAndAfterSettingIsUpdated() throws Exception {
    client.renameFolder("Receipts", "Bills");
    assertThat(cli.runCycle())
        .contains("Receipts was renamed to Bills")
        .doesNotContain("does not exist");
    deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Bills");

    cli.set("folder.sort", "Bills");

    deliverAndAssertFiled(SyntheticMessage.createReceipt(), "Bills");
    assertThat(client.listFolders()).doesNotContain("Receipts");
    assertThat(cli.classify(SyntheticMessage.createReceipt().text())).startsWith("Bills\t");
    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER).moved(2));
  }

  @Test
  void trainsMessagesInTrainingFoldersAsHam() throws Exception {
    client.createFolders("Old 2025", "Old 2026", "Drafts");
    for (String folder : List.of("Old 2025", "Old 2026", "Drafts", "Trash")) {
      client.addToFolder(folder, SyntheticMessage.createHam());
    }
    cli.set("folder.learn", "*").runCycle();
    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER + 2));

    client.moveMessage(seedSpam.get(0), "Junk", "Old 2026");
    cli.runCycle();

    assertStatusDelta(statusDelta().ham(2 * SEED_COUNT_PER_FOLDER + 3).spam(-1).corrections(1));
  }

  @Test
  void sortsIntoFolderTrainedByTrainCommand() throws Exception {
    for (SyntheticMessage message :
        SyntheticMessage.createMany(SEED_COUNT_PER_FOLDER, SyntheticMessage::createCampaign)) {
      cli.runSuccessfully("train", "--as", "family", cli.writeFile("one.eml", message.text()));
    }

    deliverAndAssertFiled(SyntheticMessage.createCampaign(), "Family");
  }
}
