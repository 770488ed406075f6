package mailsift.scenario.server;

import mailsift.scenario.AbstractServerSuite;
import mailsift.scenario.ReviewCrashScenarios;
import mailsift.scenario.ServerMatrix;
import mailsift.testing.GreenMailServer;
import mailsift.testing.MailServer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Crashes unsure moves and rescues on one server. {@link ServerMatrix} covers the others. */
@Tag("exhaustive")
class ReviewCrashTest extends AbstractServerSuite {
  @Override
  public MailServer startServer() throws Exception {
    return new GreenMailServer();
  }

  @Nested
  class ReviewCrashes extends ReviewCrashScenarios {
    @Override
    public MailServer getServer() {
      return server;
    }
  }
}
