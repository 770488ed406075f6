package mailsift.scenario.sync;

import static mailsift.testing.SyntheticMessage.createHam;
import static mailsift.testing.SyntheticMessage.createSpam;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import mailsift.digest.Digest;
import mailsift.scenario.OpenAccount;
import mailsift.state.HistoryEvent;
import mailsift.state.SyncStateRepository;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.InMemoryMailStore.Capability;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A local clock that differs from the server's, or jumps. */
class ClockTest extends AbstractInMemoryScenario {
  private static final Duration YEAR = Duration.ofDays(365);

  ClockTest() {
    super(new InMemoryMailStore(Capability.MOVE));
  }

  @ParameterizedTest
  @CsvSource({"-2, 2 days ahead of", "2, 2 days behind"})
  void sortsDespiteSkewAndWarnsOnce(int serverOffsetDays, String expectedText) throws Exception {
    Duration offset = Duration.ofDays(serverOffsetDays);
    for (int index = 0; index < SEED_HAM_COUNT; index++) {
      deliverAt(offset, "INBOX", createHam());
    }
    client.createFolders("Junk");
    for (int index = 0; index < SEED_SPAM_COUNT; index++) {
      deliverAt(offset, "Junk", createSpam());
    }
    cli.runCycle();
    SyntheticMessage firstSpam = deliverAt(offset, "INBOX", createSpam());
    assertThat(cli.runCycle()).containsOnlyOnce(expectedText);
    SyntheticMessage secondSpam = deliverAt(offset, "INBOX", createSpam());
    assertThat(cli.runCycle()).doesNotContain("clock");

    assertInFolders(firstSpam, "Junk");
    assertInFolders(secondSpam, "Junk");
    assertThat(cli.run("status").out()).contains(expectedText);

    deliverAndAssertJunked(createSpam());
    assertThat(cli.run("status").out()).doesNotContain("clock");
  }

  @Test
  void keepsHistoryAndSortsAfterOneCycleAYearAhead() throws Exception {
    seedAndSync();
    SyntheticMessage earlierSpam = deliverAndAssertJunked(createSpam());
    SyntheticMessage spam = client.deliver(createSpam());

    runCycleWithClockOffset(YEAR);

    assertInFolders(spam, "Junk");
    deliverAndAssertJunked(createSpam());
    assertThat(findEvents(earlierSpam))
        .singleElement()
        .extracting(HistoryEvent::summary)
        .isNotNull();
  }

  @Test
  void purgesHistoryOnlyWhenBothClocksHaveAdvanced() throws Exception {
    seedAndSync();
    SyntheticMessage spam = deliverAndAssertJunked(createSpam());
    deliverAt(YEAR, "INBOX", createHam());
    cli.runCycle();
    assertThat(findEvents(spam)).hasSize(1);

    deliverAt(YEAR, "INBOX", createHam());
    runCycleWithClockOffset(YEAR);

    assertThat(findEvents(spam)).isEmpty();
  }

  @Test
  void sendsDigestAfterOneFromClockThatWasAhead() throws Exception {
    seedAndSync();
    deliverAndAssertJunked(createSpam());
    try (OpenAccount account = openAccount(Duration.ZERO)) {
      SyncStateRepository syncState = account.getSyncState();
      syncState.runInTransaction(() -> syncState.saveLastDigestTime(Instant.now().plus(YEAR)));

      assertThat(Digest.findDue(syncState, Instant.now(), Duration.ZERO).map(Digest::countMessages))
          .contains(1);
    }
  }

  private List<HistoryEvent> findEvents(SyntheticMessage message) {
    try (OpenAccount account = openAccount(Duration.ZERO)) {
      return account.getSyncState().getHistory().findByFingerprint(message.computeFingerprint());
    }
  }
}
