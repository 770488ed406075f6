package mailsift.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import mailsift.account.Account;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.DatabaseTemplate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewAccountBuilderTest {
  private static final String MASTER_LOGIN =
      "imap.host = one.example\nimap.master-user = admin\nimap.password = secret\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "bob@example.com, bob",
    "Zoë.Lee+mail@example.com, zoe-lee-mail",
    "ann@work.example, ann-work",
    "ann@home.example, ann-home-2",
    "default@work.example, default-work",
    "李@example.com, mail",
    "a-local-part-that-is-longer-than-a-name@example.com, a-local-part-that-is-longer"
  })
  void namesFurtherAccountAfterItsUser(String user, String expectedName) throws IOException {
    NewAccountBuilder builder =
        createBuilder(
            """
            account.ann.imap.host = one.example
            account.ann.imap.user = ann
            account.ann-home.imap.host = two.example
            account.ann-home.imap.user = ann
            """,
            user);
    builder.set(SettingKey.IMAP_HOST, "three.example");

    assertThat(builder.buildSettings().getName()).isEqualTo(expectedName);
  }

  @ParameterizedTest
  @CsvSource({"Ann@home.example, ann", "ann@work.example, ann-work"})
  void reusesDatabaseOfRemovedAccountOnlyForSameUser(String user, String expectedName)
      throws IOException {
    Path dataDirectory = directory.resolve("data");
    DatabaseTemplate.copyTo(dataDirectory);
    Files.copy(dataDirectory.resolve("default.mv.db"), dataDirectory.resolve("ann.mv.db"));
    try (AccountDatabase database = new AccountDatabase(dataDirectory, "ann")) {
      database.bindToMailStore("ann@home.example one.example");
    }

    NewAccountBuilder builder = createBuilder(MASTER_LOGIN + "data.dir = data\n", user);

    assertThat(builder.buildSettings().getName()).isEqualTo(expectedName);
  }

  @Test
  void addsAccountBesideInvalidOneAndRejectsItsDuplicate() throws IOException {
    String properties = MASTER_LOGIN + "account.bob.imap.user = bob\naccount.bob.typo = 1\n";

    NewAccountBuilder builder = createBuilder(properties, "ann");

    assertThat(builder.getOtherAccounts()).map(AccountSettings::getName).containsExactly("bob");
    assertThat(builder.buildSettings().getName()).isEqualTo("ann");
    assertThatThrownBy(createBuilder(properties, "bob")::buildSettings)
        .hasMessageContaining("already contains this IMAP account, under the name bob");
  }

  @ParameterizedTest
  @CsvSource({"'', true", "imap.user = bob, false"})
  void inheritsFoldersWithMasterLoginUnlessTheyBelongToDefaultAccount(
      String userLine, boolean isInherited) throws IOException {
    NewAccountBuilder builder =
        createBuilder(MASTER_LOGIN + "folder.lists = Lists\n" + userLine, "ann");

    assertThat(builder.hasValue(SettingKey.FOLDER_LISTS)).isEqualTo(isInherited);
    assertThat(builder.buildSettings().getValues().findString(SettingKey.FOLDER_LISTS).isPresent())
        .isEqualTo(isInherited);
  }

  @Test
  void rejectsMetricsAddressForExistingFile() throws IOException {
    NewAccountBuilder builder = createBuilder(MASTER_LOGIN, "ann");

    assertThatThrownBy(() -> builder.set("metrics.listen", "localhost:9464"))
        .hasMessageContaining("not a setting that a new account can have");
  }

  @Test
  void validatesMetricsAddressAndSavesItWithoutAccountPrefix() {
    Path file = directory.resolve("mailsift.properties");
    Map<String, String> variables = Map.of("HOME", directory.toString());
    NewAccountBuilder builder =
        new NewAccountBuilder(file, "ann", variables, Account::hasDatabaseOfOtherUser);
    builder.set(SettingKey.IMAP_USER, "ann");

    builder.set("metrics.listen", "9464");
    assertThatThrownBy(builder::buildSettings).hasMessageContaining("HOST:PORT");
    builder.set("metrics.listen", "localhost:9464");
    builder.save();

    AccountsConfig config = AccountsConfig.load(file, variables);
    assertThat(config.getConfiguredAccount("ann").findSettingsError()).isEmpty();
    assertThat(config.findMetricsAddress().orElseThrow().getPort()).isEqualTo(9464);
  }

  private NewAccountBuilder createBuilder(String properties, String user) throws IOException {
    Path file = Files.writeString(directory.resolve("mailsift.properties"), properties);
    NewAccountBuilder builder =
        new NewAccountBuilder(
            file, null, Map.of("HOME", directory.toString()), Account::hasDatabaseOfOtherUser);
    builder.set(SettingKey.IMAP_USER, user);
    builder.inheritMasterLogin();
    return builder;
  }
}
