package mailsift.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.AccountProvider;
import mailsift.testing.CliRunner;
import mailsift.testing.DatabaseAssertions;
import mailsift.testing.DatabaseTemplate;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a new account, a mail client and a {@link CliRunner}. After each test, it asserts
 * that the stored token counts equal the sum of the training examples.
 */
public abstract class AbstractScenario {
  public static final int SEED_HAM_COUNT = 20;
  public static final int SEED_SPAM_COUNT = 10;

  public String userName;
  public UserClient client;
  public CliRunner cli;
  public List<SyntheticMessage> seedHam;
  public List<SyntheticMessage> seedSpam;

  public abstract AccountProvider getServer();

  @BeforeEach
  void createAccount(@TempDir Path tempDirectory) throws Exception {
    userName = getServer().createUser();
    client = getServer().connectUser(userName);
    cli = getServer().configureRunner(new CliRunner(tempDirectory), userName);
  }

  @AfterEach
  void closeClientAndVerifyCounts() throws Exception {
    client.close();
    if (Files.exists(cli.getDatabaseFile())) {
      DatabaseAssertions.assertCountsMatchExamples(cli.getDatabaseFile().getParent());
    }
  }

  /** Fills INBOX with ham and {@code junkFolder} with spam, up to the minimum training size. */
  public void seedFolders(String junkFolder) throws Exception {
    seedHam = SyntheticMessage.createMany(SEED_HAM_COUNT, SyntheticMessage::createHam);
    seedSpam = SyntheticMessage.createMany(SEED_SPAM_COUNT, SyntheticMessage::createSpam);
    for (SyntheticMessage message : seedHam) {
      client.deliver(message);
    }
    for (SyntheticMessage message : seedSpam) {
      client.addToFolder(junkFolder, message);
    }
  }

  /** Creates {@code folder} with {@code count} receipts. */
  public void seedReceipts(String folder, int count) throws Exception {
    client.createFolders(folder);
    for (int i = 0; i < count; i++) {
      client.addToFolder(folder, SyntheticMessage.createReceipt());
    }
  }

  /** Creates Junk, Archive and Trash, seeds the account and runs the initial sync. */
  public void seedAndSync() throws Exception {
    client.createFolders("Junk", "Archive", "Trash");
    seedFolders("Junk");
    DatabaseTemplate.copyIfAbsent(cli.loadSettings().getDataDirectory());
    cli.runCycle();
  }

  /**
   * Delivers {@code message}, runs one sync cycle and asserts that it is only in {@code folder}.
   */
  public SyntheticMessage deliverAndAssertFiled(SyntheticMessage message, String folder)
      throws Exception {
    client.deliver(message);
    cli.runCycle();
    assertInFolders(message, folder);
    return message;
  }

  public SyntheticMessage deliverAndAssertJunked(SyntheticMessage message) throws Exception {
    return deliverAndAssertFiled(message, "Junk");
  }

  public SyntheticMessage deliverAndAssertInInbox(SyntheticMessage message) throws Exception {
    return deliverAndAssertFiled(message, "INBOX");
  }

  /** Asserts the folder of each copy of {@code message} that is not {@code \Deleted}. */
  public void assertInFolders(SyntheticMessage message, String... folders) throws Exception {
    assertThat(client.findFolders(message)).as("folders of %s", message).containsExactly(folders);
  }

  /**
   * Maps each of {@code messages} to its training example, or to null if it has none. Opens the
   * database, so no daemon may be running.
   */
  Map<SyntheticMessage, TrainingExample> loadExamples(Collection<SyntheticMessage> messages) {
    Map<SyntheticMessage, TrainingExample> examples = new HashMap<>();
    try (AccountDatabase database = cli.openDatabase()) {
      for (SyntheticMessage message : messages) {
        examples.put(message, database.getExamples().find(message.computeFingerprint()));
      }
    }
    return examples;
  }

  /**
   * Asserts the counters of {@code status --json}, relative to an account that was trained on the
   * {@link #seedFolders seed messages} only.
   */
  public void assertStatusDelta(StatusDelta expected) {
    assertThat(cli.getStatusCounts())
        .isEqualTo(
            new CliRunner.StatusCounts(
                SEED_HAM_COUNT + expected.ham(),
                SEED_SPAM_COUNT + expected.spam(),
                expected.moved(),
                expected.corrections()));
  }
}
