package mailsift.sort.move;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.OverrideReason;
import mailsift.persistence.AccountDatabase;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.MessageState.PlacementOrigin;
import mailsift.state.PendingMove;
import mailsift.state.PendingMove.State;
import mailsift.state.SyncStateRepository;
import mailsift.testing.DatabaseTemplate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The next step of a pending move, given the copies that the last sync saw. */
class MoveReconcilerTest {
  /** The state of the source or destination copy, relative to when the move was planned. */
  enum CopyState {
    /** The destination copy has never been seen. */
    NONE(null),
    EXPUNGED(null),
    UNCHANGED(MessageFlags.NONE),
    KEYWORD(MessageFlags.JUNK),
    READ(MessageFlags.SEEN),
    ANSWERED(MessageFlags.ANSWERED),
    FLAGGED(MessageFlags.FLAGGED),
    DELETED(MessageFlags.DELETED);

    private final Integer flagBits;

    CopyState(MessageFlags flags) {
      flagBits = flags == null ? null : flags.bits();
    }
  }

  /** A copy that is neither the source nor the destination copy. */
  enum OtherCopy {
    NONE,
    ARCHIVE,
    /** In Archive, with the {@code \Deleted} flag. */
    DELETED,
    TRASH
  }

  private record MoveState(
      CopyState source,
      CopyState destination,
      OtherCopy other,
      State commandState,
      PlacementOrigin origin,
      Label label) {}

  private static final Label RECEIPTS_LABEL = new Label("Receipts");
  private static final Folder INBOX = new Folder("INBOX", FolderMapping.of(FolderRole.INBOX), 1);
  private static final Folder JUNK = new Folder("Junk", FolderMapping.of(FolderRole.JUNK), 1);
  private static final Folder RECEIPTS =
      new Folder("Receipts", FolderMapping.ofSortedFolder(RECEIPTS_LABEL), 1);
  private static final Folder ARCHIVE =
      new Folder("Archive", FolderMapping.of(FolderRole.ARCHIVE), 1);
  private static final Folder TRASH = new Folder("Trash", FolderMapping.of(FolderRole.TRASH), 1);
  private static final long SOURCE_UID = 7;
  private static final long DESTINATION_UID = 9;

  @AutoClose private static AccountDatabase database;
  private static SyncStateRepository syncState;

  /** Each case uses a new fingerprint, which isolates it from the rows of earlier cases. */
  private static long fingerprint;

  @BeforeAll
  static void openDatabase(@TempDir Path dataDirectory) {
    database = DatabaseTemplate.openCopy(dataDirectory);
    syncState = database.getSyncState();
    for (Folder folder : List.of(INBOX, JUNK, RECEIPTS, ARCHIVE, TRASH)) {
      syncState.save(new FolderSyncState(folder, 1, Instant.EPOCH, null));
    }
  }

