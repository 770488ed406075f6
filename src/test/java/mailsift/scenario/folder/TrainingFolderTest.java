package mailsift.scenario.folder;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mailsift.mailstore.ExampleAllocator;
import mailsift.model.LabelSource;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.scenario.sync.AbstractInMemoryScenario;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which folders train ham, with how many examples, and which moves are corrections. */
class TrainingFolderTest extends AbstractInMemoryScenario {
  @Test
  void trainsPersonalFoldersByDefault() throws Exception {
    for (String folder : List.of("Lists.Java", "Family", "Private", "Quarantine", "Calendar")) {
      createFolderWithHam(folder, 1);
    }
    cli.set("folder.ignore", "Priv*");

    seedAndSync();

    assertStatusDelta(statusDelta().ham(2));
  }

  @ParameterizedTest
  @CsvSource({"'', true", "'', false", "Archive, true", "Archive, false"})
  void countsMoveFromJunkAsCorrection(String learnSetting, boolean isNewFolder) throws Exception {
    cli.set("folder.learn", learnSetting);
    client.createFolders("Existing");
    seedAndSync();
    client.createFolders("New");

    client.moveMessage(seedSpam.getFirst(), "Junk", isNewFolder ? "New" : "Existing");
    cli.runCycle();

    assertStatusDelta(statusDelta().ham(1).spam(-1).corrections(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Private", "Quarantine", "Junk.Old", "Trash.Old"})
  void ignoresMoveFromJunkToExcludedFolder(String folder) throws Exception {
    cli.set("folder.ignore", "Private");
    client.createFolders(folder);
    seedAndSync();

    client.moveMessage(seedSpam.getFirst(), "Junk", folder);
    cli.runCycle();

    assertStatusDelta(statusDelta());
  }

  @Test
  void doesNotCountRenamedJunkFolderAsCorrections() throws Exception {
    seedAndSync();

    client.renameFolder("Junk", "Samples");
    cli.runCycle();

    assertStatusDelta(statusDelta());
  }

  @Test
  void trainsNothingElseFromFolderOutsideFolderLearn() throws Exception {
    cli.set("folder.learn", "Archive");
    SyntheticMessage oldMessage = createFolderWithHam("Other", 1).getFirst();
    seedAndSync();
    SyntheticMessage filed = client.deliver(SyntheticMessage.createHam(), "\\Seen");
    cli.runCycle();

    client.moveMessage(filed, "INBOX", "Other");
    client.addFlag("Other", oldMessage, "\\Flagged");
    client.addToFolder("Other", SyntheticMessage.createHam(), "\\Seen");
    cli.set("learn.after", "0s").runCycle();

    assertStatusDelta(statusDelta());
  }

  @Test
  void trainsKnownMessageThatIsMovedToNewFolder() throws Exception {
    seedAndSync();
    SyntheticMessage message = deliverAndAssertInInbox(SyntheticMessage.createHam());
    client.createFolders("New");

    client.moveMessage(message, "INBOX", "New");
    cli.runCycle();

    assertStatusDelta(statusDelta().ham(1));
  }

  @Test
  void trustsUnreadDeliveryLessThanReadMessage() throws Exception {
    client.createFolders("Lists");
    seedAndSync();
    SyntheticMessage unread = client.addToFolder("Lists", SyntheticMessage.createListPost());
    SyntheticMessage read =
        client.addToFolder("Lists", SyntheticMessage.createListPost(), "\\Seen");
    client.addToFolder("Lists", SyntheticMessage.createSpam().withHeader("X-Spam-Flag: YES"));
    client.addToFolder("Lists", SyntheticMessage.createSpam(), "$Junk");

    cli.runCycle();

    assertStatusDelta(statusDelta().ham(2));
    assertThat(findRetainedExamples(List.of(unread, read)))
        .map(TrainingExample::source)
        .containsExactlyInAnyOrder(LabelSource.INITIAL_SYNC_UNREAD, LabelSource.ADDED_TO_FOLDER);
  }

  @Test
  void doesNotTrainServerCopyOfSpamAsHam() throws Exception {
    client.createFolders("Copies");
    seedAndSync();
    client.addToFolder("Junk", client.addToFolder("Copies", SyntheticMessage.createSpam()));
    SyntheticMessage spam =
        client.deliver(client.addToFolder("Copies", SyntheticMessage.createSpam()));

    cli.runCycle();

    assertInFolders(spam, "Copies", "Junk");
    assertStatusDelta(statusDelta().spam(1).moved(1));
  }

  @Test
  void trainsOnlyNewestMessagesThatFitBesideExistingExamples() throws Exception {
    int halfCapacity = ExampleAllocator.CAPACITY / 2;
    List<SyntheticMessage> deletedHam = createFolderWithHam("Temporary", halfCapacity);
    cli.runCycle();
    client.deleteFolder("Temporary");
    List<SyntheticMessage> largeFolder = createFolderWithHam("Large", halfCapacity);
    List<SyntheticMessage> smallFolder = createFolderWithHam("Small", 100);

    cli.runCycle();
    client.addToFolder("Small", SyntheticMessage.createListPost());
    cli.runCycle();

    assertThat(cli.getStatusCounts().ham()).isEqualTo(ExampleAllocator.CAPACITY);
    assertThat(findRetainedExamples(deletedHam)).hasSameSizeAs(deletedHam);
    assertThat(findRetainedExamples(smallFolder)).hasSameSizeAs(smallFolder);
    assertThat(findRetainedExamples(largeFolder.subList(0, 100))).isEmpty();
  }

  @Test
  void createsAndSubscribesUnsureFolderExceptInDryRun() throws Exception {
    cli.set("folder.unsure", "Maybe").runDryRunCycle();
    assertThat(client.listFolders()).containsExactly("INBOX");

    cli.runCycle();

    assertThat(client.listSubscribedFolders()).containsExactlyInAnyOrder("Junk", "Maybe");
  }

  @Test
  void rejectsUnsureFolderThatAnotherSettingNames() {
    cli.set("folder.unsure", "Maybe").set("folder.sort", "Receipts, maybe");

    assertThatThrownBy(cli::loadSettings).hasMessageContaining("folder.unsure and folder.sort");
    cli.set("folder.unsure", "");
  }

  private List<SyntheticMessage> createFolderWithHam(String folder, int count) throws Exception {
    client.createFolders(folder);
    List<SyntheticMessage> messages =
        SyntheticMessage.createMany(count, SyntheticMessage::createHam);
    for (SyntheticMessage message : messages) {
      client.addToFolder(folder, message, "\\Seen");
    }
    return messages;
  }

  private List<TrainingExample> findRetainedExamples(List<SyntheticMessage> messages) {
    List<Long> fingerprints = messages.stream().map(SyntheticMessage::computeFingerprint).toList();
    try (AccountDatabase database = cli.openDatabase()) {
      return database.getExamples().findRetained().stream()
          .filter(example -> fingerprints.contains(example.fingerprint()))
          .toList();
    }
  }
}
