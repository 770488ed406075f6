package mailsift.scenario;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mailsift.classifier.Label;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.scenario.CrashInjector.CrashSite;
import mailsift.testing.CliRunner.StatusCounts;
import mailsift.testing.DatabaseAssertions;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.MoveMethod;
import mailsift.testing.UserClient.StoredMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Crashes a sync cycle at each crash point, and compares the state after the restart with that of
 * an uninterrupted run.
 */
abstract class CrashRecoveryScenarios extends AbstractProxyScenario {
  private record CopyState(String folder, Set<String> flags) {}

  /** The copies of one message, and its training label or null. */
  private record FinalState(List<CopyState> copies, Label label) {}

  /** What a crash leaves: the database's commit count, and the copies of each message. */
  private record PersistentState(long commitCount, Map<String, List<CopyState>> copiesByText) {}

  private interface RecoveryCheck {
    void verify(int crashPoint) throws Exception;
  }

  private interface ThrowingRunnable {
    void run() throws Exception;
  }

  private final List<SyntheticMessage> newMessages = new ArrayList<>();

  private Path databaseSnapshot;

  @BeforeEach
  void initializeSnapshotPath(@TempDir Path tempDirectory) {
    databaseSnapshot = tempDirectory.resolve("saved");
  }

  @Test
  void recoversFromCrashDuringInitialSync() throws Exception {
    client.createFolders("Spam");
    seedFolders("Spam");

    assertRecoveryFromEveryCrashPoint();

    assertStatusDelta(statusDelta());
  }

  @Test
  void recoversFromCrashDuringMovesAndCorrections() throws Exception {
    prepareMovesAndCorrections(1);

    assertRecoveryFromEveryCrashPoint();

    assertInFolders(newMessages.get(0), "Junk");
    assertInFolders(newMessages.get(1), "Receipts");
    assertStatusDelta(statusDelta().ham(10).moved(2).corrections(2));
  }

  /** Each message must end in the state it has if the user acts before the sync or after it. */
  @Test
  void recoversWhenUserActsBetweenCrashAndRestart() throws Exception {
    prepareMovesAndCorrections(7);
    Map<SyntheticMessage, FinalState> statesIfUserActsFirst =
        runWithoutCrash(this::performUserActions);
    Map<SyntheticMessage, FinalState> statesIfUserActsLast =
        runWithoutCrash(() -> {
          cli.runCycle();
          performUserActions();
        });
    // A message read between classification and move stays in INBOX, but is not trained as ham.
    FinalState stateIfReadAfterClassification =
        new FinalState(statesIfUserActsFirst.get(newMessages.get(0)).copies(), null);

    int crashPointCount =
        crashAtEveryPoint(crashPoint -> {
          performUserActions();
          Map<SyntheticMessage, FinalState> finalStates = syncAndReadFinalStates();
          for (SyntheticMessage message : finalStates.keySet()) {
            assertThat(finalStates.get(message))
                .as("new message %s, crash point %s", newMessages.indexOf(message), crashPoint)
                .isIn(
                    statesIfUserActsFirst.get(message),
                    statesIfUserActsLast.get(message),
                    message.equals(newMessages.get(0))
                        ? stateIfReadAfterClassification
                        : statesIfUserActsLast.get(message));
          }
        });
    assertThat(crashPointCount).isGreaterThan(50);
  }

  /**
   * Flags and moves the new messages. A partially moved message has its first copy in INBOX and its
   * last in Junk, and the user may act on either.
   */
  private void performUserActions() throws Exception {
    List<StoredMessage> storedMessages = client.listAllMessages();
    client.addFlag(findFirstCopy(storedMessages, 0), "\\Seen");
    client.moveMessage(findFirstCopy(storedMessages, 1), "Archive", MoveMethod.APPEND_AND_EXPUNGE);
    client.moveMessage(findLastCopy(storedMessages, 2), "Archive", MoveMethod.MOVE);
    client.moveMessage(findFirstCopy(storedMessages, 3), "Trash", MoveMethod.COPY_AND_MARK_DELETED);
    client.moveMessage(findLastCopy(storedMessages, 4), "Trash", MoveMethod.MOVE);
    if (findFirstCopy(storedMessages, 5).folder().equals("INBOX")) {
      client.moveMessage(findFirstCopy(storedMessages, 5), "Junk", MoveMethod.MOVE);
    }
    if (findLastCopy(storedMessages, 6).folder().equals("Junk")) {
      client.moveMessage(findLastCopy(storedMessages, 6), "INBOX", MoveMethod.MOVE);
    }
  }

  private void prepareMovesAndCorrections(int spamCount) throws Exception {
    seedReceipts("Receipts", 10);
    // Sender lists fix the predictions, which otherwise depend on the timing of user moves.
    cli.set("sender.block", "deals.example").set("sender.allow", "work.example");
    cli.set("folder.sort", "Receipts");
    seedAndSync();
    Files.copy(cli.getDatabaseFile(), databaseSnapshot);
    client.moveMessage(seedHam.get(0), "INBOX", "Junk", MoveMethod.COPY_AND_MARK_DELETED);
    client.moveMessage(seedSpam.get(0), "Junk", "INBOX");
    newMessages.addAll(SyntheticMessage.createMany(spamCount, SyntheticMessage::createSpam));
    newMessages.addAll(List.of(SyntheticMessage.createReceipt(), SyntheticMessage.createHam()));
  }

