package mailsift.daemon;

import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mailsift.scenario.AbstractScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.GreenMailServer;
import mailsift.testing.HeapLimitedProcess;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon whose heap is too small to keep its accounts loaded, or to run more of them. */
@IntegrationTest
class ManyAccountsTest {
  private static final int ACCOUNT_COUNT = 8;

  @TempDir Path directory;

  @Test
  void sortsUnloadedAccountsAndRefusesMoreThanFit() throws Exception {
    List<String> launcher = HeapLimitedProcess.buildCommand("-Xmx80m");
    List<UserClient> clients = new ArrayList<>();
    try (MailServer server = new GreenMailServer()) {
      CliRunner cli =
          new CliRunner(directory).useServer(server, "").set("sender.block", "deals.example");
      Path template = cli.getDatabaseFile();
      DatabaseTemplate.copyTo(template.getParent());
      for (int i = 0; i < ACCOUNT_COUNT; i++) {
        String user = server.createUser();
        cli.set("account.a" + i + ".imap.user", user);
        Files.copy(template, template.resolveSibling("a" + i + ".mv.db"));
        clients.add(connectAndSeedAccount(server, user));
      }

      try (DaemonProcess daemon = new DaemonProcess(cli, launcher.toArray(String[]::new))) {
        waitUntil()
            .until(() -> daemon.readLog().split("Sorting the mail", -1).length > ACCOUNT_COUNT);
        assertThat(readMoveCount(cli)).isZero();
        for (int i = ACCOUNT_COUNT; i < 100; i++) {
          cli.set("account.a" + i + ".imap.user", "a" + i);
        }
        CliRunner.Result reload = cli.run("reload");
        assertThat(reload.exitStatus()).isEqualTo(2);
        assertThat(reload.err())
            .contains("100 accounts need a heap of 164 MB", "The old settings stay in effect");

        SyntheticMessage spam = SyntheticMessage.createSpam();
        for (UserClient client : clients) {
          client.deliver(spam);
        }
        // GreenMail can drop a connection whose EXAMINE races with a move.
        waitUntil().until(() -> daemon.readLog().split("Moved to Junk", -1).length > ACCOUNT_COUNT);
        for (UserClient client : clients) {
          assertThat(client.findFolders(spam)).containsExactly("Junk");
          client.close();
        }
        waitUntil().until(() -> readMoveCount(cli) == 1);
        assertThat(daemon.terminate()).isZero();
        assertThat(daemon.readLog()).doesNotContain("will retry");
      }

      CliRunner.Result start = HeapLimitedProcess.run(launcher, cli, "run");
      assertThat(start.exitStatus()).isEqualTo(2);
      assertThat(start.err()).contains("100 accounts need a heap", "limit is 80 MB", "-Xmx");
    }
  }

  @Test
  void refusesMoreAccountsThanOpenFilesAllow() {
    ProcessLimits limits = new ProcessLimits(4096, 1024);

    limits.requireCapacity(154);
    assertThatThrownBy(() -> limits.requireCapacity(155))
        .hasMessageContainingAll("1030 open files", "1024", "LimitNOFILE");
  }

  private static int readMoveCount(CliRunner cli) {
    return cli.runJson("status", "--account", "a7")
        .getAsJsonArray("accounts")
        .get(0)
        .getAsJsonObject()
        .get("moved")
        .getAsInt();
  }

  private static UserClient connectAndSeedAccount(MailServer server, String user) throws Exception {
    UserClient client = new UserClient(server.getPort(), user);
    client.createFolders("Junk");
    for (int i = 0; i < AbstractScenario.SEED_HAM_COUNT; i++) {
      client.deliver(SyntheticMessage.createHam());
      client.addToFolder("Junk", SyntheticMessage.createSpam());
    }
    return client;
  }
}
