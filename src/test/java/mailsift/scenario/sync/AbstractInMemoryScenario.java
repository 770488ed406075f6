package mailsift.scenario.sync;

import java.time.Duration;
import mailsift.config.AccountSettings;
import mailsift.scenario.AbstractScenario;
import mailsift.scenario.OpenAccount;
import mailsift.testing.AccountProvider;
import mailsift.testing.CliRunner;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;

/** A scenario with direct access to an in-memory mail store, which is created for each test. */
public abstract class AbstractInMemoryScenario extends AbstractScenario implements AccountProvider {
  final InMemoryMailStore mailStore;

  /** Uses a mail store with every capability. */
  protected AbstractInMemoryScenario() {
    this(new InMemoryMailStore(InMemoryMailStore.Capability.values()));
  }

  AbstractInMemoryScenario(InMemoryMailStore mailStore) {
    this.mailStore = mailStore;
  }

  @Override
  public AccountProvider getServer() {
    return this;
  }

  @Override
  public String createUser() {
    return "user";
  }

  @Override
  public UserClient connectUser(String user) {
    return new UserClient(mailStore);
  }

  @Override
  public CliRunner configureRunner(CliRunner runner, String user) {
    return runner.useMailStore(mailStore);
  }

  /** Opens the account of {@link #cli}, with a local clock that is {@code clockOffset} ahead. */
  OpenAccount openAccount(Duration clockOffset) {
    AccountSettings settings = cli.loadSettings();
    return OpenAccount.open(
        settings, mailStore.connect(settings.getFolderNames(), true), clockOffset);
  }

  void runCycleWithClockOffset(Duration clockOffset) {
    try (OpenAccount account = openAccount(clockOffset)) {
      account.sorter().runCycle();
    }
  }

  /** Sets the server's clock to {@code offset} from the system clock, and delivers the message. */
  SyntheticMessage deliverAt(Duration offset, String folder, SyntheticMessage message)
      throws Exception {
    mailStore.setClockOffset(offset);
    client.appendMessage(folder, message.getBytes(), mailStore.getServerTime());
    return message;
  }
}
