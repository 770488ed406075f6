package mailsift.scenario;

import java.util.List;
import java.util.stream.Stream;
import mailsift.testing.GreenMailServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** A scenario on GreenMail, for behavior that does not depend on the server. */
@IntegrationTest
public abstract class AbstractGreenMailScenario extends AbstractScenario {
  @AutoClose private static MailServer server;

  @BeforeAll
  static void startServer() throws Exception {
    server = new GreenMailServer();
  }

  @Override
  public MailServer getServer() {
    return server;
  }

  /**
   * Returns the {@code classify} output for messages that mix ham and spam words, so that their
   * spam probabilities are neither 0 nor 1.
   */
  public List<String> classifyProbeMessages() {
    return Stream.of("winner meeting", "prize cash agenda draft", "budget casino room loan")
        .map(words -> cli.classify("Subject: " + words + "\n\n" + words + "\n"))
        .toList();
  }

  public void trainMessage(String label, SyntheticMessage message) {
    cli.runSuccessfully("train", "--as", label, cli.writeFile("trained.eml", message.text()));
  }
}
