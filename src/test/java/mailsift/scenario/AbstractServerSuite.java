package mailsift.scenario;

import java.util.Objects;
import java.util.stream.Stream;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Starts one server that all nested scenario classes share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@IntegrationTest
public abstract class AbstractServerSuite {
  protected MailServer server;
  private MailServer backendServer;

  public abstract MailServer startServer() throws Exception;

  /** Returns the IMAP extensions that a proxy removes from CAPABILITY and rejects. */
  public String[] getDisabledExtensions() {
    return new String[0];
  }

  @BeforeAll
  void startSharedServer() throws Exception {
    backendServer = startServer();
    server =
        getDisabledExtensions().length == 0
            ? backendServer
            : new FaultInjectingProxy(backendServer).disableExtensions(getDisabledExtensions());
  }

  @AfterAll
  void stopSharedServer() {
    Stream.of(server, backendServer).filter(Objects::nonNull).distinct().forEach(MailServer::close);
  }
}
