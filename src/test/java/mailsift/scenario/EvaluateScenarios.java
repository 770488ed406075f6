package mailsift.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mailsift.testing.MailServer;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.Test;

/** The {@code evaluate} command, which opens its own IMAP connection. */
abstract class EvaluateScenarios extends AbstractScenario {
  @Override
  public abstract MailServer getServer();

  @Test
  void evaluatesAccountWithoutModifyingIt() throws Exception {
    FolderSortingScenarios.seedSortedFolders(this);
    client.addToFolder("Archive", seedHam.get(0));
    List<UserClient.StoredMessage> messagesBefore = client.listAllMessages();

    String report = cli.runSuccessfully("evaluate").out();

    assertThat(report)
        .contains("messages         50", "INBOX 20", "false positives  0 of 40")
        .containsPattern("correct folder   3\\d of 40");
    assertThat(client.listAllMessages()).isEqualTo(messagesBefore);
  }

  @Test
  void labelsHamAsInboxWhenPatternSelectsSortedFolders() throws Exception {
    FolderSortingScenarios.seedSortedFolders(this);
    cli.set("folder.sort", "*");

    assertThat(cli.runSuccessfully("evaluate").out()).contains("INBOX 20");
  }
}
