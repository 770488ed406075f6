package mailsift.scenario.folder;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import mailsift.scenario.review.ReviewFixtures;
import mailsift.scenario.sync.AbstractInMemoryScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorted folders that the user creates, renames and deletes in a mail client. */
class FolderTrackingTest extends AbstractInMemoryScenario {
  @Test
  void filesIntoNewMatchingFolderAfterItsFirstMessage() throws Exception {
    cli.set("folder.sort", "Lists/*");
    SyntheticMessage post = client.deliver(createPost("java"));
    client.deliver(createPost("java"));
    seedAndSync();

    client.createFolders("Lists.Java");
    client.moveMessage(post, "INBOX", "Lists.Java");

    assertThat(cli.runCycle()).contains("Trained as Lists/Java, since you moved it");
    deliverAndAssertFiled(createPost("java"), "Lists.Java");
    deliverAndAssertInInbox(createPost("perl"));
    assertThat(
            cli.runSuccessfully(
                    "train",
                    "--as",
                    "lists/java",
                    cli.writeFile("post.eml", createPost("java").text()))
                .out())
        .contains("Trained 1 message as Lists/Java");
  }

  @ParameterizedTest
  @CsvSource({
    "Lists/*, Lists.JVM, Lists/JVM",
    "Lists/*, Code, Lists/Java",
    "Lists/Java, Code, Lists/Java"
  })
  void keepsExamplesAndFilingOfRenamedFolder(String setting, String newName, String expectedLabel)
      throws Exception {
    seedJavaFolder(setting);
    deliverAndAssertFiled(createPost("java"), "Lists.Java");
    long hamCount = cli.getStatusCounts().ham();

    client.renameFolder("Lists.Java", newName);

    deliverAndAssertFiled(createPost("java"), newName);
    deliverAndAssertFiled(createPost("java"), newName);
    assertThat(cli.classify(createPost("java").text())).startsWith(expectedLabel + "\t");
    assertThat(cli.getStatusCounts())
        .isEqualTo(new CliRunner.StatusCounts(hamCount, SEED_SPAM_COUNT, 3, 1));
  }

  @Test
  void doesNotTrainRenamedJunkFolderThatPatternMatches() throws Exception {
    cli.set("folder.sort", "*");
    seedAndSync();

    client.renameFolder("Junk", "Old");

    deliverAndAssertJunked(SyntheticMessage.createSpam());
    assertStatusDelta(statusDelta().moved(1));
  }

  @Test
  void distinguishesRenameOfUnsureFolderFromMoveToNewFolder() throws Exception {
    ReviewFixtures.makeSpamUnsure(cli).set("folder.sort", "*").set("folder.unsure", "Unsure");
    seedAndSync();
    deliverAndAssertFiled(SyntheticMessage.createSpam(), "Unsure");
    SyntheticMessage unsureMessage = deliverAndAssertFiled(SyntheticMessage.createSpam(), "Unsure");
    client.createFolders("Offers", "Shops");
    client.moveMessage(unsureMessage, "Unsure", "Offers");
    client.moveMessage(seedSpam.getFirst(), "Junk", "Shops");
    cli.runCycle();

    client.renameFolder("Unsure", "Maybe");
    cli.runCycle();

    assertStatusDelta(statusDelta().ham(2).spam(-1).moved(2).corrections(2));
  }

  @Test
  void recognizesRenameThatChangesUids() throws Exception {
    SyntheticMessage post = seedJavaFolder("Lists/Java");

    client.createFolders("Code", "Unrelated");
    client.moveMessage(post, "Lists.Java", "Code");
    client.deleteFolder("Lists.Java");

    deliverAndAssertFiled(createPost("java"), "Code");
  }

  @Test
  void treatsFolderBelowTrashAsMissing() throws Exception {
    seedJavaFolder("Lists/Java");

    client.renameFolder("Lists.Java", "Trash.Java");

    deliverAndAssertInInbox(createPost("java"));
    assertThat(cli.run("status").out()).contains("folder Lists/Java does not exist");
  }

  @Test
  void stopsFilingIntoRenamedFolderWhenItsSettingIsRemoved() throws Exception {
    seedJavaFolder("Lists/*");
    client.renameFolder("Lists.Java", "Code");
    cli.runCycle();

    cli.set("folder.sort", "Work/*");

    deliverAndAssertInInbox(createPost("java"));
  }

  @Test
  void followsRenamedStarterFolderAndRecreatesDeletedOne() throws Exception {
    cli.set("folder.lists", "Lists");
    seedAndSync();

    client.renameFolder("Lists", "Groups");
    deliverAndAssertFiled(createPost("java"), "Groups");
    assertThat(client.listFolders()).doesNotContain("Lists");

    client.deleteFolder("Groups");
    deliverAndAssertFiled(createPost("java"), "Lists");
  }

  @Test
  void showsMissingFolderInStatusUntilSettingIsCorrected() throws Exception {
    client.createFolders("Doe, Jane");
    cli.set("folder.sort", "Doe, Jane");
    seedAndSync();

    assertThat(cli.run("status").out())
        .contains("folder Doe does not exist", "Similar names: \"Doe, Jane\"");

    cli.set("folder.sort", "\"Doe, Jane\"").runCycle();
    assertThat(cli.run("status").out()).contains("trained on").doesNotContain("does not exist");
  }

  @Test
  void createsNoLookAlikeFolderForNoBreakSpace() throws Exception {
    client.createFolders("My Spam");
    cli.set("folder.junk", "My\u00a0Spam").set("folder.lists", "My\u00a0Lists").runCycle();

    deliverAndAssertFiled(createPost("java"), "My Lists");
    assertThat(client.listFolders()).containsExactlyInAnyOrder("INBOX", "My Spam", "My Lists");
  }

  /** Returns a post that the user has moved from INBOX to Lists.Java. */
  private SyntheticMessage seedJavaFolder(String sortSetting) throws Exception {
    cli.set("folder.sort", sortSetting);
    client.createFolders("Lists.Java");
    SyntheticMessage post = client.deliver(createPost("java"));
    seedAndSync();
    client.moveMessage(post, "INBOX", "Lists.Java");
    cli.runCycle();
    return post;
  }

  private static SyntheticMessage createPost(String list) {
    return SyntheticMessage.createHam()
        .withSender("member@" + list + ".example")
        .withHeader("List-Id: <" + list + ".lists.example>")
        .withHeader("List-Post: <mailto:" + list + "@lists.example>");
  }
}
