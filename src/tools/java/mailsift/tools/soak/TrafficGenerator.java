package mailsift.tools.soak;

import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.testing.UserClient.MoveMethod;
import mailsift.testing.UserClient.StoredMessage;
import org.eclipse.angus.mail.iap.ProtocolException;

/**
 * Generates random deliveries, user moves and flag changes, and tracks the expected final state of
 * each message. Sender rules block all spam and allow all ham, so that state does not depend on the
 * model.
 */
final class TrafficGenerator {
  static final String SPAM_DOMAIN = "deals.example";
  static final String HAM_DOMAIN = "work.example";

  private static final List<String> USER_FLAGS = List.of("\\Seen", "\\Flagged", "\\Answered");

  /** The expected final state of a message. */
  static final class ExpectedState {
    final SyntheticMessage message;
    final Instant received;
    final Set<String> flags;
    String folder;
    boolean moved;
    int correctionCount;

    /** Copies that the user's client flagged as deleted, which mailsift must not expunge. */
    int deletedCopyCount;

    private ExpectedState(
        SyntheticMessage message, Instant received, Set<String> flags, String folder) {
      this.message = message;
      this.received = received;
      this.flags = new HashSet<>(flags);
      this.folder = folder;
    }
  }

  final List<ExpectedState> expectedStates = new ArrayList<>();
  int flagChangeCount;

  /**
   * Messages that a complete sync has seen since their last move, so that a user move is a
   * correction.
   */
  private final List<ExpectedState> syncedMessages = new ArrayList<>();

  private final List<ExpectedState> unsyncedMessages = new ArrayList<>();
  private final UserClient client;
  private final Random random;

  TrafficGenerator(UserClient client, Random random) throws ProtocolException {
    this.client = client;
    this.random = random;
    client.createFolders("Junk");
    for (int i = 0; i < 30; i++) {
      appendMessage("INBOX", SyntheticMessage.createHam());
      appendMessage("Junk", SyntheticMessage.createSpam());
    }
  }

  /** Call when a sync cycle that started after the last generated change has completed. */
  void markSynced() {
    syncedMessages.addAll(unsyncedMessages);
    unsyncedMessages.clear();
  }

  void generateBurst() throws ProtocolException {
    deliverSpam();
    for (int remainingSteps = 1 + random.nextInt(3);
        remainingSteps > 0 && !syncedMessages.isEmpty();
        remainingSteps--) {
      switch (random.nextInt(4)) {
        case 0 -> appendMessage("INBOX", SyntheticMessage.createHam());
        case 1 -> deliverSpam();
        case 2 -> moveAsUser(syncedMessages.remove(random.nextInt(syncedMessages.size())));
        default -> addFlag(syncedMessages.get(random.nextInt(syncedMessages.size())), "$Label2");
      }
    }
  }

  /** While the daemon is down, flags a spam message whose move has not started or is incomplete. */
  void flagUnmovedSpam() throws ProtocolException {
    List<StoredMessage> inbox = client.listMessages("INBOX");
    for (ExpectedState expected : unsyncedMessages) {
      if (expected.moved
          && expected.correctionCount == 0
          && inbox.stream()
              .anyMatch(stored -> stored.isCopyOf(expected.message) && stored.isNotDeleted())) {
        expected.folder = "INBOX";
        expected.moved = false;
        addFlag(expected, USER_FLAGS.get(random.nextInt(USER_FLAGS.size())));
        return;
      }
    }
  }

  private void deliverSpam() throws ProtocolException {
    ExpectedState expected = appendMessage("INBOX", SyntheticMessage.createSpam());
    expected.folder = "Junk";
    expected.moved = true;
  }

  private ExpectedState appendMessage(String folder, SyntheticMessage message)
      throws ProtocolException {
    Instant received = Instant.now().truncatedTo(SECONDS).minusSeconds(random.nextInt(3600));
    Set<String> flags = random.nextInt(4) == 0 ? Set.of("$Label1") : Set.of();
    client.appendMessage(folder, message.getBytes(), received, flags.toArray(String[]::new));
    ExpectedState expected = new ExpectedState(message, received, flags, folder);
    expectedStates.add(expected);
    unsyncedMessages.add(expected);
    return expected;
  }

  private void moveAsUser(ExpectedState expected) throws ProtocolException {
    String targetFolder = expected.folder.equals("Junk") ? "INBOX" : "Junk";
    MoveMethod moveMethod =
        random.nextBoolean() ? MoveMethod.MOVE : MoveMethod.COPY_AND_MARK_DELETED;
    client.moveMessage(expected.message, expected.folder, targetFolder, moveMethod);
    expected.folder = targetFolder;
    expected.correctionCount++;
    expected.deletedCopyCount += moveMethod == MoveMethod.MOVE ? 0 : 1;
    unsyncedMessages.add(expected);
  }

  private void addFlag(ExpectedState expected, String flag) throws ProtocolException {
    client.addFlag(expected.folder, expected.message, flag);
    expected.flags.add(flag);
    flagChangeCount++;
  }
}
