package mailsift.scenario;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import mailsift.testing.ProxyConnection;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.MoveMethod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Another client changes the account during a sync cycle or a move. */
abstract class RaceConditionScenarios extends AbstractProxyScenario {
  private SyntheticMessage spam;

  @BeforeEach
  void seedAccountAndDeliverSpam() throws Exception {
    seedAndSync();
    spam = client.deliver(SyntheticMessage.createSpam());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UID FETCH", "UID FETCH .*HEADER", "UID FETCH .*PEEK\\[]", "UID MOVE"})
  void movesCorrectMessageDespiteConcurrentExpunge(String commandPattern) throws Exception {
    SyntheticMessage ham = client.deliver(SyntheticMessage.createHam());
    SyntheticMessage secondSpam = client.deliver(SyntheticMessage.createSpam());
    proxy.injectOnceBefore(
        commandPattern,
        connection -> {
          client.expunge("INBOX", seedHam.get(0));
          client.expunge("INBOX", spam);
        });

    // The server may reject the command; the next sync cycle then completes the work.
    cli.run("run", "--once");
    cli.runCycle();

    assertInFolders(spam);
    assertInFolders(secondSpam, "Junk");
    assertInFolders(ham, "INBOX");
    assertThat(client.listMessages("INBOX")).hasSize(SEED_HAM_COUNT);
  }

  @ParameterizedTest
  @CsvSource({"true, NO [OVERQUOTA] Full", "false, NO [OVERQUOTA] Full", "true,"})
  void keepsSourceAndUserCopyAfterFailedMove(boolean hasMove, String rejection) throws Exception {
    proxy = hasMove ? proxy : proxy.disableExtensions("MOVE");
    proxy.injectBefore(
        "UID (MOVE|COPY)",
        rejection == null
            ? ProxyConnection::disconnect
            : connection -> connection.sendResponse(rejection));
    assertThat(cli.run("run", "--once").exitStatus()).isEqualTo(1);
    proxy.clearFaults();

    client.copyMessage(spam, "INBOX", "Archive");
    cli.runCycle();

    assertThat(client.findFolders(spam)).containsExactlyInAnyOrder("INBOX", "Archive");
    assertThat(cli.getStatusCounts().moved()).isZero();
  }

  @Test
  void keepsSyncStateAfterFailedLoginWithWrongUser() throws Exception {
    cli.set("imap.user", "mistyped").set("imap.password", "wrong");
    assertThat(cli.run("run", "--once").exitStatus()).isEqualTo(1);

    cli.useServer(proxy, userName).runCycle();

    assertInFolders(spam, "Junk");
  }

  @Test
  void discardsPendingMoveWhenHostChangesButUidsMatch() throws Exception {
    proxy.injectBefore(
        "UID (MOVE|COPY)", connection -> connection.sendResponse("NO [OVERQUOTA] Full"));
    assertThat(cli.run("run", "--once").exitStatus()).isEqualTo(1);
    proxy.clearFaults();

    // A second host name for the same server guarantees equal UIDVALIDITY and UID values.
    cli.set("imap.host", "localhost").runCycle();

    assertInFolders(spam, "INBOX");
    assertStatusDelta(statusDelta());
  }

  @Test
  void cancelsMoveWhenMessageIsReadAfterClassification() throws Exception {
    proxy.injectOnceBefore("SELECT", connection -> client.addFlag("INBOX", spam, "\\Seen"));

    cli.runCycle();

    assertInFolders(spam, "INBOX");
    assertStatusDelta(statusDelta());
  }

  @Test
  void keepsSourceWhenFlaggedBeforeExpunge() throws Exception {
    proxy.disableExtensions("MOVE");
    proxy.injectOnceAfter(
        "UID COPY",
        copyConnection ->
            proxy.injectOnceBefore(
                "SELECT", connection -> client.addFlag("INBOX", spam, "\\Flagged")));

    cli.runCycle();

    assertInFolders(spam, "INBOX");
  }

  @Test
  void keepsSourceWhenDestinationCopyIsExpunged() throws Exception {
    proxy.disableExtensions("MOVE");
    proxy.injectOnceAfter(
        "UID COPY",
        copyConnection ->
            proxy.injectOnceAfter(
                "UID FETCH .*HEADER", connection -> client.expunge("Junk", spam)));

    cli.runCycle();

    assertInFolders(spam, "INBOX");
  }

  @Test
  void doesNotMistakeUserMoveBetweenFolderScansForDestinationCopy() throws Exception {
    runCycleWithRejectedMove();
    client.addFlag("INBOX", spam, "\\Seen");
    // Scanned as read in INBOX and then as unread in Junk, it resembles a partially moved message.
    proxy.injectOnceBefore(
        "EXAMINE .*Junk",
        connection -> {
          client.removeFlag("INBOX", spam, "\\Seen");
          client.moveMessage(spam, "INBOX", "Junk");
        });

    cli.runCycle();

    assertInFolders(spam, "Junk");
  }

  @Test
  void doesNotMistakePartialUserMoveForDestinationCopy() throws Exception {
    runCycleWithRejectedMove();
    client.addFlag("INBOX", spam, "\\Seen");
    client.addToFolder("Junk", spam, "\\Seen");
    cli.runCycle();

    client.expunge("INBOX", spam);

    assertInFolders(spam, "Junk");
  }

  @Test
  void keepsDestinationCopyOfHamWhenUserDeletesSource() throws Exception {
    seedReceipts("Receipts", 10);
    cli.set("folder.sort", "Receipts").runCycle();
    SyntheticMessage receipt = client.deliver(SyntheticMessage.createReceipt());
    proxy.disableExtensions("MOVE").injectOnceAfter("UID COPY", ProxyConnection::disconnect);
    assertThat(cli.run("run", "--once").exitStatus()).isOne();
    client.moveMessage(receipt, "INBOX", "Trash", MoveMethod.MOVE);

    cli.runCycle();

    assertInFolders(receipt, "Receipts", "Trash");
  }

  @Test
  void retriesRejectedMoveWithCurrentJunkFolderSetting() throws Exception {
    runCycleWithRejectedMove();

    cli.set("folder.junk", "Unwanted").runCycle();

    assertInFolders(spam, "Unwanted");
  }

  @Test
  void completesMoveAfterJunkFolderIsDeletedConcurrently() throws Exception {
    proxy.injectOnceBefore("UID MOVE", connection -> client.deleteFolder("Junk"));
    assertThat(cli.run("run", "--once").exitStatus()).isOne();

    cli.runCycle();

    assertInFolders(spam, "Junk");
    assertStatusDelta(statusDelta().moved(1));
  }

  private void runCycleWithRejectedMove() {
    proxy.injectOnceBefore(
        "UID MOVE", connection -> connection.sendResponse("NO [OVERQUOTA] Full"));
    assertThat(cli.run("run", "--once").exitStatus()).isOne();
  }
}
