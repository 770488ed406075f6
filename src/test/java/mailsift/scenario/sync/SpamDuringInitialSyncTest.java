package mailsift.scenario.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** New mail arrives after Junk and INBOX are trained, and before the other folders are. */
class SpamDuringInitialSyncTest extends AbstractInMemoryScenario {
  private static final class ObservedMailStore extends InMemoryMailStore {
    /** Each action runs once, before the bodies of its folder are fetched. */
    final Map<String, Callable<?>> actionsByFolder = new HashMap<>();

    Callable<?> actionBeforeInboxListing = () -> null;
    String unfetchableFolder = "";
    int failedFetchCount;

    ObservedMailStore() {
      super(Capability.values());
    }

    @Override
    public long findMinUidOfNewest(Folder folder, int count) {
      if (folder.getRole() == FolderRole.INBOX) {
        runAction(actionBeforeInboxListing);
      }
      return super.findMinUidOfNewest(folder, count);
    }

    @Override
    public void fetchMessages(
        Folder folder, Collection<Long> uids, FetchScope scope, Consumer<FetchedMessage> consumer) {
      if (scope == FetchScope.FULL && actionsByFolder.containsKey(folder.name())) {
        runAction(actionsByFolder.remove(folder.name()));
      }
      if (scope == FetchScope.FULL && folder.name().equals(unfetchableFolder)) {
        assertThat(++failedFetchCount).as("failed fetches").isLessThan(10);
      } else {
        super.fetchMessages(folder, uids, scope, consumer);
      }
    }

    private static void runAction(Callable<?> action) {
      try {
        action.call();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }

  private final List<String> foldersDuringSync = new ArrayList<>();

  SpamDuringInitialSyncTest() {
    super(new ObservedMailStore());
  }

  @BeforeEach
  void createFolders() throws Exception {
    client.createFolders("Junk", "First", "Last");
    seedFolders("Junk");
    client.addToFolder("First", SyntheticMessage.createHam(), "\\Seen");
    client.addToFolder("Last", SyntheticMessage.createHam(), "\\Seen");
  }

  @Test
  void junksSpamBeforeLastFolderIsTrained() throws Exception {
    SyntheticMessage spam = SyntheticMessage.createSpam();

    String log = runCycleWithDelivery(spam);

    assertThat(foldersDuringSync).containsExactly("Junk");
    assertThat(log).containsOnlyOnce("in First: 1 message").containsOnlyOnce("in Last: 1 message");
    assertThat(cli.getStatusCounts().ham()).isEqualTo(SEED_HAM_COUNT + 2);
  }

  @Test
  void recordsNoCorrectionWhenAnotherFilterJunksSpamDuringSync() throws Exception {
    client.deliver(SyntheticMessage.createSpam());
    ((ObservedMailStore) mailStore)
        .actionsByFolder.put(
            "First",
            () -> {
              client.moveNewest("INBOX", 1, "Junk");
              return client.deliver(SyntheticMessage.createHam());
            });

    cli.runCycle();

    assertThat(cli.getStatusCounts().spam()).isEqualTo(SEED_SPAM_COUNT + 1);
    assertThat(cli.getStatusCounts().corrections()).isZero();
  }

  @Test
  void filesHamOnlyAfterEveryFolderIsTrained() throws Exception {
    cli.set("folder.sort", "First, Last").set("folder.lists", "Lists");
    SyntheticMessage listPost =
        SyntheticMessage.createHam()
            .withHeader("List-Id: <garden.example.org>")
            .withHeader("List-Post: <mailto:garden@example.org>");

    runCycleWithDelivery(listPost);

    assertThat(foldersDuringSync).containsExactly("INBOX");
    assertInFolders(listPost, "Lists");
  }

  @Test
  void finishesWhenSavedUidNextIsStaleAndFirstFolderIsUnfetchable() {
    ObservedMailStore store = (ObservedMailStore) mailStore;
    store.actionBeforeInboxListing = () -> client.deliver(SyntheticMessage.createHam());
    store.unfetchableFolder = "First";

    assertThat(cli.runCycle()).containsOnlyOnce("in Last: 1 message");
  }

  private String runCycleWithDelivery(SyntheticMessage message) {
    Map<String, Callable<?>> actions = ((ObservedMailStore) mailStore).actionsByFolder;
    actions.put("First", () -> client.deliver(message));
    actions.put("Last", () -> foldersDuringSync.addAll(client.findFolders(message)));
    return cli.runCycle();
  }
}
