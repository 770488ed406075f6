package mailsift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import mailsift.classifier.Label;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.CliRunner;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private CliRunner cli;

  @BeforeEach
  void createRunner(@TempDir Path tempDirectory) {
    cli = new CliRunner(tempDirectory);
  }

  @Test
  void doesNotCreateDatabase() {
    assertThat(cli.run("check").out()).contains("FAILED  settings", "does not exist yet");
    assertThat(cli.getDatabaseFile()).doesNotExist();
  }

  @Test
  void leavesDatabaseUnchangedAfterClassifierChange() throws Exception {
    cli.runSuccessfully(
        "train", "--as", "spam", cli.writeFile("spam.eml", SyntheticMessage.createSpam().text()));
    byte[] originalContent = Files.readAllBytes(cli.getDatabaseFile());

    assertThat(cli.set("classifier", "textbook").runSuccessfully("check").out())
        .endsWith(
            "ok      database     The token counts equal the sum of the training examples (1).\n");
    assertThat(cli.getDatabaseFile()).hasBinaryContent(originalContent);
  }

  @Test
  void failsWhenCountsDifferFromTrainingExamples() {
    cli.runSuccessfully(
        "train", "--as", "spam", cli.writeFile("spam.eml", SyntheticMessage.createSpam().text()));
    // The first use of the model adds the example to the counts.
    cli.classify(SyntheticMessage.createHam().text());
    try (AccountDatabase database =
        new AccountDatabase(cli.loadSettings().getDataDirectory(), "default")) {
      database.runInTransaction(() -> {
        // The changes to tokens 7 and 8 cancel out, so every total stays correct.
        database
            .getExamples()
            .getClassifierState()
            .getCounts()
            .add(Label.SPAM, new long[][] {{7}}, 1);
        database
            .getExamples()
            .getClassifierState()
            .getCounts()
            .add(Label.SPAM, new long[][] {{8}}, -1);
      });
    }

    CliRunner.Result result = cli.run("check");

    assertThat(result.exitStatus()).isEqualTo(1);
    assertThat(result.out()).contains("FAILED  database", "relearn", "restore");
  }
}
