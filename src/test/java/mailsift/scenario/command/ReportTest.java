package mailsift.scenario.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import mailsift.scenario.AbstractGreenMailScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.SyntheticMessage;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

/** The {@code report} command. */
class ReportTest extends AbstractGreenMailScenario {
  @Test
  void rendersSameReportWithAndWithoutDaemon() throws Exception {
    seedAndSync();
    deliverAndAssertInInbox(SyntheticMessage.createHam());
    SyntheticMessage spam =
        deliverAndAssertJunked(
            SyntheticMessage.createSpam()
                .withSender("=?utf-8?q?=3Cb=3E=E2=80=AE=1B?= <OFFERS@deals.example>"));
    client.moveMessage(spam, "Junk", "INBOX");
    cli.runCycle();

    Document reportWithoutDaemon = Jsoup.parse(cli.runSuccessfully("report", "-").out());

    assertThat(reportWithoutDaemon.select(".statistics b").eachText())
        .containsExactly("2", "1", "1", "0");
    assertThat(reportWithoutDaemon.select("tbody").text())
        .contains("<b>??", "restored", "INBOX Junk 1");
    try (DaemonProcess daemon = new DaemonProcess(cli)) {
      daemon.awaitState("ok");
      assertThat(Jsoup.parse(cli.runSuccessfully("report", "-").out()).select("section").html())
          .isEqualTo(reportWithoutDaemon.select("section").html());
    }
  }

  @Test
  void writesOwnerOnlyFileAndOverwritesOnlyReports() throws Exception {
    Path reportFile = cli.getConfigFile().resolveSibling("page.html");
    cli.runSuccessfully("report", reportFile.toString());
    cli.runSuccessfully("report", reportFile.toString());

    CliRunner.Result overwriteResult = cli.run("report", cli.getConfigFile().toString());

    assertThat(reportFile).content().contains("</html>", "Nothing is moved until");
    assertThat(Files.getPosixFilePermissions(reportFile))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(overwriteResult.exitStatus()).isEqualTo(1);
    assertThat(overwriteResult.err()).contains("is not a report");
    assertThat(cli.getConfigFile()).content().contains("imap.host");
  }

  @Test
  void rendersHeadingForEachAccount() {
    cli.set("account.work.imap.user", "other");

    assertThat(Jsoup.parse(cli.runSuccessfully("report", "-").out()).select("h1").eachText())
        .containsExactly("2 accounts", "Account default", "Account work");
  }
}
