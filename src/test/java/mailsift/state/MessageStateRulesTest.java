package mailsift.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TrainingExample;
import mailsift.state.MessageState.PlacementOrigin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The event table of docs/sorting.md. A message state is written as its class and placement origin,
 * a copy as its folder and flags, and pending training as its label and label source.
 */
public class MessageStateRulesTest {
  private static final long FINGERPRINT = 1;
  private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
  private static final Map<String, MessageFlags> FLAGS_BY_NAME =
      Map.of(
          "seen",
          MessageFlags.SEEN,
          "answered",
          MessageFlags.ANSWERED,
          "flagged",
          MessageFlags.FLAGGED,
          "deleted",
          MessageFlags.DELETED,
          "$Junk",
          MessageFlags.JUNK,
          "$NotJunk",
          MessageFlags.NOT_JUNK);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # added copy   | kind                 | expected state   | expected training
          # Initial sync
          JUNK           | INITIAL_SYNC         | spam UNKNOWN     | spam INITIAL_SYNC
          Receipts       | INITIAL_SYNC         | Receipts UNKNOWN | Receipts INITIAL_SYNC
          ARCHIVE seen   | INITIAL_SYNC         | ham UNKNOWN      | ham INITIAL_SYNC
          ARCHIVE        | INITIAL_SYNC         | ham UNKNOWN      | ham INITIAL_SYNC_UNREAD
          TRAINING       | INITIAL_SYNC         | ham UNKNOWN      | ham INITIAL_SYNC
          INBOX          | INITIAL_SYNC         | ham UNKNOWN      | ham INITIAL_SYNC_UNREAD
          INBOX $Junk    | INITIAL_SYNC         | ham UNKNOWN      |
          # Delivery and import
          INBOX          | RECENT               | ham DELIVERY     |
          INBOX $NotJunk | RECENT               | ham DELIVERY     |
          INBOX seen     | RECENT               | ham DELIVERY     | ham READ_NOT_MOVED delayed
          INBOX answered | RECENT               | ham DELIVERY     | ham ANSWERED_OR_FLAGGED
          INBOX          | OLD                  | ham USER         |
          INBOX          | UID_VALIDITY_CHANGED | ham UNKNOWN      |
          # Other folders
          JUNK           | RECENT               | spam DELIVERY    |
          JUNK           | UID_VALIDITY_CHANGED | spam UNKNOWN     | spam INITIAL_SYNC
          UNSURE         | INITIAL_SYNC         | *unsure UNKNOWN  |
          UNSURE flagged | RECENT               | *unsure UNKNOWN  |
          JUNK flagged   | OLD                  | spam UNKNOWN     | spam ADDED_TO_FOLDER
          ARCHIVE $Junk  | RECENT               | ham UNKNOWN      |
          ARCHIVE seen   | RECENT               | ham UNKNOWN      | ham ADDED_TO_FOLDER
          TRAINING       | RECENT               | ham UNKNOWN      | ham ADDED_TO_FOLDER
          Receipts       | RECENT               | Receipts UNKNOWN | Receipts ADDED_TO_FOLDER
          TRASH          | RECENT               | none UNKNOWN     |
          SENT           | RECENT               | none UNKNOWN     |
          """)
  void appliesCopyOfUnknownMessage(
      String added, AddedCopy.Kind kind, String expectedState, String expectedTraining) {
    MessageCopy copy = parseCopy(added);

    MessageState state =
        MessageStateRules.applyAddedCopy(null, new AddedCopy(copy, kind), List.of(copy), NOW);

    assertState(state, expectedState, expectedTraining);
    assertThat(state.awaitsClassification()).isEqualTo(expectedState.endsWith("DELIVERY"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # state           | training                      | added copy     | kind                 | other copy    | expected state    | expected training
          # Corrections
          ham DELIVERY      |                               | JUNK           | RECENT               |               | spam USER         | spam SPAM_CORRECTION
          ham DELIVERY      |                               | JUNK           | RECENT               | INBOX         | spam USER         | spam SPAM_CORRECTION
          Receipts MAILSIFT |                               | JUNK flagged   | OLD                  |               | spam USER         | spam SPAM_CORRECTION
          spam MAILSIFT     | spam UNCORRECTED_MOVE delayed | INBOX          | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          spam UNKNOWN      |                               | INBOX $Junk    | OLD                  |               | ham USER          | ham SPAM_CORRECTION
          spam MAILSIFT     |                               | INBOX answered | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          spam MAILSIFT     |                               | ARCHIVE        | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          spam MAILSIFT     |                               | TRAINING       | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          spam MAILSIFT     |                               | Receipts       | RECENT               |               | Receipts USER     | Receipts SPAM_CORRECTION
          ham DELIVERY      |                               | Receipts       | RECENT               |               | Receipts USER     | Receipts FOLDER_CORRECTION
          Receipts MAILSIFT |                               | INBOX          | RECENT               |               | ham USER          | ham FOLDER_CORRECTION
          Receipts MAILSIFT |                               | Lists          | RECENT               |               | Lists USER        | Lists FOLDER_CORRECTION
          ham DELIVERY      |                               | JUNK           | INITIAL_SYNC         |               | spam USER         | spam SPAM_CORRECTION
          ham DELIVERY      |                               | JUNK           | INITIAL_SYNC         | INBOX deleted | spam USER         | spam SPAM_CORRECTION
          # Out of the unsure folder
          *unsure MAILSIFT  |                               | JUNK           | RECENT               |               | spam USER         | spam SPAM_CORRECTION
          *unsure MAILSIFT  |                               | INBOX          | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          *unsure UNKNOWN   |                               | ARCHIVE        | OLD                  |               | ham USER          | ham SPAM_CORRECTION
          *unsure USER      |                               | TRAINING       | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          *unsure MAILSIFT  |                               | Receipts       | RECENT               |               | Receipts USER     | Receipts SPAM_CORRECTION
          *unsure MAILSIFT  |                               | INBOX          | UID_VALIDITY_CHANGED |               | ham USER          | ham SPAM_CORRECTION
          *unsure MAILSIFT  |                               | TRASH          | RECENT               |               | *unsure MAILSIFT  |
          # The unsure folder is rescanned, or gets another role.
          *unsure MAILSIFT  |                               | UNSURE         | UID_VALIDITY_CHANGED |               | *unsure MAILSIFT  |
          *unsure MAILSIFT  |                               | INBOX          | UID_VALIDITY_CHANGED | UNSURE        | *unsure MAILSIFT  |
          *unsure MAILSIFT  |                               | TRAINING       | INITIAL_SYNC         |               | *unsure MAILSIFT  |
          *unsure MAILSIFT  |                               | TRAINING       | UID_VALIDITY_CHANGED |               | *unsure MAILSIFT  |
          *unsure MAILSIFT  |                               | JUNK           | INITIAL_SYNC         |               | *unsure MAILSIFT  |
          # Into the unsure folder
          ham DELIVERY      | ham READ_NOT_MOVED delayed    | UNSURE         | RECENT               |               | *unsure USER      |
          spam MAILSIFT     | spam UNCORRECTED_MOVE delayed | UNSURE         | RECENT               |               | *unsure USER      |
          ham USER          | ham SPAM_CORRECTION           | UNSURE         | RECENT               |               | *unsure USER      | ham SPAM_CORRECTION
          ham UNKNOWN       | ham INITIAL_SYNC              | UNSURE         | INITIAL_SYNC         |               | *unsure UNKNOWN   |
          ham UNKNOWN       |                               | UNSURE         | INITIAL_SYNC         | INBOX         | ham UNKNOWN       |
          # A false positive of the provider, before and after its rescue
          spam PROVIDER     |                               | INBOX          | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          spam PROVIDER     |                               | JUNK           | UID_VALIDITY_CHANGED |               | spam PROVIDER     |
          ham MAILSIFT      |                               | JUNK           | RECENT               |               | spam USER         | spam SPAM_CORRECTION
          # Archiving
          ham DELIVERY      |                               | ARCHIVE        | RECENT               |               | ham USER          |
          ham DELIVERY      |                               | ARCHIVE seen   | RECENT               |               | ham USER          | ham ARCHIVED
          Receipts MAILSIFT |                               | ARCHIVE seen   | RECENT               |               | ham USER          | ham ARCHIVED
          Receipts MAILSIFT |                               | TRAINING       | RECENT               |               | ham USER          | ham MOVED_TO_TRAINING_FOLDER
          ham USER          | ham SPAM_CORRECTION           | ARCHIVE        | RECENT               |               | ham USER          | ham SPAM_CORRECTION
          # Trash
          spam MAILSIFT     |                               | TRASH          | RECENT               |               | spam MAILSIFT     |
          ham UNKNOWN       |                               | TRASH          | RECENT               |               | ham UNKNOWN       |
          none UNKNOWN      |                               | INBOX          | RECENT               |               | ham USER          |
          # UIDVALIDITY change, or a folder that is new to the sync
          ham DELIVERY      |                               | INBOX          | UID_VALIDITY_CHANGED |               | ham DELIVERY      |
          spam MAILSIFT     |                               | JUNK           | UID_VALIDITY_CHANGED |               | spam MAILSIFT     |
          ham USER          |                               | JUNK           | UID_VALIDITY_CHANGED | INBOX         | ham USER          |
          ham UNKNOWN       |                               | Receipts       | INITIAL_SYNC         | INBOX         | Receipts UNKNOWN  | Receipts INITIAL_SYNC
          Receipts MAILSIFT |                               | ARCHIVE        | INITIAL_SYNC         | Receipts      | Receipts MAILSIFT |
          Receipts MAILSIFT |                               | TRAINING       | INITIAL_SYNC         |               | ham UNKNOWN       | ham INITIAL_SYNC
          # An accidental bulk move is reverted.
          spam USER         | spam SPAM_CORRECTION delayed  | INBOX          | RECENT               |               | ham USER          |
          # A digest
          none DIGEST       |                               | JUNK           | RECENT               |               | none DIGEST       |
          none DIGEST       |                               | INBOX          | RECENT               |               | none DIGEST       |
          """)
  void appliesCopyOfKnownMessage(
      String initialState,
      String training,
      String added,
      AddedCopy.Kind kind,
      String otherCopy,
      String expectedState,
      String expectedTraining) {
    MessageCopy copy = parseCopy(added);
    List<MessageCopy> copies = new ArrayList<>(parseCopies(otherCopy));
    copies.add(copy);

    MessageState state =
        MessageStateRules.applyAddedCopy(
            parseState(initialState, training), new AddedCopy(copy, kind), copies, NOW);

    assertState(state, expectedState, expectedTraining);
    assertThat(state.awaitsClassification()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"INBOX, UID_VALIDITY_CHANGED", "INBOX, RECENT", "ARCHIVE, RECENT", "JUNK, RECENT"})
  void cancelsPendingClassificationWhenAnotherCopyAppears(String added, AddedCopy.Kind kind) {
    MessageCopy copy = parseCopy(added);
    MessageState delivered =
        new MessageState(FINGERPRINT, Label.HAM, PlacementOrigin.DELIVERY, true, null, null);

    assertThat(
            MessageStateRules.applyAddedCopy(
                    delivered, new AddedCopy(copy, kind), List.of(copy), NOW)
                .awaitsClassification())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # state           | prediction | training                | copy before   | copy after            | expected training
          ham DELIVERY      |            |                         | INBOX         | INBOX answered        | ham ANSWERED_OR_FLAGGED
          ham DELIVERY      | spam       |                         | INBOX         | INBOX flagged         | ham ANSWERED_OR_FLAGGED
          Receipts MAILSIFT |            |                         | Receipts      | Receipts flagged      | Receipts ANSWERED_OR_FLAGGED
          spam MAILSIFT     |            |                         | JUNK          | JUNK answered         | ham ANSWERED_OR_FLAGGED
          ham DELIVERY      |            |                         | INBOX flagged | INBOX                 |
          ham DELIVERY      | ham        |                         | INBOX         | INBOX seen            | ham READ_NOT_MOVED delayed
          ham DELIVERY      | spam       |                         | INBOX         | INBOX seen            |
          ham DELIVERY      |            |                         | INBOX $Junk   | INBOX $Junk seen      |
          ham DELIVERY      |            | ham ANSWERED_OR_FLAGGED | INBOX         | INBOX seen            | ham ANSWERED_OR_FLAGGED
          spam USER         |            |                         | INBOX         | INBOX seen            |
          spam MAILSIFT     |            |                         | JUNK          | JUNK seen             |
          ham DELIVERY      |            |                         | INBOX         | INBOX $Junk           | spam JUNK_KEYWORD
          ham DELIVERY      |            |                         | INBOX         | INBOX $NotJunk        |
          ham DELIVERY      |            |                         | INBOX $Junk   | INBOX $NotJunk        | ham JUNK_KEYWORD
          spam MAILSIFT     |            |                         | JUNK          | JUNK $NotJunk         | ham JUNK_KEYWORD
          ham USER          |            | ham SPAM_CORRECTION     | INBOX         | INBOX $Junk           | ham SPAM_CORRECTION
          spam USER         |            | spam SPAM_CORRECTION    | JUNK          | JUNK answered         | spam SPAM_CORRECTION
          ham DELIVERY      |            |                         | INBOX         | INBOX flagged deleted |
          *unsure MAILSIFT  |            |                         | UNSURE        | UNSURE seen           |
          *unsure MAILSIFT  |            |                         | TRAINING      | TRAINING seen         |
          *unsure MAILSIFT  |            |                         | UNSURE        | UNSURE $NotJunk       |
          *unsure MAILSIFT  |            |                         | UNSURE        | UNSURE answered       | ham ANSWERED_OR_FLAGGED
          *unsure MAILSIFT  |            |                         | UNSURE        | UNSURE $Junk          | spam JUNK_KEYWORD
          ham DELIVERY      |            |                         | TRASH         | TRASH $Junk           |
          none DIGEST       |            |                         | INBOX         | INBOX flagged         |
          """)
  void appliesFlagChange(
      String initialState,
      Label prediction,
      String training,
      String copyBefore,
      String copyAfter,
      String expectedTraining) {
    MessageState state = parseState(initialState, training).withPrediction(prediction, false);

    assertState(
        MessageStateRules.applyFlagChange(
            state, parseCopy(copyAfter), parseCopy(copyBefore).flags(), NOW),
        initialState,
        expectedTraining);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # state      | training            | moved as | expected state    | expected training
          ham DELIVERY |                     | spam     | spam MAILSIFT     | spam UNCORRECTED_MOVE delayed
          ham DELIVERY |                     | Receipts | Receipts MAILSIFT | Receipts UNCORRECTED_MOVE delayed
          ham DELIVERY |                     | *unsure  | *unsure MAILSIFT  |
          ham USER     | ham SPAM_CORRECTION | spam     | ham USER          | ham SPAM_CORRECTION
          """)
  void appliesCompletedMove(
      String initialState,
      String training,
      Label label,
      String expectedState,
      String expectedTraining) {
    assertState(
        MessageStateRules.applyCompletedMove(parseState(initialState, training), label, NOW),
        expectedState,
        expectedTraining);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # state           | training                      | is correction | expected state | expected training
          spam MAILSIFT     | spam UNCORRECTED_MOVE delayed | true          | ham USER       | ham SPAM_CORRECTION
          spam MAILSIFT     | spam UNCORRECTED_MOVE delayed | false         | ham USER       |
          Receipts MAILSIFT |                               | true          | ham USER       | ham FOLDER_CORRECTION
          *unsure MAILSIFT  |                               | true          | ham USER       | ham SPAM_CORRECTION
          *unsure MAILSIFT  |                               | false         | ham USER       |
          spam PROVIDER     |                               | true          | ham USER       | ham SPAM_CORRECTION
          spam USER         | spam SPAM_CORRECTION          | true          | spam USER      | spam SPAM_CORRECTION
          """)
  void appliesCompletedUndo(
      String initialState,
      String training,
      boolean isCorrection,
      String expectedState,
      String expectedTraining) {
    assertState(
        MessageStateRules.applyCompletedUndo(
            parseState(initialState, training), Label.HAM, isCorrection),
        expectedState,
        expectedTraining);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ham DELIVERY  | INBOX               | true
          ham DELIVERY  | INBOX $NotJunk      | true
          ham DELIVERY  | INBOX, ARCHIVE      | true
          ham DELIVERY  | INBOX seen          | false
          ham DELIVERY  | INBOX answered      | false
          ham DELIVERY  | INBOX flagged       | false
          ham DELIVERY  | INBOX deleted       | false
          ham DELIVERY  | INBOX, ARCHIVE seen | false
          ham DELIVERY  | INBOX, JUNK         | false
          ham DELIVERY  | INBOX, TRASH        | false
          ham DELIVERY  | INBOX, Receipts     | false
          ham DELIVERY  | ARCHIVE             | false
          ham DELIVERY  |                     | false
          ham USER      | INBOX               | false
          ham UNKNOWN   | INBOX               | false
          spam MAILSIFT | INBOX               | false
          none DIGEST   | INBOX               | false
          """)
  void allowsMoveOnlyOfDeliveredMessageWithoutUserAction(
      String state, String copies, boolean expected) {
    assertThat(MoveEligibility.canMoveMessage(parseState(state, null), parseCopies(copies), null))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # state      | prediction | training example        | copies         | includes read | expected
                       |            |                         | INBOX          | false         | true
          ham UNKNOWN  |            | ham INITIAL_SYNC_INBOX  | INBOX          | false         | true
          ham DELIVERY |            | spam TRAIN_COMMAND      | INBOX          | false         | true
          ham UNKNOWN  |            | ham READ_NOT_MOVED      | INBOX seen     | true          | true
          ham UNKNOWN  |            |                         | INBOX seen     | false         | false
          ham UNKNOWN  |            |                         | INBOX flagged  | true          | false
          ham UNKNOWN  |            |                         | INBOX, ARCHIVE | false         | false
          ham UNKNOWN  |            | ham TRAIN_COMMAND       | INBOX          | false         | false
          ham UNKNOWN  |            | ham ANSWERED_OR_FLAGGED | INBOX          | false         | false
          ham DELIVERY | ham        |                         | INBOX          | false         | false
          ham USER     |            |                         | INBOX          | false         | false
          spam UNKNOWN |            |                         | INBOX          | false         | false
          none DIGEST  |            |                         | INBOX          | false         | false
          """)
  void allowsSweepOnlyOfUnclassifiedMessageWithoutUserAction(
      String initialState,
      Label prediction,
      String example,
      String copies,
      boolean includesRead,
      boolean expected) {
    MessageState state =
        initialState == null
            ? null
            : parseState(initialState, null).withPrediction(prediction, false);
    PendingTraining training = parseTraining(example);
    TrainingExample trainingExample =
        training == null
            ? null
            : new TrainingExample(
                FINGERPRINT,
                SenderIdentity.UNKNOWN,
                training.label(),
                training.source(),
                null,
                null,
                false);

    assertThat(
            MoveEligibility.canSweepMessage(
                state,
                trainingExample,
                parseCopies(copies),
                includesRead ? MessageFlags.SEEN : MessageFlags.NONE))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spam MAILSIFT | JUNK seen, ARCHIVE | JUNK seen
          spam MAILSIFT | JUNK deleted       |
          spam MAILSIFT | TRASH              |
          spam USER     | JUNK               |
          spam PROVIDER | JUNK               | JUNK
          ham MAILSIFT  | INBOX              |
                        | JUNK               |
          """)
  void findsOnlyCopiesAtDestinationOfMailsiftMove(
      String state, String copies, String expectedCopies) {
    assertThat(
            MoveEligibility.findCopiesAtDestination(
                state == null ? null : parseState(state, null), parseCopies(copies)))
        .isEqualTo(parseCopies(expectedCopies));
  }

  @ParameterizedTest
  @CsvSource({
    "ham INITIAL_SYNC_INBOX, false, true",
    "ham INITIAL_SYNC_INBOX, true, false",
    "ham READ_NOT_MOVED delayed, true, false",
    "Receipts READ_NOT_MOVED delayed, true, true",
    "ham ANSWERED_OR_FLAGGED, true, true",
    "ham SPAM_CORRECTION, true, true"
  })
  void skipsWeakHamLabelOfMessageThatServerMarkedAsSpam(
      String training, boolean markedAsSpam, boolean expected) {
    assertThat(MessageStateRules.shouldTrain(parseTraining(training), markedAsSpam))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "spam UNCORRECTED_MOVE delayed, JUNK, true",
    "spam UNCORRECTED_MOVE delayed, JUNK deleted, false",
    "spam UNCORRECTED_MOVE delayed, TRASH, false",
    "ham READ_NOT_MOVED delayed, JUNK, false",
    "spam SPAM_CORRECTION, TRASH, true"
  })
  void allowsDelayedTrainingOnlyIfCopyRemainsInClass(
      String training, String copy, boolean expected) {
    assertThat(MessageStateRules.isValidTrainingCopy(parseTraining(training), parseCopy(copy)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"spam PROVIDER, ham MAILSIFT", "spam USER, spam USER", "ham USER, ham USER"})
  void appliesCompletedRescueUnlessUserMovedMessage(String initialState, String expectedState) {
    assertState(
        MessageStateRules.applyCompletedRescue(parseState(initialState, null)),
        expectedState,
        null);
  }

  private static void assertState(
      MessageState actual, String expectedState, String expectedTraining) {
    MessageState expected = parseState(expectedState, null);
    assertThat(actual.location()).isEqualTo(expected.location());
    assertThat(actual.origin()).isEqualTo(expected.origin());
    PendingTraining training = actual.pendingTraining();
    assertThat(
            training == null
                ? null
                : new PendingTraining(training.label(), training.source(), training.since()))
        .isEqualTo(parseTraining(expectedTraining));
  }

  private static MessageState parseState(String state, String training) {
    String[] parts = state.split(" ", -1);
    Label location = parts[0].equals("none") ? null : new Label(parts[0]);
    return new MessageState(
        FINGERPRINT,
        location,
        PlacementOrigin.valueOf(parts[1]),
        false,
        null,
        parseTraining(training));
  }

  /**
   * Parses a label and a label source. The suffix {@code delayed} makes the training wait for
   * {@code learn.after}.
   */
  private static PendingTraining parseTraining(String training) {
    if (training == null) {
      return null;
    }
    String[] parts = training.split(" ", -1);
    return new PendingTraining(
        new Label(parts[0]), LabelSource.valueOf(parts[1]), parts.length > 2 ? NOW : Instant.EPOCH);
  }

  public static List<MessageCopy> parseCopies(String copies) {
    return copies == null
        ? List.of()
        : Arrays.stream(copies.split(", ", -1)).map(MessageStateRulesTest::parseCopy).toList();
  }

  /** A folder name in upper case is a role, and any other is a sorted folder. */
  private static MessageCopy parseCopy(String copy) {
    String[] parts = copy.split(" ", -1);
    String name = parts[0];
    FolderMapping mapping =
        name.matches("[A-Z]+")
            ? FolderMapping.of(FolderRole.valueOf(name))
            : FolderMapping.ofSortedFolder(new Label(name));
    MessageFlags flags =
        Arrays.stream(parts)
            .skip(1)
            .map(FLAGS_BY_NAME::get)
            .reduce(MessageFlags.NONE, MessageFlags::union);
    return new MessageCopy(new Folder(name, mapping, 1), 1, FINGERPRINT, flags);
  }
}
