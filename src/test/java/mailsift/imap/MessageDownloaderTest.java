package mailsift.imap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mailsift.mime.MimeFixtures.VISIBLE_TEXT;
import static mailsift.mime.MimeFixtures.createAttachment;
import static mailsift.mime.MimeFixtures.createEntitiesWithLateText;
import static mailsift.mime.MimeFixtures.createImage;
import static mailsift.mime.MimeFixtures.createMultipart;
import static mailsift.mime.MimeFixtures.createPart;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import mailsift.config.AccountSettings;
import mailsift.mail.Fingerprint;
import mailsift.mail.Message;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MailStore.FetchScope;
import mailsift.mime.MimeReader;
import mailsift.testing.CliRunner;
import mailsift.testing.CyrusServer;
import mailsift.testing.DovecotServer;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.GreenMailServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.ProxyConnection;
import mailsift.testing.UserClient;
import mailsift.token.FieldTokenizer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fetches messages that are longer than {@link Message#MAX_READ_BYTES} from each server. */
@IntegrationTest
class MessageDownloaderTest {
  private static final String TEXT_PART = createPart("text/plain", VISIBLE_TEXT);

  @Nested
  class GreenMail extends LargeMessageTests {
    @Override
    MailServer startServer() throws Exception {
      return new GreenMailServer();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INBOX", "Junk"})
    void reconnectsAfterInactivityTimeout(String selectedName) throws Exception {
      appendMessage(TEXT_PART);
      client.createFolders("Junk");
      Folder inbox = getInbox();
      mailStore.openFolder(selectedName, mailStore.listFolders().get(selectedName));
      proxy.injectIntoAllConnections(
          connection -> connection.sendBye("Disconnected for inactivity."));
      List<Long> fetchedUids = new ArrayList<>();

      mailStore.fetchMessages(
          inbox, getUids(), FetchScope.FULL, fetched -> fetchedUids.add(fetched.uid()));

      assertThat(fetchedUids).containsExactly(1L);
    }
  }

  @Nested
  class Dovecot extends LargeMessageTests {
    @Override
    MailServer startServer() {
      return new DovecotServer();
    }

    @Test
    void endsBatchEarlyWhenLongMessagesExceedByteLimit() throws Exception {
      for (int i = 0; i < 20; i++) {
        appendMessage(createPart("text/plain", (" ".repeat(98) + "\n").repeat(10_000)));
      }
      List<Long> batchSizes = new ArrayList<>();

      new BatchFetcher(mailStore, MimeReader::readHeader)
          .fetchInBatches(
              getInbox(),
              getUids(),
              FetchScope.FULL,
              (fetched, _) -> fetched.uid(),
              batch -> batchSizes.add(batch.count()));

      assertThat(batchSizes).containsExactly(17L, 3L);
    }
  }

  @Nested
  class Cyrus extends LargeMessageTests {
    @Override
    MailServer startServer() throws Exception {
      return new CyrusServer();
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class LargeMessageTests {
    private final List<byte[]> appendedMessages = new ArrayList<>();
    private MailServer server;
    FaultInjectingProxy proxy;
    UserClient client;
    ImapMailStore mailStore;

    abstract MailServer startServer() throws Exception;

    @BeforeAll
    void startSharedServer() throws Exception {
      server = startServer();
    }

    @AfterAll
    void stopSharedServer() {
      if (server != null) {
        server.close();
      }
    }

    @BeforeEach
    void createAccount(@TempDir Path directory) throws Exception {
      appendedMessages.clear();
      proxy = new FaultInjectingProxy(server);
      String userName = proxy.createUser();
      client = proxy.connectUser(userName);
      AccountSettings settings =
          proxy.configureRunner(new CliRunner(directory), userName).loadSettings();
      mailStore = new ImapMailStore(settings.getServer(), settings.getFolderNames(), false);
    }

    @AfterEach
    void closeConnections() {
      mailStore.close();
      client.close();
      proxy.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {70_000, 300_000})
    void fetchesLateTextWithSameTokensAndFingerprintAsFile(int offset) throws Exception {
      Map<String, String> entities = createEntitiesWithLateText(offset);
      for (String entity : entities.values()) {
        appendMessage(entity);
      }

      List<Message> messages = fetchAll().stream().map(MimeReader::read).toList();

      assertThat(messages).hasSameSizeAs(entities.values());
      for (int i = 0; i < messages.size(); i++) {
        String name = List.copyOf(entities.keySet()).get(i);
        Message expected = MimeReader.read(appendedMessages.get(i));
        assertThat(messages.get(i).getDisplayedText().strip()).as(name).isEqualTo(VISIBLE_TEXT);
        assertThat(Fingerprint.compute(messages.get(i)))
            .as(name)
            .isEqualTo(Fingerprint.compute(expected));
        assertThat(new FieldTokenizer().getTokenTexts(messages.get(i)))
            .as(name)
            .isEqualTo(new FieldTokenizer().getTokenTexts(expected));
      }
    }

    @Test
    void fetchesNoStructureOfShortMessage() throws Exception {
      appendMessage(TEXT_PART);

      assertThat(fetchAll()).hasSize(1);
      assertThat(proxy.findCommands("UID FETCH .*BODY")).hasSize(1);
    }

    @Test
    void fetchesNoMoreContentWhenTextPrecedesAttachments() throws Exception {
      appendMessage(createMultipart("mixed", TEXT_PART, createImage(200_000)));
      appendMessage(
          createMultipart(
              "mixed", TEXT_PART, createAttachment("text/csv", "1,2\n".repeat(50_000))));

      assertThat(fetchAll()).hasSize(2);
      assertThat(proxy.findCommands("UID FETCH .*PEEK")).hasSize(1);
    }

    @Test
    void skipsLargeImagesOfSimilarMessagesInOneCommand() throws Exception {
      appendMessage(createMultipart("mixed", createImage(3_000_000), TEXT_PART));
      appendMessage(createMultipart("mixed", createImage(200_000), TEXT_PART));

      assertThat(fetchAll())
          .hasSize(2)
          .allSatisfy(bytes -> {
            assertThat(bytes).hasSizeLessThan(Message.MAX_READ_BYTES + 2000);
            assertThat(MimeReader.read(bytes).getDisplayedText().strip()).isEqualTo(VISIBLE_TEXT);
          });
      assertThat(proxy.findCommands("UID FETCH .*BODY")).hasSize(3);
    }

    @Test
    void returnsPrefixWhenServerFailsOnStructure() throws Exception {
      appendMessage(createMultipart("mixed", createImage(200_000), TEXT_PART));
      proxy.injectBefore("UID FETCH .*BODYSTRUCTURE", ProxyConnection::disconnect);

      assertThat(fetchAll()).map(bytes -> bytes.length).containsExactly(Message.MAX_READ_BYTES);
    }

    /** The message has no Received header, so that its fingerprint depends on its body. */
    void appendMessage(String entity) throws Exception {
      byte[] bytes =
          ("From: a@b.example\nSubject: offer\nMIME-Version: 1.0\n" + entity + "\n")
              .replace("\n", "\r\n")
              .getBytes(UTF_8);
      client.appendMessage("INBOX", bytes, Instant.now());
      appendedMessages.add(bytes);
    }

    Folder getInbox() {
      return mailStore.openFolder("INBOX", mailStore.listFolders().get("INBOX")).folder();
    }

    List<Long> getUids() {
      return LongStream.rangeClosed(1, appendedMessages.size()).boxed().toList();
    }

    private List<byte[]> fetchAll() {
      Map<Long, byte[]> bytesByUid = new TreeMap<>();
      mailStore.fetchMessages(
          getInbox(),
          getUids(),
          FetchScope.FULL,
          fetched -> bytesByUid.put(fetched.uid(), fetched.bytes()));
      return List.copyOf(bytesByUid.values());
    }
  }
}
