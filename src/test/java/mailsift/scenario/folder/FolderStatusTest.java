package mailsift.scenario.folder;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import mailsift.scenario.AbstractProxyScenario;
import mailsift.testing.DovecotServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.ProxyConnection;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The IMAP commands for training folders, and their failures, on Dovecot. */
@IntegrationTest
class FolderStatusTest extends AbstractProxyScenario {
  private static final String LIST_STATUS = "LIST .*RETURN \\(STATUS";

  @AutoClose private static DovecotServer dovecot;

  @BeforeAll
  static void startServer() {
    dovecot =
        new DovecotServer(
            """
            namespace inbox {
              inbox = yes
            }
            namespace team {
              type = public
              prefix = Team.
              location = maildir:~/team
            }
            namespace views {
              prefix = Views.
              location = maildir:~/views
            }
            """);
  }

  @Override
  public MailServer getServer() {
    return dovecot;
  }

  @ParameterizedTest
  @CsvSource({"true, true, 0", "true, false, 0", "false, true, 3", "false, false, 3"})
  void opensOnlyChangedFolders(boolean hasCondstore, boolean hasListStatus, int expectedOpenCount)
      throws Exception {
    if (!hasCondstore) {
      proxy.disableExtensions("CONDSTORE", "QRESYNC");
    }
    if (!hasListStatus) {
      proxy.injectBefore(LIST_STATUS, connection -> connection.sendResponse("BAD Unknown option"));
    }
    for (int index = 0; index < 10; index++) {
      createFolderWithHam("Földer \"" + index);
    }
    seedAndSync();
    int initialOpenCount = proxy.findCommands("EXAMINE \"F").size();
    byte[] expectedBytes = Files.readAllBytes(cli.getDatabaseFile());

    cli.runCycle();

    assertThat(proxy.findCommands("EXAMINE \"F")).hasSize(initialOpenCount + expectedOpenCount);
    assertThat(proxy.findCommands("STATUS \"F")).hasSize(hasListStatus ? 0 : 20);
    assertThat(cli.getDatabaseFile()).hasBinaryContent(expectedBytes);
    // One expunge and one move leave the message count unchanged.
    client.expunge(client.listMessages("Földer \"7").getFirst());
    client.moveMessage(seedSpam.getFirst(), "Junk", "Földer \"7");
    cli.runCycle();
    assertStatusDelta(statusDelta().ham(11).spam(-1).corrections(1));
  }

  @Test
  void opensOnlyChangedSortedFolders() throws Exception {
    createFolderWithHam("Idle");
    SyntheticMessage message = createFolderWithHam("Busy");
    cli.set("folder.sort", "*");
    seedAndSync();
    int expectedOpenCount = proxy.findCommands("EXAMINE \"?Idle").size();

    client.addFlag("Busy", message, "$Junk");
    cli.runCycle();

    assertThat(expectedOpenCount).isPositive();
    assertThat(proxy.findCommands("EXAMINE \"?Idle")).hasSize(expectedOpenCount);
    assertStatusDelta(statusDelta().ham(1).spam(1));
  }

  @Test
  void findsKeywordsInEveryFolderWithoutCondstore() throws Exception {
    proxy.disableExtensions("CONDSTORE", "QRESYNC");
    List<SyntheticMessage> messages = new ArrayList<>();
    for (int index = 0; index < 7; index++) {
      messages.add(createFolderWithHam("Folder" + index));
    }
    seedAndSync();
    for (int index = 0; index < messages.size(); index++) {
      client.addFlag("Folder" + index, messages.get(index), "$Junk");
    }

    startDaemon();

    waitUntil().untilAsserted(() -> assertStatusDelta(statusDelta().spam(messages.size())));
  }

  @Test
  void checkAcceptsRenamedSortedFolderUntilItIsDeleted() throws Exception {
    createFolderWithHam("Bills");
    cli.set("folder.sort", "Bills").runCycle();
    client.renameFolder("Bills", "Invoices");
    cli.runCycle();

    assertThat(cli.runSuccessfully("check").out()).contains("Invoices (1)");

    client.deleteFolder("Invoices");

    assertThat(cli.run("check").out()).contains("folder Bills does not exist");
  }

  @Test
  void sendsNoCommandForExcludedFolders() throws Exception {
    for (String folder : List.of("Team.Sales", "Views.Recent", "Private", "Family")) {
      createFolderWithHam(folder);
    }
    cli.set("folder.ignore", "Private");

    seedAndSync();

    assertStatusDelta(statusDelta().ham(1));
    assertThat(cli.runSuccessfully("check").out()).contains("Family (1)");
    assertThat(cli.runSuccessfully("evaluate").out()).contains("spam 10, ham 21");
    assertThat(proxy.findCommands(".*(Team|Views|Private)")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void skipsUnreadableFolderAndKeepsItsState(boolean disconnects) throws Exception {
    createFolderWithHam("Broken");
    seedAndSync();
    client.moveMessage(seedSpam.getFirst(), "Junk", "Broken");
    client.addToFolder("Junk", SyntheticMessage.createSpam());
    proxy.injectBefore(
        ".*Broken",
        disconnects
            ? ProxyConnection::disconnect
            : connection -> connection.sendResponse("NO [SERVERBUG] Internal error"));
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());

    assertThat(cli.runCycle()).containsOnlyOnce("Skipping the folder Broken");

    assertInFolders(spam, "Junk");
    cli.runSuccessfully("check");
    cli.runSuccessfully("evaluate");
    proxy.clearFaults();
    assertThat(cli.runCycle()).doesNotContain("existing messages in Broken");
    assertStatusDelta(statusDelta().ham(2).moved(1).corrections(1));
  }

  @Test
  void reportsAccountFailureThatStartsInTrainingFolder() throws Exception {
    createFolderWithHam("Family");
    proxy.injectOnceAfter(
        LIST_STATUS,
        _ ->
            proxy.injectBefore(
                "EXAMINE", connection -> connection.sendResponse("NO [UNAVAILABLE] Down")));

    assertThat(cli.run("run", "--once").err())
        .contains("temporarily unable")
        .doesNotContain("Skipping");
  }

  private SyntheticMessage createFolderWithHam(String folder) throws Exception {
    client.createFolders(folder);
    return client.addToFolder(folder, SyntheticMessage.createHam(), "\\Seen");
  }
}
