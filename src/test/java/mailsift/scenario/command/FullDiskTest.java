package mailsift.scenario.command;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mailsift.scenario.AbstractGreenMailScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.ExternalCommands;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;

/**
 * Simulates a full disk with RLIMIT_FSIZE on the daemon, which causes the same partial writes and
 * needs no root privileges.
 */
class FullDiskTest extends AbstractGreenMailScenario {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  /** A write beyond the limit fails even inside the file, so this leaves no free space to reuse. */
  private static final int DATABASE_HEADER_BYTES = 8192;

  @Test
  void suspendsMovesUntilDiskSpaceIsAvailable() throws Exception {
    ExternalCommands.requireInstalled(PRLIMIT, "util-linux");
    seedAndSync();
    try (DaemonProcess daemon = new DaemonProcess(cli.set("poll.interval", "200ms"))) {
      daemon.awaitState("ok");
      setFileSizeLimit(daemon, String.valueOf(DATABASE_HEADER_BYTES));
      SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());

      daemon.awaitState("failing");
      assertThat(cli.getStatus().get("detail").getAsString()).contains("disk is not full");
      CliRunner.Result trainResult =
          cli.run(
              "train",
              "--as",
              "ham",
              cli.writeFile("ham.eml", SyntheticMessage.createHam().text()));
      assertThat(trainResult.err()).contains("disk is not full");
      assertInFolders(spam, "INBOX");
      removeLimitAndWaitUntilMoved(daemon, spam);

      // The first commit that does not fit in the free space below the limit fails.
      for (int eighths : List.of(1, 3, 5, 7, 8)) {
        setFileSizeLimit(
            daemon, String.valueOf(Files.size(cli.getDatabaseFile()) * eighths / 8 + 100));
        SyntheticMessage nextSpam = client.deliver(SyntheticMessage.createSpam());
        waitUntil().until(() -> cli.getState().equals("failing") || isMoveComplete(nextSpam));
        removeLimitAndWaitUntilMoved(daemon, nextSpam);
      }

      assertStatusDelta(statusDelta().moved(6));
      assertThat(daemon.readLog()).doesNotContain("corrupt", "Internal error");
    }
  }

  private void removeLimitAndWaitUntilMoved(DaemonProcess daemon, SyntheticMessage spam) {
    setFileSizeLimit(daemon, "unlimited");
    waitUntil().until(() -> isMoveComplete(spam));
  }

  private boolean isMoveComplete(SyntheticMessage spam) throws Exception {
    return client.findFolders(spam).equals(List.of("Junk"))
        && cli.getStatusCounts().moved() == client.listMessages("Junk").size() - SEED_SPAM_COUNT
        && cli.getState().equals("ok");
  }

  private static void setFileSizeLimit(DaemonProcess daemon, String softLimit) {
    ExternalCommands.run(
        PRLIMIT.toString(), "--pid=" + daemon.getPid(), "--fsize=" + softLimit + ":");
  }
}
