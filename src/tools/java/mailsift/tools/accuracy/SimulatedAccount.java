package mailsift.tools.accuracy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.testing.CliRunner;
import mailsift.testing.ExternalCommands;
import mailsift.testing.InMemoryMailStore;
import mailsift.testing.UserClient;
import mailsift.testing.UserClient.StoredMessage;
import mailsift.tools.accuracy.Corpus.LabeledMessage;

/** An in-memory account of corpus messages, on which {@code run --once} runs with a database. */
final class SimulatedAccount implements AutoCloseable {
  private final Path directory = Files.createTempDirectory("mailsift-accuracy");
  private final InMemoryMailStore mailStore =
      new InMemoryMailStore(InMemoryMailStore.Capability.values());
  private final UserClient client = new UserClient(mailStore);
  private final CliRunner cli = new CliRunner(directory).useMailStore(mailStore);
  private final Map<Path, String> latestTextByFile = new HashMap<>();
  private final Map<String, StoredMessage> storedByText = new HashMap<>();
  private int deliveryCount;

  SimulatedAccount(Map<String, String> settings) throws IOException {
    settings.forEach(cli::set);
  }

  void createFolders(String... folders) throws Exception {
    client.createFolders(folders);
  }

  void appendMessages(String folder, List<LabeledMessage> messages) throws Exception {
    for (LabeledMessage message : messages) {
      // The Received header makes each delivery a separate message.
      String text =
          "Received: by accuracy.example id "
              + deliveryCount++
              + "\r\n"
              + new String(message.readBytes(), ISO_8859_1);
      latestTextByFile.put(message.file(), text);
      client.appendMessage(folder, text.getBytes(ISO_8859_1), Instant.now());
    }
  }

  void runSyncCycle() throws Exception {
    cli.runCycle();
    client.listAllMessages().forEach(stored -> storedByText.put(stored.text(), stored));
  }

  /** Moves {@code message} from its location after the last sync cycle. */
  void moveMessage(LabeledMessage message, String folder) throws Exception {
    client.moveMessages(List.of(findLatestDelivery(message)), folder);
  }

  /** Returns the location of {@code message} after the last sync cycle. */
  String getFolder(LabeledMessage message) {
    return findLatestDelivery(message).folder();
  }

  long countInFolder(List<LabeledMessage> messages, String folder) {
    return messages.stream().map(this::getFolder).filter(folder::equals).count();
  }

  private StoredMessage findLatestDelivery(LabeledMessage message) {
    return storedByText.get(latestTextByFile.get(message.file()));
  }

  @Override
  public void close() {
    ExternalCommands.run("rm", "-rf", directory.toString());
  }
}
