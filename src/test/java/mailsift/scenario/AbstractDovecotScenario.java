package mailsift.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import mailsift.config.AccountSettings;
import mailsift.imap.ImapMailStore;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore;
import mailsift.mime.MimeReader;
import mailsift.state.ShortFingerprint;
import mailsift.testing.DovecotServer;
import mailsift.testing.IntegrationTest;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** A scenario on Dovecot, with methods that run the reporting commands and parse their output. */
@IntegrationTest
public abstract class AbstractDovecotScenario extends AbstractProxyScenario {
  @AutoClose private static DovecotServer dovecot;

  @BeforeAll
  static void startServer() {
    dovecot = new DovecotServer();
  }

  @Override
  public MailServer getServer() {
    return dovecot;
  }

  /**
   * Runs the initial sync as if the newest 5,000 messages of INBOX started at {@code minUid}, so
   * that lower UIDs are not synchronized.
   */
  public void syncWithInboxMinUid(long minUid) throws Exception {
    AccountSettings settings = cli.loadSettings();
    Files.createDirectories(settings.getDataDirectory());
    try (ImapMailStore mailStore =
        new ImapMailStore(settings.getServer(), settings.getFolderNames(), false)) {
      Method stubbedMethod =
          DynamicProxies.resolveMethod(
              MailStore.class, target -> target.findMinUidOfNewest(null, 0));
      MailStore stubbedStore =
          DynamicProxies.createProxy(
              MailStore.class,
              (_, method, arguments) ->
                  method.equals(stubbedMethod)
                          && ((Folder) arguments[0]).getRole() == FolderRole.INBOX
                      ? minUid
                      : method.invoke(mailStore, arguments));
      try (OpenAccount account = OpenAccount.open(settings, stubbedStore, Duration.ZERO)) {
        account.sorter().runCycle();
      }
    }
  }

  public List<String> listHistoryEvents(String... options) {
    return listJsonField("history", options, "history", "event");
  }

  public List<String> listSweptIds(String... options) {
    return listJsonField("sweep", options, "moves", "id");
  }

  private List<String> listJsonField(
      String command, String[] options, String arrayName, String fieldName) {
    return cli
        .runJson(Stream.concat(Stream.of(command), Stream.of(options)).toArray(String[]::new))
        .getAsJsonArray(arrayName)
        .asList()
        .stream()
        .map(element -> element.getAsJsonObject().get(fieldName).getAsString())
        .toList();
  }

  public String runExplain(SyntheticMessage message) {
    return cli.runSuccessfully("explain", getShortFingerprint(message)).out();
  }

  public List<UserClient.StoredMessage> findDigests() throws Exception {
    return client.listMessages("INBOX").stream()
        .filter(stored -> stored.text().contains("X-Mailsift-Digest"))
        .toList();
  }

  public static String decodeText(UserClient.StoredMessage stored) throws Exception {
    MimeMessage mimeMessage =
        new MimeMessage(null, new ByteArrayInputStream(stored.text().getBytes(UTF_8)));
    return (String) mimeMessage.getContent();
  }

  public static String getShortFingerprint(SyntheticMessage message) {
    return new ShortFingerprint(message.computeFingerprint()).toString();
  }

  public static String getSubject(SyntheticMessage message) {
    return MimeReader.read(message.getBytes()).getHeader("subject");
  }

  public static JsonObject getFirstElement(JsonObject object, String arrayName) {
    return object.getAsJsonArray(arrayName).get(0).getAsJsonObject();
  }

  public static double sumValues(JsonObject object, String arrayName) {
    return object.getAsJsonArray(arrayName).asList().stream()
        .map(JsonElement::getAsJsonObject)
        .mapToDouble(element -> element.get("value").getAsDouble())
        .sum();
  }
}
