package mailsift.sort;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.config.AccountSettings.FolderNames;
import mailsift.mail.Fingerprint;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MessageFlags;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.model.OverrideReason;
import mailsift.persistence.AccountDatabase;
import mailsift.sort.move.MoveExecutor;
import mailsift.sort.move.MoveRecorder;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.InMemoryMailStore.Capability;
import mailsift.testing.ModelConfigFixtures;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the effect of a pending move on the mail store and the history. */
class MoveExecutorTest {
  /** When the user acts. No sync sees an action at a BEFORE point until the command has run. */
  enum Timing {
    NEVER,
    AFTER_PLANNING,
    BEFORE_SEND,
    AFTER_SEND,
    BEFORE_REMOVE
  }

  private static final Label RECEIPTS = new Label("Receipts");
  private static final int MAX_STEPS = 5;

  @AutoClose private AccountDatabase database;
  private SyncStateRepository syncState;
  private UserClient user;
  private MoveExecutor executor;
  private Synchronizer synchronizer;

  @BeforeEach
  void openDatabase(@TempDir Path dataDirectory) {
    database = DatabaseTemplate.openCopy(dataDirectory);
    syncState = database.getSyncState();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # capability | timing         | folder | user action | final copies                 | history
          MOVE         | NEVER          |        |             | Junk                         | MOVED
          UIDPLUS      | NEVER          |        |             | Junk                         | MOVED
                       | NEVER          |        |             | INBOX \\Deleted, Junk        | MOVED
          MOVE         | AFTER_PLANNING | INBOX  | \\Seen      | INBOX \\Seen                 | NOT_MOVED
          MOVE         | AFTER_PLANNING | INBOX  | Archive     | Archive                      | NOT_MOVED
          MOVE         | BEFORE_SEND    | INBOX  | \\Seen      | INBOX \\Seen                 | NOT_MOVED
          MOVE         | BEFORE_SEND    | INBOX  | \\Answered  | INBOX \\Answered             | NOT_MOVED
          MOVE         | BEFORE_SEND    | INBOX  | \\Deleted   | INBOX \\Deleted              | NOT_MOVED
          MOVE         | BEFORE_SEND    | INBOX  | Archive     | Archive                      | NOT_MOVED
          MOVE         | BEFORE_SEND    | INBOX  | $Label1     | Junk $Label1                 | MOVED
          MOVE         | AFTER_SEND     | Junk   | INBOX       | INBOX                        | MOVED
          UIDPLUS      | BEFORE_SEND    | INBOX  | \\Flagged   | INBOX \\Flagged              | NOT_MOVED
          UIDPLUS      | AFTER_SEND     | INBOX  | \\Seen      | INBOX \\Seen                 | NOT_MOVED
          UIDPLUS      | AFTER_SEND     | INBOX  | Archive     | Archive                      | NOT_MOVED
          UIDPLUS      | AFTER_SEND     | INBOX  | Unwatched   | Junk, Unwatched              | MOVED
          UIDPLUS      | AFTER_SEND     | Junk   | \\Seen      | Junk \\Seen                  | MOVED
          UIDPLUS      | AFTER_SEND     | Junk   | Archive     | Archive                      | MOVED
          UIDPLUS      | BEFORE_REMOVE  | INBOX  | \\Flagged   | INBOX \\Flagged              | NOT_MOVED
          UIDPLUS      | BEFORE_REMOVE  | INBOX  | Archive     | Archive                      | NOT_MOVED
          UIDPLUS      | BEFORE_REMOVE  | Junk   | expunge     | INBOX                        | NOT_MOVED
          UIDPLUS      | BEFORE_REMOVE  | Junk   | \\Deleted   | INBOX, Junk \\Deleted        | NOT_MOVED
          UIDPLUS      | BEFORE_REMOVE  | Junk   | Archive     | Archive                      | MOVED
                       | AFTER_SEND     | INBOX  | \\Seen      | INBOX \\Seen, Junk \\Deleted | NOT_MOVED
          """)
  void completesMoveUnlessUserActsFirst(
      Capability capability,
      Timing timing,
      String folder,
      String action,
      String expectedCopies,
      HistoryEvent.Kind expectedEvent)
      throws Exception {
    connectToMailStore(
        capability == null ? new InMemoryMailStore() : new InMemoryMailStore(capability));
    SyntheticMessage message = deliverAndPlanMove(Label.SPAM, false);

    for (Timing currentTiming : Timing.values()) {
      switch (currentTiming) {
        case NEVER, AFTER_PLANNING -> {}
        case BEFORE_SEND, BEFORE_REMOVE -> synchronizer.run();
        case AFTER_SEND -> executor.executeNextSteps();
      }
      if (currentTiming == timing && action != null) {
        applyUserAction(message, folder, action);
      }
    }
    completePendingMoves();

    assertThat(describeCopies(message)).isEqualTo(expectedCopies);
    assertThat(findEvents(message)).extracting(HistoryEvent::kind).containsExactly(expectedEvent);
    assertThat(syncState.getPendingMoves().findAll()).isEmpty();
  }

  @Test
  void keepsSourceUntilSyncHasSeenDestinationCopy() throws Exception {
    connectToMailStore(new InMemoryMailStore(Capability.UIDPLUS));
    SyntheticMessage message = deliverAndPlanMove(Label.SPAM, false);

    assertThat(executor.executeNextSteps()).isTrue();
    assertThat(executor.executeNextSteps()).isFalse();

    assertThat(describeCopies(message)).isEqualTo("INBOX, Junk");
    assertThat(findEvents(message)).isEmpty();
  }

  @Test
  void doesNotCopyAgainAfterCrashBetweenCopyAndCommit() throws Exception {
    connectToMailStore(new InMemoryMailStore(Capability.UIDPLUS));
    SyntheticMessage message = deliverAndPlanMove(Label.SPAM, false);
    user.copyMessage(message, "INBOX", "Junk");

    synchronizer.run();
    completePendingMoves();

    assertThat(describeCopies(message)).isEqualTo("Junk");
    assertThat(syncState.findMessageState(getFingerprint(message)).origin())
        .isEqualTo(MessageState.PlacementOrigin.MAILSIFT);
  }

  @ParameterizedTest
  @CsvSource({"MOVE, Junk", "UIDPLUS, 'INBOX, Junk'"})
  void marksDestinationCopyReadOnlyAfterMoveIsComplete(
      Capability capability, String expectedCopiesAfterSend) throws Exception {
    connectToMailStore(new InMemoryMailStore(capability));
    SyntheticMessage message = deliverAndPlanMove(Label.SPAM, true);

    executor.executeNextSteps();
    assertThat(describeCopies(message)).isEqualTo(expectedCopiesAfterSend);
    synchronizer.run();
    completePendingMoves();

    assertThat(describeCopies(message)).isEqualTo("Junk \\Seen");
  }

  @Test
  void cancelsMoveWhoseClassHasNoFolder() throws Exception {
    connectToMailStore(new InMemoryMailStore(Capability.MOVE));
    SyntheticMessage message = deliverAndPlanMove(RECEIPTS, false);
    user.deleteFolder("Receipts");

    synchronizer.run();
    completePendingMoves();

    assertThat(describeCopies(message)).isEqualTo("INBOX");
    assertThat(findEvents(message))
        .extracting(HistoryEvent::overrideReason)
        .containsExactly(OverrideReason.FOLDER_MISSING);
    assertThat(syncState.getPendingMoves().findAll()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    // After a failure other than a rejection, the server may have run the command.
    "REJECTED, Junk, Receipts, REJECTED",
    "REJECTED, Receipts, Junk, REJECTED",
    "OTHER, Junk, Receipts, PLANNED",
    "OTHER, Receipts, Junk, PLANNED"
  })
  void sendsOtherMovesAndRetriesWhenOneDestinationFails(
      MailsiftException.Kind kind,
      String failingFolder,
      String workingFolder,
      PendingMove.State expectedState)
      throws Exception {
    FailingMailStore failingStore = new FailingMailStore(kind, Set.of(failingFolder));
    connectToMailStore(failingStore);
    SyntheticMessage spam = deliverAndPlanMove(Label.SPAM, false);
    SyntheticMessage receipt = deliverAndPlanMove(RECEIPTS, false);

    assertThatThrownBy(executor::executeNextSteps).matches(kind::matches);

    assertThat(List.of(describeCopies(spam), describeCopies(receipt)))
        .containsExactlyInAnyOrder("INBOX", workingFolder);
    assertThat(syncState.getPendingMoves().findAll())
        .filteredOn(move -> move.getDestinationFolder().equals(failingFolder))
        .extracting(PendingMove::state)
        .containsExactly(expectedState);
    failingStore.failingFolders = Set.of();
    synchronizer.run();
    completePendingMoves();
    assertThat(List.of(describeCopies(spam), describeCopies(receipt)))
        .containsExactly("Junk", "Receipts");
  }

  @Test
  void stopsAtFirstAuthenticationFailure() throws Exception {
    FailingMailStore failingStore =
        new FailingMailStore(MailsiftException.Kind.AUTHENTICATION, Set.of("Junk", "Receipts"));
    connectToMailStore(failingStore);
    deliverAndPlanMove(Label.SPAM, false);
    deliverAndPlanMove(RECEIPTS, false);

    assertThatThrownBy(executor::executeNextSteps)
        .matches(MailsiftException.Kind.AUTHENTICATION::matches);

    assertThat(failingStore.failureCount).isOne();
  }

  @ParameterizedTest
  @CsvSource({"INBOX, Junk", "Junk, INBOX"})
  void removesNothingAfterUidValidityChange(String changedFolder, String otherFolder)
      throws Exception {
    connectToMailStore(new InMemoryMailStore(Capability.UIDPLUS));
    SyntheticMessage message = deliverAndPlanMove(Label.SPAM, false);
    executor.executeNextSteps();
    synchronizer.run();
    user.deleteFolder(changedFolder);
    user.createFolders(changedFolder);
    SyntheticMessage messageWithSameUid =
        user.addToFolder(changedFolder, SyntheticMessage.createHam());

    assertThatThrownBy(executor::executeNextSteps).hasMessageContaining("UIDVALIDITY");

    assertThat(describeCopies(message)).isEqualTo(otherFolder);
    assertThat(describeCopies(messageWithSameUid)).isEqualTo(changedFolder);
  }

  private static final class FailingMailStore extends InMemoryMailStore {
    private final MailsiftException.Kind kind;
    private Set<String> failingFolders;
    private int failureCount;

    FailingMailStore(MailsiftException.Kind kind, Set<String> failingFolders) {
      super(Capability.MOVE);
      this.kind = kind;
      this.failingFolders = failingFolders;
    }

    @Override
    public Set<Long> moveMessages(
        Folder folder, Collection<Long> uids, MessageFlags ignoredFlags, String destinationFolder) {
      if (failingFolders.contains(destinationFolder)) {
        failureCount++;
        throw new MailsiftException(
            kind, "Injected failure of a move to " + destinationFolder, null);
      }
      return super.moveMessages(folder, uids, ignoredFlags, destinationFolder);
    }
  }

  private void connectToMailStore(InMemoryMailStore mailStore) throws Exception {
    user = new UserClient(mailStore);
    user.createFolders("Junk", "Archive", "Receipts", "Unwatched");
    FolderNames folderNames =
        new FolderNames(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of("Receipts"),
            List.of(),
            List.of("Unwatched"),
            Optional.empty(),
            Map.of(),
            List.of());
    SortContext context =
        new SortContext(
            mailStore.connect(folderNames, false),
            syncState,
            MimeReader::read,
            InstantSource.system(),
            SortListener.NO_OP,
            ProgressMonitor.NO_OP);
    AccountModel model =
        new AccountModel(
            ModelConfigFixtures.DEFAULT, database.getExamples(), database.getContacts());
    MoveRecorder recorder = new MoveRecorder(syncState, model, context.clock());
    executor =
        new MoveExecutor(mailStore, syncState, recorder, mailStore::findDestinationFolder, _ -> {});
    synchronizer = new Synchronizer(context, model, recorder);
    synchronizer.run();
  }

  /** Delivers a message, syncs, and saves a pending move to the folder of {@code label}. */
  private SyntheticMessage deliverAndPlanMove(Label label, boolean marksRead) throws Exception {
    SyntheticMessage message = user.deliver(SyntheticMessage.createSpam());
    synchronizer.run();
    long fingerprint = getFingerprint(message);
    HistoryEvent event =
        new HistoryEvent(
            Instant.now(),
            HistoryEvent.Kind.MOVED,
            fingerprint,
            Label.HAM,
            label,
            label.isSpam() ? "Junk" : label.name(),
            null,
            OverrideReason.NONE,
            null,
            marksRead);
    syncState.runInTransaction(() ->
        syncState
            .getPendingMoves()
            .save(new PendingMove(syncState.findCopies(fingerprint).getFirst(), event, false)));
    return message;
  }

  /** {@code action} is a flag to set, a folder to move to, or {@code expunge}. */
  private void applyUserAction(SyntheticMessage message, String folder, String action)
      throws Exception {
    if (action.equals("expunge")) {
      user.expunge(folder, message);
    } else if (user.listFolders().contains(action)) {
      user.moveMessage(message, folder, action);
    } else {
      user.addFlag(folder, message, action);
    }
  }

  private void completePendingMoves() {
    for (int stepCount = 0; executor.executeNextSteps(); stepCount++) {
      assertThat(stepCount).as("steps until no move is pending").isLessThan(MAX_STEPS);
      synchronizer.run();
    }
  }

  private String describeCopies(SyntheticMessage message) throws Exception {
    return user.listAllMessages().stream()
        .filter(copy -> copy.isCopyOf(message))
        .map(copy -> (copy.folder() + " " + String.join(" ", copy.flags())).strip())
        .collect(joining(", "));
  }

  private List<HistoryEvent> findEvents(SyntheticMessage message) {
    return syncState.getHistory().findByFingerprint(getFingerprint(message));
  }

  private static long getFingerprint(SyntheticMessage message) {
    return Fingerprint.compute(MimeReader.read(message.getBytes()));
  }
}
