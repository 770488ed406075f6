package mailsift.scenario.server;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import mailsift.scenario.AbstractScenario;
import mailsift.testing.CyrusServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cyrus with the personal namespace prefix {@code INBOX.}, which settings may omit. */
@IntegrationTest
class CyrusWithInboxPrefixTest extends AbstractScenario {
  @AutoClose private static CyrusServer cyrus;

  @BeforeAll
  static void startServer() {
    cyrus = CyrusServer.withInboxPrefix();
  }

  @Override
  public MailServer getServer() {
    return cyrus;
  }

  @ParameterizedTest
  @CsvSource({
    ", INBOX.Junk",
    "Filtered/Spam, INBOX.Filtered.Spam",
    "INBOX.Unerwünscht, INBOX.Unerwünscht"
  })
  void createsJunkFolderUnderNamespacePrefixOnce(String configuredFolder, String expectedFolder)
      throws Exception {
    if (configuredFolder != null) {
      cli.set("folder.junk", configuredFolder);
    }

    assertThat(cli.runCycle()).contains("Created the folder " + expectedFolder);

    assertThat(cli.runCycle()).doesNotContain("Created");
    assertThat(client.listFolders()).contains(expectedFolder);
    assertThat(client.listSubscribedFolders()).contains(expectedFolder);
  }

  @Test
  void findsFoldersUnderNamespacePrefix() throws Exception {
    client.createFolders("INBOX.Spam", "INBOX.Archive");
    seedFolders("INBOX.Spam");
    seedReceipts("INBOX.Receipts", 10);
    cli.set("folder.sort", "Receipts").runCycle();
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
    SyntheticMessage receipt = client.deliver(SyntheticMessage.createReceipt());

    cli.runCycle();

    assertInFolders(spam, "INBOX.Spam");
    assertInFolders(receipt, "INBOX.Receipts");

    client.moveMessage(spam, "INBOX.Spam", "INBOX.Archive");
    cli.runCycle();

    assertStatusDelta(statusDelta().ham(11).moved(2).corrections(1));
    assertThat(client.listFolders()).doesNotContain("INBOX.Junk");
  }
}
