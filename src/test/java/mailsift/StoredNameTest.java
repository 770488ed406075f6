package mailsift;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mailsift.account.AccountStatus;
import mailsift.mail.MailCategory;
import mailsift.mail.SenderAuthentication;
import mailsift.mailstore.FolderRole;
import mailsift.model.LabelSource;
import mailsift.model.OverrideReason;
import mailsift.sort.UndoOperation;
import mailsift.state.HistoryEvent;
import mailsift.state.MessageState;
import mailsift.state.PendingMove;
import mailsift.state.SkippedFolder;
import mailsift.util.StoredName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Existing databases and scripts depend on these values. A rename changes only the constants. */
class StoredNameTest {
  static Stream<Arguments> listStoredNames() {
    return Stream.of(
        arguments(
            FolderRole.class,
            Map.ofEntries(
                entry(FolderRole.SORTED, "SORTED"),
                entry(FolderRole.INBOX, "INBOX"),
                entry(FolderRole.ARCHIVE, "ARCHIVE"),
                entry(FolderRole.TRAINING, "LEARNED"),
                entry(FolderRole.JUNK, "JUNK"),
                entry(FolderRole.UNSURE, "UNSURE"),
                entry(FolderRole.TRASH, "TRASH"),
                entry(FolderRole.SENT, "SENT"),
                entry(FolderRole.OTHER, "OTHER"))),
        arguments(
            MessageState.PlacementOrigin.class,
            Map.ofEntries(
                entry(MessageState.PlacementOrigin.UNKNOWN, "UNKNOWN"),
                entry(MessageState.PlacementOrigin.DELIVERY, "DELIVERY"),
                entry(MessageState.PlacementOrigin.MAILSIFT, "MAILSIFT"),
                entry(MessageState.PlacementOrigin.USER, "OWNER"),
                entry(MessageState.PlacementOrigin.PROVIDER, "PROVIDER"),
                entry(MessageState.PlacementOrigin.DIGEST, "DIGEST"))),
        arguments(
            PendingMove.State.class,
            Map.ofEntries(
                entry(PendingMove.State.PLANNED, "DECIDED"),
                entry(PendingMove.State.REJECTED, "REFUSED"),
                entry(PendingMove.State.SENT, "SENT"))),
        arguments(
            HistoryEvent.Kind.class,
            Map.ofEntries(
                entry(HistoryEvent.Kind.UNCLASSIFIED, "UNJUDGED"),
                entry(HistoryEvent.Kind.NOT_MOVED, "STAYED"),
                entry(HistoryEvent.Kind.WOULD_MOVE, "WOULD_MOVE"),
                entry(HistoryEvent.Kind.MOVED, "MOVED"),
                entry(HistoryEvent.Kind.SWEPT, "SWEPT"),
                entry(HistoryEvent.Kind.CORRECTED, "CORRECTED"),
                entry(HistoryEvent.Kind.UNDONE, "UNDONE"),
                entry(HistoryEvent.Kind.PROVIDER_JUNKED, "PROVIDER_JUNKED"),
                entry(HistoryEvent.Kind.RESCUED, "RESCUED"),
                entry(HistoryEvent.Kind.WOULD_RESCUE, "WOULD_RESCUE"))),
        arguments(
            OverrideReason.class,
            Map.ofEntries(
                entry(OverrideReason.NONE, "NONE"),
                entry(OverrideReason.ALLOWLISTED, "ALLOWED"),
                entry(OverrideReason.BLOCKLISTED, "BLOCKED"),
                entry(OverrideReason.FILED_BY_USER_MOVE, "FOLLOWS_MOVE"),
                entry(OverrideReason.FILED_AS_LIST_POST, "LIST_POST"),
                entry(OverrideReason.FILED_AS_NEWSLETTER, "NEWSLETTER"),
                entry(OverrideReason.FILED_AS_NOTIFICATION, "NOTIFICATION"),
                entry(OverrideReason.MOVED_BACK_TO_INBOX, "MOVED_BACK"),
                entry(OverrideReason.OWN_THREAD, "OWN_THREAD"),
                entry(OverrideReason.PERSONAL_SENDER, "PERSONAL"),
                entry(OverrideReason.SIGN_IN_MESSAGE, "SIGN_IN"),
                entry(OverrideReason.CORRESPONDENT, "WRITTEN_TO"),
                entry(OverrideReason.SENDER_CORRECTED_TO_HAM, "RESCUED"),
                entry(OverrideReason.SENDER_CORRECTED_TO_SPAM, "SUSPECT"),
                entry(OverrideReason.DOMAIN_CORRECTED_TO_HAM, "DOMAIN_RESCUED"),
                entry(OverrideReason.DOMAIN_CORRECTED_TO_SPAM, "DOMAIN_SUSPECT"),
                entry(OverrideReason.CITES_SENT_MESSAGE, "CITES_SENT"),
                entry(OverrideReason.BOUNCE_OF_SENT_MESSAGE, "OWN_BOUNCE"),
                entry(OverrideReason.SERVER_VERDICT, "SERVER_VERDICT"),
                entry(OverrideReason.USER_ACTION, "TOUCHED"),
                entry(OverrideReason.TOO_FEW_EXAMPLES, "TOO_FEW"),
                entry(OverrideReason.FOLDER_MISSING, "NO_FOLDER"))),
        arguments(
            SkippedFolder.Reason.class,
            Map.ofEntries(
                entry(SkippedFolder.Reason.UNREADABLE, "UNREADABLE"),
                entry(SkippedFolder.Reason.UNSTABLE_UID_VALIDITY, "UNSTABLE_UIDVALIDITY"))),
        arguments(
            MailCategory.class,
            Map.of(
                MailCategory.LIST,
                "LIST",
                MailCategory.NEWSLETTER,
                "NEWSLETTER",
                MailCategory.NOTIFICATION,
                "NOTIFICATION",
                MailCategory.OTHER_BULK,
                "OTHER_BULK",
                MailCategory.SIGN_IN,
                "SIGN_IN",
                MailCategory.NONE,
                "NONE")),
        arguments(
            SenderAuthentication.class,
            Map.ofEntries(
                entry(SenderAuthentication.FAILED, "FAILED"),
                entry(SenderAuthentication.UNALIGNED, "UNALIGNED"),
                entry(SenderAuthentication.INCONCLUSIVE, "INCONCLUSIVE"),
                entry(SenderAuthentication.UNCHECKED, "UNCHECKED"),
                entry(SenderAuthentication.ARC_PASS, "ARC_PASS"),
                entry(SenderAuthentication.ALIGNED_PASS, "ALIGNED_PASS"))),
        arguments(
            LabelSource.class,
            Map.ofEntries(
                entry(LabelSource.SPAM_CORRECTION, "DRAGGED"),
                entry(LabelSource.FOLDER_CORRECTION, "REFILED"),
                entry(LabelSource.SPAM_AND_FOLDER_CORRECTION, "DRAGGED_REFILED"),
                entry(LabelSource.TRAIN_COMMAND, "TRAINED"),
                entry(LabelSource.INITIAL_SYNC, "FOUND"),
                entry(LabelSource.INITIAL_SYNC_INBOX, "FOUND_IN_INBOX"),
                entry(LabelSource.INITIAL_SYNC_UNREAD, "FOUND_UNREAD"),
                entry(LabelSource.ADDED_TO_FOLDER, "FILED"),
                entry(LabelSource.ARCHIVED, "ARCHIVED"),
                entry(LabelSource.MOVED_TO_TRAINING_FOLDER, "KEPT"),
                entry(LabelSource.ANSWERED_OR_FLAGGED, "ANSWERED"),
                entry(LabelSource.JUNK_KEYWORD, "KEYWORD"),
                entry(LabelSource.READ_NOT_MOVED, "STAYED"),
                entry(LabelSource.UNCORRECTED_MOVE, "UNCHALLENGED"))),
        arguments(
            UndoOperation.Outcome.class,
            Map.ofEntries(
                entry(UndoOperation.Outcome.RESTORED, "PUT_BACK"),
                entry(UndoOperation.Outcome.ALREADY_IN_INBOX, "ALREADY_BACK"),
                entry(UndoOperation.Outcome.SKIPPED, "LEFT_ALONE"),
                entry(UndoOperation.Outcome.NOT_FOUND, "GONE"))),
        arguments(
            AccountStatus.State.class,
            Map.ofEntries(
                entry(AccountStatus.State.STOPPED, "STOPPED"),
                entry(AccountStatus.State.STARTING, "STARTING"),
                entry(AccountStatus.State.WAITING, "WAITING"),
                entry(AccountStatus.State.OK, "OK"),
                entry(AccountStatus.State.FAILING, "FAILING"))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("listStoredNames")
  <E extends Enum<E> & StoredName> void mapsEveryConstantToAndFromItsStoredName(
      Class<E> type, Map<E, String> expectedNames) {
    assertThat(expectedNames).containsOnlyKeys(type.getEnumConstants());
    expectedNames.forEach((constant, storedName) -> {
      assertThat(constant.getStoredName()).isEqualTo(storedName);
      assertThat(StoredName.parseConstant(type, storedName)).isSameAs(constant);
    });
  }

  /** The database layer reports this exception type as corruption. */
  @ParameterizedTest
  @ValueSource(strings = {"OUTBOX", "inbox", ""})
  void rejectsUnknownStoredName(String storedName) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoredName.parseConstant(FolderRole.class, storedName));
  }

  @Test
  void ordersFolderRolesByPrecedence() {
    List<FolderRole> roles =
        List.of(
            FolderRole.SORTED,
            FolderRole.INBOX,
            FolderRole.ARCHIVE,
            FolderRole.TRAINING,
            FolderRole.JUNK,
            FolderRole.UNSURE,
            FolderRole.TRASH,
            FolderRole.SENT,
            FolderRole.OTHER);

    assertThat(roles).containsOnly(FolderRole.values());
    assertThat(roles).map(FolderRole::getPrecedence).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);
  }
}
