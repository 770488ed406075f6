package mailsift.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.scenario.CrashInjector.CrashSite;
import mailsift.scenario.review.ReviewFixtures;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.MoveMethod;
import mailsift.testing.UserClient.StoredMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Crashes a move to the unsure folder and a rescue from Junk at each crash point. */
public abstract class ReviewCrashScenarios extends AbstractProxyScenario {
  private interface RecoveryCheck {
    void verify(SyntheticMessage unsureMessage, SyntheticMessage verifiedMessage) throws Exception;
  }

  @BeforeEach
  void seedAccount() throws Exception {
    ReviewFixtures.addCorrespondent(client);
    client.createFolders("Unsure");
    ReviewFixtures.makeSpamUnsure(cli).set("folder.unsure", "Unsure").set("junk.rescue", true);
    cli.set("learn.after", "0s");
    seedAndSync();
  }

  @Test
  void completesUnsureMoveAndRescueAfterCrash() throws Exception {
    int runCount =
        crashAtEveryPoint((unsureMessage, verifiedMessage) -> {
          cli.runCycle();
          assertInFolders(unsureMessage, "Unsure");
          assertInFolders(verifiedMessage, "INBOX");
        });

    assertStatusDelta(StatusDelta.statusDelta().moved(runCount));
    List<String> events = ReviewFixtures.listEvents(cli);
    assertThat(events).hasSize(3 * runCount);
    for (String expected : List.of("moved Unsure", "provider-junked Junk", "rescued INBOX")) {
      assertThat(events).filteredOn(expected::equals).hasSize(runCount);
    }
  }

  @Test
  void preservesUserActionBetweenCrashOfUnsureMoveOrRescueAndRestart() throws Exception {
    crashAtEveryPoint((unsureMessage, verifiedMessage) -> {
      client.moveMessage(client.findCopies(unsureMessage).getLast(), "Trash", MoveMethod.MOVE);
      // Without MOVE there may be two copies, and the last is the source copy in Junk.
      StoredMessage readCopy = client.findCopies(verifiedMessage).getLast();
      client.addFlag(readCopy, "\\Seen");
      cli.runCycle();
      assertInFolders(unsureMessage, "Trash");
      assertInFolders(verifiedMessage, readCopy.folder());
    });
  }

  /** Returns the number of runs, each with two new messages. The last run does not crash. */
  private int crashAtEveryPoint(RecoveryCheck check) throws Exception {
    Set<CrashSite> crashSites = EnumSet.noneOf(CrashSite.class);
    int crashPoint = 0;
    Optional<CrashSite> crashSite;
    do {
      SyntheticMessage unsureMessage = client.deliver(SyntheticMessage.createSpam());
      SyntheticMessage verifiedMessage =
          client.addToFolder("Junk", ReviewFixtures.createVerifiedMessage());
      crashSite = CrashInjector.crashAt(crashPoint++, cli.loadSettings(), proxy);
      crashSite.ifPresent(crashSites::add);
      check.verify(unsureMessage, verifiedMessage);
      for (StoredMessage stored : client.listAllMessages()) {
        if (stored.isCopyOf(unsureMessage) || stored.isCopyOf(verifiedMessage)) {
          client.expunge(stored);
        }
      }
    } while (crashSite.isPresent());
    assertThat(crashSites).containsExactlyInAnyOrder(CrashSite.values());
    return crashPoint;
  }
}
