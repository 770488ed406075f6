package mailsift.scenario.server;

import static mailsift.testing.FakeGmailServer.ALL;
import static mailsift.testing.FakeGmailServer.DRAFTS;
import static mailsift.testing.FakeGmailServer.IMPORTANT;
import static mailsift.testing.FakeGmailServer.SENT;
import static mailsift.testing.FakeGmailServer.SPAM;
import static mailsift.testing.FakeGmailServer.TRASH;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mailsift.config.AccountSettings;
import mailsift.imap.ImapMailStore;
import mailsift.mailstore.MailStore;
import mailsift.scenario.DynamicProxies;
import mailsift.scenario.OpenAccount;
import mailsift.testing.CliRunner;
import mailsift.testing.CliRunner.StatusCounts;
import mailsift.testing.FakeGmailServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gmail's labels, virtual folders and download limit, on a {@link FakeGmailServer}. */
@IntegrationTest
class GmailTest {
  /** "Belege für 2027" in modified UTF-7. */
  private static final String RECEIPTS_LABEL = "Belege f&APw-r 2027";

  private FakeGmailServer gmail;
  private CliRunner cli;

  @BeforeEach
  void startAndSeedServer(@TempDir Path tempDirectory) throws IOException {
    gmail = new FakeGmailServer(RECEIPTS_LABEL, "Reisen", "Privat", "Phishing");
    cli =
        new CliRunner(tempDirectory)
            .useServer(gmail, gmail.createUser())
            .set("folder.sort", "Belege für 2027");
    for (int i = 0; i < 10; i++) {
      gmail.setLabels(SyntheticMessage.createHam(), "INBOX", IMPORTANT);
      gmail.setLabels(SyntheticMessage.createHam());
      gmail.setLabels(SyntheticMessage.createReceipt(), RECEIPTS_LABEL);
      gmail.setLabels(SyntheticMessage.createSpam(), SPAM);
    }
  }

  @AfterEach
  void stopServer() {
    gmail.close();
  }

  @Test
  void trainsEachMessageOnceAndSkipsSentAndDrafts() {
    gmail.setLabels(SyntheticMessage.createHam(), SENT);
    gmail.setLabels(SyntheticMessage.createHam(), DRAFTS, IMPORTANT);
    gmail.setLabels(SyntheticMessage.createReceipt(), "INBOX", RECEIPTS_LABEL, "Reisen");

    assertThat(cli.runCycle()).contains("existing messages in " + ALL + ": 10 ", "2027: 11 ");
    assertStatusCounts(31, 10, 0, 0);
  }

  @Test
  void classifiesNewMessageThatIsAlsoInAllMail() {
    cli.runCycle();
    SyntheticMessage spam = gmail.setLabels(SyntheticMessage.createSpam(), "INBOX", IMPORTANT);
    SyntheticMessage ham = gmail.setLabels(SyntheticMessage.createHam(), "INBOX");
    SyntheticMessage receipt = gmail.setLabels(SyntheticMessage.createReceipt(), "INBOX");

    cli.runCycle();
    cli.runCycle();

    assertThat(gmail.findFolders(spam)).containsExactly(SPAM);
    assertThat(gmail.findFolders(ham)).containsExactlyInAnyOrder("INBOX", ALL);
    assertThat(gmail.findFolders(receipt)).containsExactlyInAnyOrder(RECEIPTS_LABEL, ALL);
    assertStatusCounts(30, 10, 2, 0);
  }

  @Test
  void sweepAndUndoOnlyChangeLabels() {
    SyntheticMessage oldSpam = gmail.setLabels(SyntheticMessage.createSpam(), "INBOX");
    cli.runCycle();
    SyntheticMessage receipt = gmail.setLabels(SyntheticMessage.createReceipt(), "INBOX");
    cli.runCycle();
    cli.runSuccessfully("sweep", "--apply");
    assertThat(gmail.findFolders(oldSpam)).containsExactly(SPAM);

    cli.runSuccessfully("undo", "--since", "1h");
    cli.runCycle();

    assertThat(gmail.findFolders(oldSpam)).containsExactlyInAnyOrder("INBOX", ALL);
    assertThat(gmail.findFolders(receipt)).containsExactlyInAnyOrder("INBOX", ALL);
    assertStatusCounts(31, 10, 2, 0);
  }

  @Test
  void trainsOnArchivingButNotOnDeletion() {
    cli.runCycle();
    SyntheticMessage archived = gmail.setLabels(SyntheticMessage.createHam(), "INBOX");
    SyntheticMessage deleted = gmail.setLabels(SyntheticMessage.createHam(), "INBOX");
    cli.runCycle();

    gmail.markSeen(archived);
    gmail.setLabels(archived);
    gmail.setLabels(deleted, TRASH);

    assertThat(cli.runCycle()).hasLineCount(1).contains("archived");
    assertStatusCounts(31, 10, 0, 0);
  }

