package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import mailsift.mailstore.FolderMapping;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import mailsift.util.MailsiftException;
import org.junit.jupiter.api.Test;

/** The commits of one move on a server with MOVE. */
class MoveCommitTest extends AbstractInMemoryScenario {
  private static final class DisconnectingMailStore extends InMemoryMailStore {
    boolean failsAfterMove;

    DisconnectingMailStore() {
      super(Capability.values());
    }

    @Override
    public FolderStatus openFolder(String name, FolderMapping mapping) {
      if (failsAfterMove && getFolder("Junk").getMessages().size() > SEED_SPAM_COUNT) {
        failsAfterMove = false;
        throw new MailsiftException("Injected disconnection");
      }
      return super.openFolder(name, mapping);
    }
  }

  MoveCommitTest() {
    super(new DisconnectingMailStore());
  }

  @Test
  void commitsArrivalPlanAndCompletionOnly() throws Exception {
    seedAndSync();
    long previousCount = cli.readCommitCount();

    deliverAndAssertJunked(SyntheticMessage.createSpam());

    assertThat(cli.readCommitCount() - previousCount).isBetween(2L, 3L);
  }

  @Test
  void savesSentStateIfNextScanFails() throws Exception {
    seedAndSync();
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
    ((DisconnectingMailStore) mailStore).failsAfterMove = true;

    assertThatThrownBy(() -> runCycleWithClockOffset(Duration.ZERO))
        .hasMessage("Injected disconnection");
    client.expunge("Junk", spam);
    cli.runCycle();

    assertStatusDelta(statusDelta().moved(1));
  }
}
