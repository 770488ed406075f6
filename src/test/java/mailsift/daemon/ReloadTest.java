package mailsift.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mailsift.cli.Main;
import mailsift.packaging.SampleAccount;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.GreenMailServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes the settings of a daemon process. Each test has several steps, to start few JVMs. */
@IntegrationTest
class ReloadTest {
  @TempDir Path directory;
  @AutoClose private MailServer server;
  @AutoClose private DaemonProcess daemon;
  private CliRunner cli;
  @AutoClose private SampleAccount account;
  private Path classLog;

  @BeforeEach
  void startDaemonWithOneInvalidAccount() throws Exception {
    server = new GreenMailServer();
    account = new SampleAccount(server);
    cli =
        new CliRunner(directory)
            .useServer(server, account.getUser())
            .set("poll.interval", "200ms")
            .set("account.work.imap.user", server.createUser())
            .set("account.work.learn.after", "soon");
    DatabaseTemplate.copyTo(directory.resolve("data"));
    Files.copy(cli.getDatabaseFile(), directory.resolve("data/work.mv.db"));
    classLog = directory.resolve("classes.log");
    daemon =
        new DaemonProcess(
            cli,
            Stream.concat(
                    Stream.of("env", "--default-signal=HUP"),
                    Stream.of(
                        ExternalCommands.buildJavaCommand(
                            "-Xlog:class+load:file=" + classLog, Main.class.getName())))
                .toArray(String[]::new));
    waitUntil().until(() -> daemon.readLog().contains("[default] INFO Sorting"));
  }

  @Test
  void restartsOnlyChangedAccountsAndKeepsOldSettingsIfInvalid() throws Exception {
    assertThat(daemon.readLog()).contains("learn.after", "The account work is not started");
    assertThat(cli.run("status").exitStatus()).isOne();

    cli.set("account.work.learn.after", "1d");
    assertThat(cli.run("status").exitStatus()).isEqualTo(3);
    assertThat(cli.runSuccessfully("reload").out()).matches("Started work .*\n");
    cli.runSuccessfully("status");

    ExternalCommands.run("chmod", "o+r", cli.getConfigFile().toString());
    assertThat(daemon.readLog()).doesNotContain("holds a secret");
    assertThat(cli.runSuccessfully("reload").err()).contains("holds a secret", "chmod 600");
    assertThat(daemon.readLog()).contains("holds a secret");

    CliRunner.Result invalidReload = cli.set("account.work.imap.port", "x").run("reload");
    assertThat(invalidReload.exitStatus()).isEqualTo(2);
    assertThat(invalidReload.err()).contains("imap.port", "work keeps its old settings");
    assertThat(cli.run("status", "--account=work").out()).doesNotContain("failing", "stopped");

    for (String text : List.of("", "data.dir = data\n", "typo = 1\n")) {
      cli.writeFile("mailsift.properties", text);
      reloadBySignal("The old settings stay in effect");
    }
    cli.set("account.work.imap.port", server.getPort()).set("account.work.learn.after", "2d");
    reloadBySignal("Restarted work");

    assertThat(cli.runSuccessfully("accounts", "remove", "work", "--delete-data").out())
        .contains("Stopped work");
    assertThat(directory.resolve("data/work.mv.db")).doesNotExist();
    assertThat(cli.run("accounts", "remove", "default").err()).contains("only account");
    assertThat(daemon.readLog()).doesNotContain("[default] INFO Stopped");
    assertThat(daemon.terminate()).isZero();
    assertThat(directory.resolve("data")).isDirectoryNotContaining("glob:**.{sock,daemon}");
  }

  @Test
  void servesMetricsOnceEnabledAndExitsWhenDataDirectoryIsRemoved() throws Exception {
    assertThat(classLog).content().doesNotContain("io.prometheus.", "mailsift.metrics.");
    int port = DovecotServer.findFreePort();

    cli.set("metrics.listen", "127.0.0.1:" + port).set("learn.after", "1d");
    assertThat(cli.run("reload").out()).contains("metrics.listen", "Restarted default");
    daemon.awaitState("ok");
    account.assertDaemonSorts();

    waitUntil()
        .untilAsserted(() ->
            assertThat(scrapeMetrics(port))
                .contains(
                    "mailsift_account_state{account=\"default\",state=\"ok\"} 1.0",
                    "mailsift_account_state{account=\"work\",state=\"failing\"} 1.0",
                    "mailsift_messages_classified_total{account=\"default\"} 1.0",
                    "mailsift_messages_moved_total{account=\"default\"} 1.0",
                    "mailsift_messages_corrected_total{account=\"default\"} 0.0",
                    "mailsift_errors_total{account=\"work\"} 2.0",
                    "mailsift_move_latency_seconds_count{account=\"default\"} 1")
                .containsPattern(
                    "mailsift_last_sync_timestamp_seconds\\{account=\"default\"} [1-9]")
                .doesNotContain("@"));
    assertThat(classLog).content().contains("io.prometheus.", "mailsift.metrics.");

    Files.move(directory.resolve("data"), directory.resolve("moved"));

    assertThat(daemon.awaitExit()).isOne();
    assertThat(daemon.readLog()).contains("was removed or replaced");
    assertThat(directory.resolve("data")).doesNotExist();
  }

  private void reloadBySignal(String expectedLogText) throws IOException {
    int logLength = daemon.readLog().length();
    ExternalCommands.run("sh", "-c", "kill -HUP " + daemon.getPid());
    waitUntil().until(() -> daemon.readLog().substring(logLength).contains(expectedLogText));
  }

  private static String scrapeMetrics(int port) throws IOException {
    try (InputStream in =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
