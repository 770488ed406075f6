package mailsift.scenario;

import mailsift.testing.AccountProvider;
import mailsift.testing.MailServer;
import org.junit.jupiter.api.Nested;

/** Runs the scenarios that need no fault injection on one IMAP server. */
public abstract class SortingSuite extends AbstractServerSuite {
  @Nested
  class Sorting extends MailStoreSuite {
    @Override
    public AccountProvider getAccountProvider() {
      return server;
    }
  }

  @Nested
  class DaemonLifecycle extends DaemonProcessScenarios {
    @Override
    public MailServer getServer() {
      return server;
    }
  }

  @Nested
  class Evaluate extends EvaluateScenarios {
    @Override
    public MailServer getServer() {
      return server;
    }
  }
}
