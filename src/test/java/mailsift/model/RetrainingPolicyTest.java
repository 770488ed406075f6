package mailsift.model;

import static mailsift.model.LabelSource.INITIAL_SYNC;
import static mailsift.model.LabelSource.INITIAL_SYNC_INBOX;
import static mailsift.model.LabelSource.INITIAL_SYNC_UNREAD;
import static mailsift.model.LabelSource.READ_NOT_MOVED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mailsift.classifier.Label;
import org.junit.jupiter.api.Test;

class RetrainingPolicyTest {
  @Test
  void ordersInboxAfterOtherFoldersOfInitialSyncAndBeforeLaterExamples() {
    assertThat(
            orderIndexesByAge(
                INITIAL_SYNC_INBOX,
                INITIAL_SYNC_UNREAD,
                INITIAL_SYNC,
                INITIAL_SYNC_UNREAD,
                READ_NOT_MOVED,
                INITIAL_SYNC))
        .containsExactly(2L, 3L, 0L, 1L, 4L, 5L);
  }

  @Test
  void keepsOrderIfInboxWasTrainedLastOrAlone() {
    assertThat(orderIndexesByAge(INITIAL_SYNC, INITIAL_SYNC_INBOX)).containsExactly(0L, 1L);
    assertThat(orderIndexesByAge(INITIAL_SYNC_INBOX, INITIAL_SYNC_UNREAD, READ_NOT_MOVED))
        .containsExactly(0L, 1L, 2L);
  }

  private static List<Long> orderIndexesByAge(LabelSource... sources) {
    return RetrainingPolicy.orderByAge(
            IntStream.range(0, sources.length)
                .mapToObj(i ->
                    new TrainingExample(
                        i, SenderIdentity.UNKNOWN, Label.HAM, sources[i], "test", null, false))
                .toList())
        .stream()
        .map(TrainingExample::fingerprint)
        .toList();
  }
}