  private void assertRecoveryFromEveryCrashPoint() throws Exception {
    Map<SyntheticMessage, FinalState> expectedStates = runWithoutCrash(() -> {});
    StatusCounts expectedCounts = cli.getStatusCounts();
    int crashPointCount =
        crashAtEveryPoint(crashPoint -> {
          assertThat(syncAndReadFinalStates())
              .as("crash point %s", crashPoint)
              .isEqualTo(expectedStates);
          assertThat(cli.getStatusCounts())
              .as("crash point %s", crashPoint)
              .isEqualTo(expectedCounts);
        });
    assertThat(crashPointCount).isGreaterThan(20);
  }

  private Map<SyntheticMessage, FinalState> runWithoutCrash(ThrowingRunnable beforeSync)
      throws Exception {
    resetAccount();
    beforeSync.run();
    return syncAndReadFinalStates();
  }

  /**
   * Returns the number of crash points. A restart depends only on the persistent state, which most
   * IMAP commands do not change, so {@code check} runs once for each distinct state.
   */
  private int crashAtEveryPoint(RecoveryCheck check) throws Exception {
    Set<PersistentState> checkedStates = new HashSet<>();
    int totalPointCount = 0;
    // The number of points within pipelined commands varies, which must not shift the commits.
    for (CrashSite site : CrashSite.values()) {
      int crashPoint = 0;
      for (resetAccount();
          CrashInjector.crashAt(crashPoint, Set.of(site), cli.loadSettings(), proxy).isPresent();
          resetAccount()) {
        if (checkedStates.add(readPersistentState())) {
          check.verify(totalPointCount + crashPoint);
        }
        crashPoint++;
      }
      assertThat(crashPoint).as("crash points at %s", site).isPositive();
      totalPointCount += crashPoint;
    }
    assertThat(checkedStates).hasSizeGreaterThan(3);
    return totalPointCount;
  }

  private PersistentState readPersistentState() throws Exception {
    return new PersistentState(
        cli.readCommitCount(),
        client.listAllMessages().stream()
            .collect(
                groupingBy(
                    StoredMessage::text,
                    mapping(copy -> new CopyState(copy.folder(), copy.flags()), toList()))));
  }

  /** Restores the database snapshot, if any, and delivers {@link #newMessages} again. */
  private void resetAccount() throws Exception {
    if (Files.exists(cli.getDatabaseFile())) {
      Files.delete(AccountDatabase.quarantine(cli.getDatabaseFile()));
    }
    if (Files.exists(databaseSnapshot)) {
      Files.copy(databaseSnapshot, cli.getDatabaseFile());
    } else {
      DatabaseTemplate.copyTo(cli.getDatabaseFile().getParent());
    }
    for (StoredMessage stored : client.listAllMessages()) {
      if (newMessages.stream().anyMatch(stored::isCopyOf)) {
        client.expunge(stored);
      }
    }
    // The reset skips UIDs in Junk, so an old INTERNALDATE would be evidence of a move from there.
    for (SyntheticMessage message : newMessages) {
      client.deliver(message);
    }
    cli.set("learn.after", "3d");
  }

  /** Runs a second cycle with {@code learn.after=0s}, so that pending training is compared too. */
  private Map<SyntheticMessage, FinalState> syncAndReadFinalStates() throws Exception {
    cli.runCycle();
    cli.set("learn.after", "0s").runCycle();
    DatabaseAssertions.assertCountsMatchExamples(cli.loadSettings().getDataDirectory());
    List<SyntheticMessage> messages =
        Stream.of(newMessages, seedHam, seedSpam).flatMap(List::stream).toList();
    Map<SyntheticMessage, TrainingExample> examples = loadExamples(messages);
    List<StoredMessage> storedMessages = client.listAllMessages();
    Map<SyntheticMessage, FinalState> finalStates = new LinkedHashMap<>();
    for (SyntheticMessage message : messages) {
      List<StoredMessage> copies = filterCopies(storedMessages, message);
      assertThat(copies).allMatch(copy -> copy.text().equals(message.text()));
      finalStates.put(
          message,
          new FinalState(
              copies.stream().map(copy -> new CopyState(copy.folder(), copy.flags())).toList(),
              examples.get(message) == null ? null : examples.get(message).label()));
    }
    return finalStates;
  }

  private StoredMessage findFirstCopy(List<StoredMessage> storedMessages, int messageIndex) {
    return filterCopies(storedMessages, newMessages.get(messageIndex)).get(0);
  }

  private StoredMessage findLastCopy(List<StoredMessage> storedMessages, int messageIndex) {
    List<StoredMessage> copies = filterCopies(storedMessages, newMessages.get(messageIndex));
    return copies.getLast();
  }

  private static List<StoredMessage> filterCopies(
      List<StoredMessage> storedMessages, SyntheticMessage message) {
    return storedMessages.stream()
        .filter(stored -> stored.isCopyOf(message) && stored.isNotDeleted())
        .toList();
  }
}