  @Test
  void doesNotTrainOnUnreadMailThatDeletionArchives() {
    cli.set("folder.unsure", "Reisen").runCycle();
    SyntheticMessage missedSpam = gmail.setLabels(SyntheticMessage.createCampaign(), "INBOX");
    SyntheticMessage unsureSpam = gmail.setLabels(SyntheticMessage.createSpam(), "Reisen");
    cli.runCycle();
    gmail.setLabels(missedSpam);
    gmail.setLabels(unsureSpam);

    assertThat(cli.runCycle()).isEmpty();

    assertStatusCounts(30, 10, 0, 0);
  }

  @Test
  void countsMovesBetweenSpamAndArchiveAsCorrections() {
    cli.runCycle();
    SyntheticMessage message = gmail.setLabels(SyntheticMessage.createSpam(), "INBOX");
    cli.runCycle();

    gmail.setLabels(message);
    cli.runCycle();
    assertStatusCounts(31, 10, 1, 1);

    gmail.setLabels(message, "INBOX");
    cli.runCycle();
    assertThat(gmail.findFolders(message)).contains("INBOX");

    gmail.setLabels(message, SPAM);
    cli.runCycle();
    assertStatusCounts(30, 11, 1, 2);
  }

  @Test
  void excludesVirtualFoldersFromFolderLearnWildcard() {
    cli.set("folder.learn", "*").runCycle();
    SyntheticMessage spam = gmail.setLabels(SyntheticMessage.createSpam(), "INBOX", IMPORTANT);

    cli.runCycle();

    assertThat(gmail.findFolders(spam)).containsExactly(SPAM);
  }

  @Test
  void trainsLabelsOnceAndHidesExcludedLabelsInAllMail() {
    gmail.setLabels(SyntheticMessage.createHam(), "Reisen");
    gmail.setLabels(SyntheticMessage.createHam(), "Reisen", "INBOX");
    gmail.setLabels(SyntheticMessage.createHam(), "Privat");
    gmail.setLabels(SyntheticMessage.createSpam(), "Phishing");

    cli.set("folder.ignore", "Privat").runCycle();

    assertStatusCounts(32, 10, 0, 0);
  }

  @Test
  void junksLabeledSpamAndCountsMoveToLabelAsCorrection() {
    cli.runCycle();
    SyntheticMessage message = gmail.setLabels(SyntheticMessage.createSpam(), "INBOX", "Reisen");
    cli.runCycle();
    assertThat(gmail.findFolders(message)).containsExactly(SPAM);

    gmail.setLabels(message, "Reisen");
    cli.runCycle();

    assertStatusCounts(31, 10, 1, 1);
  }

  @Test
  void reportsDailyDownloadLimitAndResumesWithoutLoss() {
    gmail.limitDownloads(SyntheticMessage.createHam().getBytes().length * 60L);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(cli.run("run", "--once").err())
          .contains("daily download limit")
          .doesNotContain("password", "cannot read");
    }

    gmail.limitDownloads(Long.MAX_VALUE);
    cli.runCycle();

    assertStatusCounts(30, 10, 0, 0);
  }

  @Test
  void trainsJunkAndInboxFirstWhenDownloadQuotaIsLow() throws IOException {
    AccountSettings settings = cli.loadSettings();
    Files.createDirectories(settings.getDataDirectory());
    try (ImapMailStore mailStore =
        new ImapMailStore(settings.getServer(), settings.getFolderNames(), true)) {
      assertThat(mailStore.getRemainingDownloadMessageCount()).isBetween(15_000L, 16_000L);
      Method stubbedMethod =
          DynamicProxies.resolveMethod(
              MailStore.class, MailStore::getRemainingDownloadMessageCount);
      MailStore lowQuotaStore =
          DynamicProxies.createProxy(
              MailStore.class,
              (_, method, arguments) ->
                  method.equals(stubbedMethod) ? 20L : method.invoke(mailStore, arguments));
      try (OpenAccount account = OpenAccount.open(settings, lowQuotaStore, Duration.ZERO)) {
        account.sorter().runCycle();
      }
    }
    assertStatusCounts(10, 10, 0, 0);

    cli.runCycle();

    assertStatusCounts(30, 10, 0, 0);
  }

  private void assertStatusCounts(int ham, int spam, int moved, int corrections) {
    assertThat(cli.getStatusCounts()).isEqualTo(new StatusCounts(ham, spam, moved, corrections));
  }
}