  /** A cell lists alternative values, and {@code *} matches all. Every combination is checked. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # source                      | destination                             | other copy           | state            | origin            | class    | expected step
          # No destination copy has been seen.
          UNCHANGED KEYWORD             | NONE                                    | *                    | PLANNED REJECTED | DELIVERY MAILSIFT | *        | SEND
          UNCHANGED KEYWORD             | NONE                                    | *                    | PLANNED REJECTED | USER              | *        | CANCEL
          READ ANSWERED FLAGGED DELETED | NONE                                    | *                    | *                | *                 | *        | CANCEL
          EXPUNGED                      | NONE                                    | *                    | PLANNED REJECTED | *                 | *        | CANCEL
          EXPUNGED                      | NONE                                    | *                    | SENT             | *                 | *        | COMPLETE
          UNCHANGED KEYWORD             | NONE                                    | NONE DELETED ARCHIVE | SENT             | DELIVERY MAILSIFT | *        | WAIT
          UNCHANGED KEYWORD             | NONE                                    | TRASH                | SENT             | DELIVERY MAILSIFT | Receipts | WAIT
          UNCHANGED KEYWORD             | NONE                                    | NONE DELETED         | SENT             | USER              | *        | CANCEL
          # The move completes.
          UNCHANGED KEYWORD DELETED     | UNCHANGED KEYWORD READ ANSWERED FLAGGED | NONE DELETED         | SENT             | *                 | *        | remove source, keep destination
          UNCHANGED KEYWORD DELETED     | UNCHANGED KEYWORD READ ANSWERED FLAGGED | ARCHIVE              | SENT             | DELIVERY MAILSIFT | *        | remove source, keep destination
          UNCHANGED KEYWORD DELETED     | UNCHANGED KEYWORD                       | TRASH                | SENT             | *                 | Receipts | remove source, keep destination
          EXPUNGED                      | UNCHANGED KEYWORD READ ANSWERED FLAGGED | NONE DELETED         | SENT             | *                 | *        | COMPLETE
          EXPUNGED                      | UNCHANGED KEYWORD READ ANSWERED FLAGGED | ARCHIVE              | SENT             | DELIVERY MAILSIFT | *        | COMPLETE
          # The user flagged or moved the source.
          READ ANSWERED FLAGGED         | UNCHANGED KEYWORD                       | *                    | SENT             | *                 | *        | remove destination, keep source
          READ ANSWERED FLAGGED         | READ ANSWERED FLAGGED                   | *                    | SENT             | *                 | *        | CANCEL
          EXPUNGED DELETED UNCHANGED    | UNCHANGED KEYWORD                       | ARCHIVE              | SENT             | USER              | *        | remove destination, keep other
          EXPUNGED DELETED UNCHANGED    | READ ANSWERED FLAGGED                   | ARCHIVE              | SENT             | USER              | *        | CANCEL
          EXPUNGED DELETED              | UNCHANGED KEYWORD                       | TRASH                | SENT             | *                 | spam     | remove destination, keep other
          EXPUNGED DELETED              | READ ANSWERED FLAGGED                   | TRASH                | SENT             | *                 | spam     | CANCEL
          EXPUNGED                      | UNCHANGED KEYWORD                       | TRASH                | SENT             | *                 | Receipts | COMPLETE
          # The user deleted or moved the destination copy.
          UNCHANGED KEYWORD             | EXPUNGED DELETED                        | NONE DELETED         | SENT             | *                 | *        | CANCEL
          UNCHANGED KEYWORD             | EXPUNGED DELETED                        | ARCHIVE              | SENT             | DELIVERY MAILSIFT | *        | CANCEL
          UNCHANGED KEYWORD             | EXPUNGED DELETED NONE                   | ARCHIVE              | SENT             | USER              | *        | remove source, keep other
          UNCHANGED KEYWORD             | EXPUNGED DELETED NONE                   | TRASH                | SENT             | *                 | spam     | remove source, keep other
          UNCHANGED KEYWORD             | EXPUNGED DELETED                        | TRASH                | SENT             | *                 | Receipts | CANCEL
          READ ANSWERED FLAGGED DELETED | EXPUNGED DELETED                        | *                    | SENT             | *                 | *        | CANCEL
          EXPUNGED                      | EXPUNGED DELETED                        | *                    | SENT             | *                 | *        | COMPLETE
          """)
  void choosesNextStep(
      String sources,
      String destinations,
      String others,
      String commandStates,
      String origins,
      String labels,
      String expectedStep) {
    assertThat(expandStates(sources, destinations, others, commandStates, origins, labels))
        .isNotEmpty()
        .allSatisfy(
            state -> assertThat(describeStep(reconcileState(state))).isEqualTo(expectedStep));
  }

  @Test
  void removesOnlyOwnUnflaggedCopyAndOnlyIfAnotherRemains() {
    List<MoveReconciler.Removal> removals = new ArrayList<>();
    String sources = "EXPUNGED UNCHANGED KEYWORD READ ANSWERED FLAGGED DELETED";
    for (MoveState state : expandStates(sources, "*", "*", "SENT", "*", "*")) {
      if (reconcileState(state) instanceof MoveReconciler.Removal removal) {
        removals.add(removal);
      }
    }

    assertThat(removals)
        .isNotEmpty()
        .allSatisfy(removal -> {
          assertThat(describeCopy(removal.redundantCopy())).isIn("source", "destination");
          assertThat(removal.redundantCopy().flags())
              .isIn(MessageFlags.NONE, MessageFlags.JUNK, MessageFlags.DELETED);
          assertThat(removal.retainedCopy()).isNotEqualTo(removal.redundantCopy());
          assertThat(removal.retainedCopy().flags().isDeleted()).isFalse();
        });
  }

  @ParameterizedTest
  @CsvSource({"READ, SEND", "FLAGGED, CANCEL", "DELETED, CANCEL"})
  void ignoresOnlyFlagsThatSourceHadWhenMoveWasPlanned(
      CopyState source, MoveReconciler.SimpleStep expectedStep) {
    saveMessageState(PlacementOrigin.DELIVERY);
    saveCopy(INBOX, SOURCE_UID, source);
    PendingMove move =
        createMove(
            new MessageCopy(INBOX, SOURCE_UID, fingerprint, MessageFlags.SEEN),
            Label.SPAM,
            State.PLANNED,
            0);

    assertThat(new MoveReconciler(move, List.of(move), syncState).getNextStep())
        .isEqualTo(expectedStep);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NONE      | PLANNED | CANCEL
          UNCHANGED | SENT    | remove destination, keep source
          READ      | SENT    | CANCEL
          """)
  void neverMovesOrRemovesSourceUidUnderAnotherUidValidity(
      CopyState destination, State commandState, String expectedStep) {
    saveMessageState(PlacementOrigin.DELIVERY);
    saveCopy(INBOX, SOURCE_UID, CopyState.UNCHANGED);
    saveCopy(JUNK, DESTINATION_UID, destination);
    Folder formerInbox = new Folder("INBOX", INBOX.mapping(), INBOX.uidValidity() + 1);
    PendingMove move =
        createMove(
            new MessageCopy(formerInbox, SOURCE_UID, fingerprint, MessageFlags.NONE),
            Label.SPAM,
            commandState,
            commandState == State.SENT ? DESTINATION_UID : 0);

    MoveReconciler.Step step = new MoveReconciler(move, List.of(move), syncState).getNextStep();

    assertThat(describeStep(step)).isEqualTo(expectedStep);
  }

  @Test
  void cancelsMoveOfMessageWithoutState() {
    fingerprint++;
    saveCopy(INBOX, SOURCE_UID, CopyState.UNCHANGED);
    PendingMove move = createMove(SOURCE_UID, Label.SPAM, State.PLANNED, 0);

    assertThat(new MoveReconciler(move, List.of(move), syncState).getNextStep())
        .isEqualTo(MoveReconciler.SimpleStep.CANCEL);
  }

  @Test
  void doesNotTreatCopiesOfSiblingMoveAsUserCopies() {
    saveMessageState(PlacementOrigin.USER);
    List<PendingMove> moves = new ArrayList<>();
    for (int offset = 0; offset < 2; offset++) {
      saveCopy(INBOX, SOURCE_UID + offset, CopyState.UNCHANGED);
      saveCopy(JUNK, DESTINATION_UID + offset, CopyState.UNCHANGED);
      moves.add(createMove(SOURCE_UID + offset, Label.SPAM, State.SENT, DESTINATION_UID + offset));
    }

    assertThat(describeStep(new MoveReconciler(moves.getFirst(), moves, syncState).getNextStep()))
        .isEqualTo("remove source, keep destination");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # source  | state    | lacks MOVE | added to | kind                 | destination copy was moved there
          UNCHANGED | SENT     | true       | Archive  | RECENT               | true
          UNCHANGED | PLANNED  | true       | Archive  | OLD                  | true
          UNCHANGED | PLANNED  | false      | Archive  | RECENT               | false
          UNCHANGED | REJECTED | true       | Archive  | RECENT               | false
          UNCHANGED | SENT     | true       | Archive  | INITIAL_SYNC         | false
          UNCHANGED | SENT     | true       | Archive  | UID_VALIDITY_CHANGED | false
          READ      | SENT     | true       | Archive  | RECENT               | false
          EXPUNGED  | SENT     | false      | Archive  | RECENT               | true
          EXPUNGED  | PLANNED  | false      | INBOX    | RECENT               | true
          EXPUNGED  | PLANNED  | false      | Archive  | RECENT               | false
          EXPUNGED  | REJECTED | false      | INBOX    | RECENT               | false
          EXPUNGED  | SENT     | false      | INBOX    | UID_VALIDITY_CHANGED | false
          """)
  void detectsUserMoveOfUnseenDestinationCopy(
      CopyState source,
      State commandState,
      boolean lacksMove,
      String folder,
      AddedCopy.Kind kind,
      boolean expected) {
    saveMessageState(PlacementOrigin.DELIVERY);
    saveCopy(INBOX, SOURCE_UID, source);
    PendingMove move = createMove(SOURCE_UID, Label.SPAM, commandState, 0);
    MessageCopy added =
        new MessageCopy(
            folder.equals("INBOX") ? INBOX : ARCHIVE, 20, fingerprint, MessageFlags.NONE);

    assertThat(
            new MoveReconciler(move, List.of(move), syncState)
                .wasDestinationCopyMovedByUser(List.of(new AddedCopy(added, kind)), lacksMove))
        .isEqualTo(expected);
  }

  private static MoveReconciler.Step reconcileState(MoveState state) {
    saveMessageState(state.origin());
    saveCopy(INBOX, SOURCE_UID, state.source());
    saveCopy(getDestinationFolder(state.label()), DESTINATION_UID, state.destination());
    switch (state.other()) {
      case NONE -> {}
      case ARCHIVE -> saveCopy(ARCHIVE, 1, CopyState.UNCHANGED);
      case DELETED -> saveCopy(ARCHIVE, 1, CopyState.DELETED);
      case TRASH -> saveCopy(TRASH, 1, CopyState.UNCHANGED);
    }
    long destinationUid = state.destination() == CopyState.NONE ? 0 : DESTINATION_UID;
    PendingMove move = createMove(SOURCE_UID, state.label(), state.commandState(), destinationUid);
    return new MoveReconciler(move, List.of(move), syncState).getNextStep();
  }

  private static void saveMessageState(PlacementOrigin origin) {
    syncState.save(new MessageState(++fingerprint, Label.HAM, origin, false, null, null));
  }

  private static void saveCopy(Folder folder, long uid, CopyState state) {
    if (state.flagBits != null) {
      syncState.save(new MessageCopy(folder, uid, fingerprint, new MessageFlags(state.flagBits)));
    }
  }

  private static PendingMove createMove(
      long sourceUid, Label label, State commandState, long destinationUid) {
    return createMove(
        new MessageCopy(INBOX, sourceUid, fingerprint, MessageFlags.NONE),
        label,
        commandState,
        destinationUid);
  }

  private static PendingMove createMove(
      MessageCopy source, Label label, State commandState, long destinationUid) {
    HistoryEvent event =
        new HistoryEvent(
            Instant.EPOCH,
            HistoryEvent.Kind.MOVED,
            fingerprint,
            Label.HAM,
            label,
            getDestinationFolder(label).name(),
            null,
            OverrideReason.NONE,
            null,
            false);
    return new PendingMove(source, event, false, commandState, destinationUid);
  }

  private static Folder getDestinationFolder(Label label) {
    return label.isSpam() ? JUNK : RECEIPTS;
  }

  private static String describeStep(MoveReconciler.Step step) {
    return step instanceof MoveReconciler.Removal removal
        ? "remove %s, keep %s"
            .formatted(describeCopy(removal.redundantCopy()), describeCopy(removal.retainedCopy()))
        : step.toString();
  }

  private static String describeCopy(MessageCopy copy) {
    if (copy.getRole() == FolderRole.INBOX && copy.uid() == SOURCE_UID) {
      return "source";
    }
    return copy.uid() == DESTINATION_UID ? "destination" : "other";
  }

  private static List<MoveState> expandStates(
      String sources,
      String destinations,
      String others,
      String commandStates,
      String origins,
      String labels) {
    List<MoveState> states = new ArrayList<>();
    for (CopyState source : parseCell(sources, CopyState.values())) {
      for (CopyState destination : parseCell(destinations, CopyState.values())) {
        for (OtherCopy other : parseCell(others, OtherCopy.values())) {
          for (State commandState : parseCell(commandStates, State.values())) {
            for (PlacementOrigin origin :
                parseCell(
                    origins,
                    PlacementOrigin.DELIVERY,
                    PlacementOrigin.MAILSIFT,
                    PlacementOrigin.USER,
                    PlacementOrigin.UNKNOWN)) {
              for (Label label : parseCell(labels, Label.SPAM, RECEIPTS_LABEL)) {
                states.add(new MoveState(source, destination, other, commandState, origin, label));
              }
            }
          }
        }
      }
    }
    return states;
  }

  @SafeVarargs
  private static <T> List<T> parseCell(String cell, T... allValues) {
    List<T> values = new ArrayList<>();
    for (T value : allValues) {
      if (cell.equals("*") || Arrays.asList(cell.split(" ", -1)).contains(value.toString())) {
        values.add(value);
      }
    }
    assertThat(values)
        .as("values of cell %s", cell)
        .hasSize(cell.equals("*") ? allValues.length : cell.split(" ", -1).length);
    return values;
  }
}
