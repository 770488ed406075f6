package mailsift.scenario.sync;

import static mailsift.scenario.StatusDelta.statusDelta;
import static mailsift.testing.SyntheticMessage.createSpam;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import mailsift.mailstore.FolderMapping;
import mailsift.scenario.OpenAccount;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import mailsift.util.MailsiftException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Folders that cannot be opened, or whose UIDVALIDITY changes. */
class SkippedFolderTest extends AbstractInMemoryScenario {
  /** Runs {@code beforeOpen} with the name of each folder that is opened. */
  private static final class HookedMailStore extends InMemoryMailStore {
    Consumer<String> beforeOpen = _ -> {};

    @Override
    public FolderStatus openFolder(String name, FolderMapping mapping) {
      beforeOpen.accept(name);
      return super.openFolder(name, mapping);
    }
  }

  SkippedFolderTest() {
    super(new HookedMailStore());
  }

  @BeforeEach
  void seedAccount() throws Exception {
    seedAndSync();
  }

  @Test
  void keepsSpamExamplesWhenRenamedJunkIsRecreatedWithSameUidValidity() throws Exception {
    mailStore.repeatUidValidity("Junk");
    client.renameFolder("Junk", "Old rubbish");
    client.createFolders("Junk");

    deliverAndAssertJunked(createSpam());

    assertStatusDelta(statusDelta().moved(1));
  }

  @Test
  void sortsWithoutUnreadableArchiveAndFindsItsChangesLater() throws Exception {
    client.moveMessage(seedSpam.getFirst(), "Junk", "Archive");
    rejectFolder("Archive");

    deliverAndAssertJunked(createSpam());
    assertThat(cli.run("status").out()).contains("Folder Archive is skipped");
    byte[] expectedBytes = Files.readAllBytes(cli.getDatabaseFile());
    cli.runCycle();
    assertThat(cli.getDatabaseFile()).hasBinaryContent(expectedBytes);

    rejectFolder("none");
    cli.runCycle();
    assertThat(cli.run("status").out()).doesNotContain("skipped");
    assertStatusDelta(statusDelta().ham(1).spam(-1).moved(1).corrections(1));
  }

  @Test
  void keepsCopiesOfUnreadableJunkAndDefersMovesToIt() throws Exception {
    rejectFolder("Junk");
    SyntheticMessage spam = deliverAndAssertInInbox(createSpam());
    try (OpenAccount account = openAccount(Duration.ZERO)) {
      assertThat(account.getSyncState().findCopies(seedSpam.getFirst().computeFingerprint()))
          .hasSize(1);
    }

    rejectFolder("none");
    cli.runCycle();

    assertInFolders(spam, "Junk");
    assertStatusDelta(statusDelta().moved(1));
  }

  @Test
  void failsIfInboxIsUnreadable() {
    rejectFolder("INBOX");

    assertThatThrownBy(() -> runCycleWithClockOffset(Duration.ZERO))
        .hasMessage("Cannot open INBOX");
  }

  @Test
  void logsUidValidityChangeOnce() {
    mailStore.getFolder("Junk").changeUidValidity();

    assertThat(cli.runCycle()).containsOnlyOnce("UIDVALIDITY of Junk changed from 2 to 3");
    assertThat(cli.runCycle()).isEmpty();
  }

  @Test
  void skipsFolderWhoseUidValidityChangesAtEachOpen() throws Exception {
    ((HookedMailStore) mailStore).beforeOpen =
        _ -> mailStore.getFolder("Archive").changeUidValidity();

    assertThat(cli.runCycle()).containsOnlyOnce("its UIDVALIDITY keeps changing");
    assertThat(cli.runCycle()).isEmpty();

    deliverAndAssertJunked(createSpam());
    assertThat(cli.run("status").out())
        .contains("Folder Archive is skipped, since its UIDVALIDITY");
  }

  @Test
  void skipsFolderWhoseUidValidityChangesInConsecutiveCyclesUntilItIsStable() {
    try (OpenAccount account = openAccount(Duration.ZERO)) {
      List<Integer> skippedCounts = new ArrayList<>();
      for (int cycle = 0; cycle < 4; cycle++) {
        if (cycle < 3) {
          mailStore.getFolder("Archive").changeUidValidity();
        }
        account.sorter().runCycle();
        skippedCounts.add(account.getSyncState().findSkippedFolders().size());
      }

      assertThat(skippedCounts).containsExactly(0, 1, 1, 0);
    }
  }

  private void rejectFolder(String rejectedName) {
    ((HookedMailStore) mailStore).beforeOpen =
        name -> {
          if (name.equals(rejectedName)) {
            throw new MailsiftException(
                MailsiftException.Kind.REJECTED, "Cannot open " + name, null);
          }
        };
  }
}
