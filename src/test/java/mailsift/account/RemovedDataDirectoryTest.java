package mailsift.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import mailsift.scenario.AbstractScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.util.MailsiftException;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemovedDataDirectoryTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stopsMovingMailAndLeavesNextStartIntact(boolean isReplaced) throws Exception {
    InMemoryMailStore mailStore = new InMemoryMailStore(InMemoryMailStore.Capability.values());
    UserClient client = new UserClient(mailStore);
    CliRunner cli = new CliRunner(directory).useMailStore(mailStore);
    client.createFolders("Junk");
    for (int i = 0; i < AbstractScenario.SEED_HAM_COUNT; i++) {
      client.deliver(SyntheticMessage.createHam());
      client.addToFolder("Junk", SyntheticMessage.createSpam());
    }

    SyntheticMessage recorded = SyntheticMessage.createSpam();
    SyntheticMessage unrecordable = SyntheticMessage.createSpam();
    try (Account account =
        new Account(
            cli.loadSettings(),
            (settings, mayCreateFolders) ->
                mailStore.connect(settings.getFolderNames(), mayCreateFolders))) {
      AccountSession session = account.startSession(false, ProgressMonitor.NO_OP);
      session.runCycle();
      client.deliver(recorded);
      session.runCycle();

      Files.move(directory.resolve("data"), directory.resolve("moved"));
      if (isReplaced) {
        DatabaseTemplate.copyTo(directory.resolve("data"));
      }
      client.deliver(unrecordable);

      // The second attempt reopens the file, after the rollback of the first.
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(session::runCycle)
            .matches(MailsiftException.Kind.DATABASE_REMOVED::matches)
            .hasMessageContainingAll(cli.getDatabaseFile().toString(), "stopped moving mail");
      }
    }

    assertThat(client.findFolders(recorded)).containsExactly("Junk");
    assertThat(client.findFolders(unrecordable)).containsExactly("INBOX");
    cli.runCycle();
    assertThat(cli.getState()).isEqualTo("stopped");
  }
}
