package mailsift.scenario.sync;

import static org.assertj.core.api.Assertions.assertThat;

import mailsift.scenario.review.ReviewFixtures;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;

/** A server without MOVE and UIDPLUS, on which a move leaves a deleted copy in INBOX. */
class UnexpungedSourceTest extends AbstractInMemoryScenario {
  UnexpungedSourceTest() {
    super(new InMemoryMailStore());
  }

  @Test
  void recordsCorrectionInFolderThatUserChose() throws Exception {
    seedAndSync();
    SyntheticMessage message = deliverAndAssertJunked(SyntheticMessage.createSpam());

    client.moveMessage(message, "Junk", "Archive");
    cli.runCycle();

    assertThat(ReviewFixtures.listEvents(cli)).containsExactly("moved Junk", "corrected Archive");
  }
}
