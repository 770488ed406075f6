package mailsift.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mailsift.util.MailsiftException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsConfigTest {
  private static final String COMMON_PROPERTIES =
      "imap.host = mail.example\nimap.password = common\n";

  @TempDir Path configDirectory;

  @Test
  void inheritsUnprefixedKeys() throws IOException {
    Files.writeString(configDirectory.resolve("secret"), "own\n");
    AccountsConfig accounts =
        loadAccounts(
            COMMON_PROPERTIES
                + """
                folder.sort = Bills
                Account.Work.IMAP.user = boss
                account.work.imap.password-file = secret
                account.work.folder.sort =
                account.home.imap.user = me
                """);

    assertThat(getAllSettings(accounts))
        .map(AccountSettings::getName)
        .containsExactly("work", "home");
    assertThat(getAllSettings(accounts))
        .map(account -> ((PasswordCredentials) account.getServer().credentials()).readPassword())
        .containsExactly("own", "common");
    assertThat(getAllSettings(accounts))
        .map(account -> account.getFolderNames().sort().size())
        .containsExactly(0, 1);
    assertThatThrownBy(accounts::getDefaultAccount).hasMessageContaining("--account: work, home");
    assertThatThrownBy(() -> accounts.getAccount("play"))
        .hasMessageContaining("one of: work, home");
  }

  @ParameterizedTest
  @CsvSource({"account.a.imap.user = other, default a", "account.a.learn.after = 1d, a"})
  void addsDefaultAccountUnlessNamedAccountHasSameMailStore(String line, String expectedNames)
      throws IOException {
    assertThat(getAllSettings(loadAccounts(COMMON_PROPERTIES + "imap.user = me\n" + line)))
        .map(AccountSettings::getName)
        .containsExactly(expectedNames.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "account.a.imap.usr = x | Did you mean account.a.imap.user?",
        "account.a.b.imap.user = x | no dot in NAME",
        "acount.a.imap.user = x | account.NAME.KEY",
        "account.a/b.imap.user = x | an account's name has",
        "account.a.data.dir = x | share one data.dir",
        "'account.a.imap.user = x\naccount.A.imap.user = y' | set for the second time",
        "'account.a.imap.user = x\naccount.b.imap.user = X' | a and b refer to the same IMAP account",
        "account.a.poll.interval = often | account a: poll.interval",
        "'account.a.imap.user = x\naccount.a.oauth.client-id = c' | oauth.token-url is missing",
        "'account.a.imap.user = x\naccount.a.oauth.client-id = c\noauth.token-url = http://id.example' | an https URL",
      })
  void reportsInvalidAccountSetting(String lines, String expectedMessage) {
    assertThatThrownBy(
            () -> getAllSettings(loadAccounts(COMMON_PROPERTIES + lines)).getFirst().getServer())
        .hasMessageContaining(expectedMessage);
  }

  @ParameterizedTest
  @CsvSource({
    "Me@GoogleMail.com, GMAIL",
    "me@hotmail.co.uk, MICROSOFT",
    "me@firm.onmicrosoft.com, MICROSOFT",
    "me@me.com, ICLOUD",
    "me@yahoo.de, YAHOO",
    "me@fastmail.fm, FASTMAIL",
    "me@gmx.at, GMX",
    "me@pm.me, PROTON",
    "me@gmail.com.example,",
    "me@outlook.example.org,",
    "me@notgmail.com,",
  })
  void findsProviderByAddress(String address, MailProvider expectedProvider) {
    assertThat(MailProvider.findByAddress(address))
        .isEqualTo(Optional.ofNullable(expectedProvider));
  }

  @Test
  void doesNotInheritPasswordForDifferentHost() throws IOException {
    AccountsConfig accounts =
        loadAccounts(COMMON_PROPERTIES + "imap.user = me\naccount.a.imap.host = other.example");

    assertThatThrownBy(accounts.getAccount("a")::getServer)
        .hasMessageContaining("there is no password");
  }

  @Test
  void rejectsMisspeltNameThatWouldReplaceDefaultAccount() throws IOException {
    Files.createFile(configDirectory.resolve("default.mv.db"));

    AccountsConfig accounts =
        loadAccounts(
            COMMON_PROPERTIES + "imap.user = me\ndata.dir = .\naccount.wrok.learn.after = 1d");

    assertThatThrownBy(() -> accounts.getAccount("wrok"))
        .hasMessageContaining("wrok has no imap.user");
    assertThat(accounts.getDefaultAccount().getName()).isEqualTo("default");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "poll.interval = often",
        "imap.usr = x",
        "imap.user = twice",
        "imap.password = back\\slash",
        "metrics.listen = localhost:9464"
      })
  void confinesInvalidSettingToItsAccount(String setting) throws IOException {
    AccountsConfig accounts =
        loadAccounts(
            COMMON_PROPERTIES
                + "account.a.imap.user = a\naccount.a.%s\naccount.b.imap.user = b"
                    .formatted(setting));

    assertThatThrownBy(() -> accounts.getAccount("a"))
        .matches(MailsiftException.Kind.CONFIGURATION::matches);
    assertThat(accounts.getAccount("b").getServer().user()).isEqualTo("b");
  }

  @Test
  void selectsAccountByNameAndThenByUniqueUser() throws IOException {
    AccountsConfig accounts =
        loadAccounts(
            """
            imap.host = mail.example
            account.a.imap.user = b
            account.b.imap.user = Bob@example.org
            account.c.imap.user = info
            account.d.imap.user = info
            account.d.imap.host = other.example
            """);

    assertThat(accounts.getAccount("b").getName()).isEqualTo("b");
    assertThat(accounts.getAccount("bob@example.org").getName()).isEqualTo("b");
    assertThatThrownBy(() -> accounts.getAccount("info")).hasMessageContaining("by name: c, d.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"9464", ":9464", "localhost", "localhost:0", "localhost:65536", "::1:80"})
  void rejectsMetricsAddressWithoutHostAndPort(String address) {
    assertThatThrownBy(() -> loadAccounts("metrics.listen = " + address))
        .hasMessageContaining("must be HOST:PORT");
  }

  @Test
  void providesDefaultEndpointsForGoogleAndMicrosoft() throws IOException {
    List<OAuthCredentials> clients =
        getAllSettings(
                loadAccounts(
                    """
                    imap.user = me
                    oauth.client-id = c
                    account.g.imap.host = imap.gmail.com
                    account.m.imap.host = outlook.office365.com
                    account.m.oauth.tenant = firm.example
                    """))
            .stream()
            .map(account -> (OAuthCredentials) account.getServer().credentials())
            .toList();

    assertThat(clients.get(0).getTokenUrl()).hasHost("oauth2.googleapis.com");
    assertThatThrownBy(clients.get(0)::getDeviceUrl).hasMessageContaining("Omit --device");
    assertThat(clients.get(1).getDeviceUrl()).hasPath("/firm.example/oauth2/v2.0/devicecode");
    assertThat(clients.get(1).getRemedy()).contains("mailsift login --account m");
  }

  static Stream<UnaryOperator<String>> listFormattingVariants() {
    return Stream.of(
        text -> "\uFEFF" + text,
        text -> text.replace("\n", "\r\n"),
        text -> text.replace("\n", "\r"),
        text -> text.replace("\n", " \t\n"),
        text -> text.replace("\n", "\n\n  "),
        text -> text.replace(" = ", "="),
        text -> text.replace(" = ", "\t:\t"),
        text -> text.replace(" = ", "\u00A0=\u00A0"),
        String::strip,
        text ->
            Pattern.compile("(?m)^[\\w.-]+ =( tls| tuned)?")
                .matcher(text)
                .replaceAll(key -> key.group().toUpperCase(Locale.ROOT)));
  }

  @ParameterizedTest
  @MethodSource("listFormattingVariants")
  void parsesExampleIdenticallyInEachFormatting(UnaryOperator<String> reformat) throws IOException {
    String uncommentedExample =
        Files.readString(Path.of("config/mailsift.properties"))
            .replaceAll("(?m)^#(?!imap.password|oauth)(?=\\w)", "");

    assertThat(parseToComparableValues(reformat.apply(uncommentedExample)))
        .hasSize(2)
        .isEqualTo(parseToComparableValues(uncommentedExample));
  }

  private List<List<Object>> parseToComparableValues(String text) throws IOException {
    return getAllSettings(loadAccounts(text)).stream()
        .map(account ->
            List.<Object>of(
                account.getName(),
                account.getServer().formatAddress(),
                account.getServer().user(),
                account.getServer().security(),
                account.getServer().certificate(),
                account.getFolderNames(),
                account.getModelConfig(),
                account.getDataDirectory(),
                account.getPollInterval(),
                account.getLearnAfter()))
        .toList();
  }

  private AccountsConfig loadAccounts(String text) throws IOException {
    return AccountsConfig.load(
        Files.writeString(configDirectory.resolve("settings"), text), Map.of());
  }

  private static List<AccountSettings> getAllSettings(AccountsConfig config) {
    return config.getConfiguredAccounts().stream().map(ConfiguredAccount::getSettings).toList();
  }
}
