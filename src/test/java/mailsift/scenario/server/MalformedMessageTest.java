package mailsift.scenario.server;

import static java.util.stream.Collectors.joining;
import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mailsift.scenario.AbstractScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.DovecotServer;
import mailsift.testing.HeapLimitedProcess;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Processes malformed messages under the launcher's heap limit. They are written directly to the
 * Maildir, because APPEND rejects some of them.
 */
@IntegrationTest
class MalformedMessageTest extends AbstractScenario {
  private static final int BATCH_SIZE = 500;
  @AutoClose private static DovecotServer dovecot;

  @BeforeAll
  static void startServer() {
    dovecot = new DovecotServer();
  }

  @Override
  public MailServer getServer() {
    return dovecot;
  }

  @Test
  void classifiesAndTrainsOnParsablePartOfMalformedMessages() throws Exception {
    seedAndSync();
    List<String> expectedSpamLines = new ArrayList<>();
    for (Map.Entry<String, String> malformed : MalformedMessages.createAll().entrySet()) {
      SyntheticMessage message = SyntheticMessage.createSpam();
      String suffix =
          malformed.getValue().replace(MalformedMessages.TEXT_PLACEHOLDER, message.getBody());
      expectedSpamLines.add(
          writeToMaildir(malformed.getKey(), getHeaderBlock(message) + suffix) + "\tspam");
    }
    String expectedHeaderlessLine =
        writeToMaildir("no-headers", SyntheticMessage.createHam().getBody()) + "\tham";
    String expectedBinaryLine = writeToMaildir("noise", "\0\r\u00ff:".repeat(100_000)) + "\tham";
    writeToMaildir("empty", "");

    assertThat(runWithHeapLimit("classify", getNewMessageDirectory().toString()).lines())
        .map(line -> line.substring(0, line.lastIndexOf('\t')))
        .containsAll(expectedSpamLines)
        .contains(expectedHeaderlessLine, expectedBinaryLine);

    runWithHeapLimit("run", "--once");
    assertThat(client.listMessages("INBOX")).hasSize(SEED_HAM_COUNT + 3);
    assertStatusDelta(statusDelta().moved(expectedSpamLines.size()));
    assertThat(cli.runCycle()).isEmpty();

    runWithHeapLimit(
        "train", "--as", "spam", dovecot.getMaildir(userName).resolve(".Junk").toString());
    assertStatusDelta(statusDelta().spam(expectedSpamLines.size()).moved(expectedSpamLines.size()));
  }

  @Test
  void processesFullBatchOfLargeMessagesWithinHeapLimit() throws Exception {
    // Dovecot creates the Maildir when INBOX is first opened.
    client.getNextUid("INBOX");
    String largeSuffix = "To: " + "a,".repeat(12_000) + "\n\n" + "x".repeat(100_000);
    for (SyntheticMessage message :
        SyntheticMessage.createMany(BATCH_SIZE, SyntheticMessage::createHam)) {
      writeToMaildir(message.id(), getHeaderBlock(message) + largeSuffix);
    }

    runWithHeapLimit("run", "--once");
    assertThat(cli.getStatusCounts().ham()).isEqualTo(BATCH_SIZE);

    runWithHeapLimit("train", "--as", "spam", dovecot.getMaildir(userName).toString());
    assertThat(cli.getStatusCounts()).isEqualTo(new CliRunner.StatusCounts(0, BATCH_SIZE, 0, 0));
  }

  private static String getHeaderBlock(SyntheticMessage message) {
    return message
        .text()
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .collect(joining("\n", "", "\n"));
  }

  private Path getNewMessageDirectory() {
    return dovecot.getMaildir(userName).resolve("new");
  }

  private Path writeToMaildir(String fileName, String text) throws IOException {
    Path file = Files.writeString(getNewMessageDirectory().resolve(fileName), text);
    return Files.setOwner(file, Files.getOwner(getNewMessageDirectory()));
  }

  private String runWithHeapLimit(String... arguments) throws IOException {
    CliRunner.Result result =
        HeapLimitedProcess.run(HeapLimitedProcess.buildCommand(), cli, arguments);
    assertThat(result.exitStatus()).as(result.out() + result.err()).isZero();
    assertThat(result.err()).doesNotContain("cannot read", "Exception");
    return result.out();
  }
}
