package mailsift.scenario;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.LocalDate;
import java.time.ZoneOffset;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.UidRange;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.GreenMailServer;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.StoredMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that lack an IMAP extension, or advertise it and then reject its commands. */
abstract class MissingCapabilityScenarios extends AbstractProxyScenario {
  private static final String[] ALL_EXTENSIONS =
      FaultInjectingProxy.EXTENSIONS.keySet().toArray(String[]::new);

  /** Matches a full scan, which runs once a day, and always on a server without CONDSTORE. */
  private static final String FULL_SCAN_PATTERN = "UID FETCH \\d+:\\* ";

  @ParameterizedTest
  @ValueSource(strings = {"MOVE", "UIDPLUS", "CONDSTORE", "QRESYNC", "SPECIAL-USE", "MOVE UIDPLUS"})
  void doesNotUseUnadvertisedExtension(String extensions) throws Exception {
    proxy.disableExtensions(extensions.split(" ", -1));

    assertSortingAndCorrectionWork();

    for (String extension : extensions.split(" ", -1)) {
      assertThat(proxy.findCommands(FaultInjectingProxy.EXTENSIONS.get(extension))).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"MOVE", "CONDSTORE", "QRESYNC", "SPECIAL-USE", "MOVE UIDPLUS"})
  void fallsBackWhenAdvertisedExtensionIsRejected(String extensions) throws Exception {
    proxy.rejectExtensions(extensions.split(" ", -1));

    assertSortingAndCorrectionWork();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void detectsAllChangesWithIncrementalScans(boolean withQresync) throws Exception {
    proxy = withQresync ? proxy : proxy.disableExtensions("QRESYNC");
    LocalDate startDay = LocalDate.now(ZoneOffset.UTC);
    seedAndSync();
    SyntheticMessage answered = deliverAndAssertInInbox(SyntheticMessage.createHam());
    int initialFullScanCount = proxy.findCommands(FULL_SCAN_PATTERN).size();

    cli.runCycle();
    client.addFlag("INBOX", answered, "\\Answered");
    deliverAndAssertInInbox(SyntheticMessage.createHam());
    int fullScanCount = proxy.findCommands(FULL_SCAN_PATTERN).size();
    LocalDate endDay = LocalDate.now(ZoneOffset.UTC);
    // One expunge and one delivery leave the message count unchanged.
    client.expunge("INBOX", seedHam.getFirst());
    deliverAndAssertInInbox(SyntheticMessage.createHam());

    assertStatusDelta(statusDelta().ham(1));
    try (AccountDatabase database = cli.openDatabase()) {
      assertThat(
              database
                  .getSyncState()
                  .findCopiesInRange(
                      database.getSyncState().getInboxState().folder(), UidRange.startingAt(0)))
          .map(MessageCopy::uid)
          .isEqualTo(client.listMessages("INBOX").stream().map(StoredMessage::uid).toList());
    }
    // The assumptions come last, so that the assertions above run on every server.
    assumeFalse(getServer() instanceof GreenMailServer, "GreenMail lacks CONDSTORE");
    assumeTrue(startDay.equals(endDay), "The first change after midnight UTC causes a full scan");
    assertThat(fullScanCount).isEqualTo(initialFullScanCount);
  }

  @Test
  void fallsBackToCopyWhenMoveReturnsNo() throws Exception {
    proxy.injectBefore(
        "UID MOVE", connection -> connection.sendResponse("NO [CANNOT] No moves here"));

    assertSortingAndCorrectionWork();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void daemonPollsWhenNoExtensionIsAvailable(boolean advertised) throws Exception {
    proxy =
        advertised
            ? proxy.rejectExtensions(ALL_EXTENSIONS)
            : proxy.disableExtensions(ALL_EXTENSIONS);
    seedAndSync();
    startDaemon();

    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());

    waitUntil().untilAsserted(() -> assertInFolders(spam, "Junk"));
    assertThat(proxy.findCommands("IDLE")).hasSizeLessThanOrEqualTo(advertised ? 1 : 0);
  }

  private void assertSortingAndCorrectionWork() throws Exception {
    seedAndSync();
    SyntheticMessage deletedHam = client.deliver(SyntheticMessage.createHam(), "\\Deleted");
    SyntheticMessage newsletter = client.deliver(SyntheticMessage.createNewsletter(), "$Label1");
    StoredMessage originalMessage = client.findMessage("INBOX", newsletter);

    cli.runCycle();

    assertThat(client.findCopies(newsletter))
        .singleElement()
        .extracting(
            StoredMessage::folder,
            StoredMessage::text,
            StoredMessage::flags,
            StoredMessage::internalDate)
        .containsExactly(
            "Junk",
            originalMessage.text(),
            originalMessage.flags(),
            originalMessage.internalDate());
    assertThat(client.listMessages("INBOX")).anyMatch(stored -> stored.isCopyOf(deletedHam));
    client.moveMessage(newsletter, "Junk", "INBOX");
    deliverAndAssertInInbox(SyntheticMessage.createNewsletter());
    assertStatusDelta(statusDelta().ham(1).moved(1).corrections(1));
  }
}
