package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;

import mailsift.mailstore.FolderMapping;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;

/**
 * A server without CONDSTORE that advances UIDNEXT before it counts a delivery, as GreenMail does.
 */
class RepeatedVersionTest extends AbstractInMemoryScenario {
  private static final class LaggingMailStore extends InMemoryMailStore {
    LaggingMailStore() {
      super(Capability.MOVE);
    }

    /** INBOX reports the same counters during the delivery of a message and after its move. */
    @Override
    public FolderStatus openFolder(String name, FolderMapping mapping) {
      FolderStatus status = super.openFolder(name, mapping);
      return name.equals("INBOX")
          ? new FolderStatus(
              status.folder(),
              SEED_HAM_COUNT,
              status.uidNext() + " " + SEED_HAM_COUNT,
              true,
              status.uidNext())
          : status;
    }
  }

  RepeatedVersionTest() {
    super(new LaggingMailStore());
  }

  @Test
  void completesMoveThatRestoresVersionOfSourceFolder() throws Exception {
    seedAndSync();

    deliverAndAssertJunked(SyntheticMessage.createSpam());

    assertStatusDelta(statusDelta().moved(1));
  }
}
