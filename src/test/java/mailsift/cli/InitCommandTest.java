package mailsift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import mailsift.config.AccountSettings;
import mailsift.config.AccountsConfig;
import mailsift.config.ConfiguredAccount;
import mailsift.testing.Certificates;
import mailsift.testing.CliRunner;
import mailsift.testing.CliRunner.Result;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.IntegrationTest;
import mailsift.testing.InteractiveCommand;
import mailsift.testing.MailServer;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@IntegrationTest
class InitCommandTest {
  private static final String SPECIAL_CHARACTER_PASSWORD = " a\\b#c=é ";

  @TempDir static Path certificateDirectory;
  @AutoClose private static DovecotServer dovecot;
  private static String fingerprint;

  @TempDir Path homeDirectory;
  private Path configFile;
  private String user;

  @BeforeAll
  static void startServer() throws IOException {
    String encoded = Base64.getEncoder().encodeToString(SPECIAL_CHARACTER_PASSWORD.getBytes(UTF_8));
    Path passwordDatabase =
        Files.writeString(
            certificateDirectory.resolve("users"), "odd:{PLAIN.B64}" + encoded + "\n");
    dovecot =
        Certificates.startDovecotWithTls(
            certificateDirectory,
            "passdb {\ndriver = passwd-file\nargs = " + passwordDatabase + "\n}");
    fingerprint =
        ExternalCommands.run(
                "openssl",
                "x509",
                "-noout",
                "-fingerprint",
                "-sha256",
                "-in",
                certificateDirectory + "/server.pem")
            .replaceFirst(".*=", "")
            .strip();
  }

  @BeforeEach
  void createUser() {
    configFile = homeDirectory.resolve("my settings/mailsift.properties");
    user = dovecot.createUser() + "@home.example";
  }

  @Test
  void createsWorkingAccountFromPrompts() throws Exception {
    try (UserClient client = new UserClient(dovecot.getPort(), user)) {
      client.createFolders("Spam");
      for (int i = 0; i < 20; i++) {
        client.deliver(SyntheticMessage.createHam());
        client.addToFolder("Spam", SyntheticMessage.createSpam());
      }

      String output =
          startInit()
              .typeLines(user, getTlsAddress(), "y", MailServer.PASSWORD, "yes")
              .finishSuccessfully();

      assertThat(output)
          .contains(fingerprint, "Spam goes to Spam.", "20 ham (non-spam) and 20 spam", "To start")
          .doesNotContain(MailServer.PASSWORD, "moves nothing");
      assertThat(Files.readString(configFile))
          .contains("digest.interval = 7d")
          .doesNotContain(MailServer.PASSWORD);
      try (Stream<Path> createdFiles = Files.walk(configFile.getParent())) {
        assertThat(createdFiles.toList())
            .hasSizeGreaterThan(4)
            .allSatisfy(path ->
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .endsWith("------"));
      }
      assertThat(runSuccessfully("check").lines())
          .hasSize(9)
          .allMatch(line -> line.startsWith("ok"));
      runSuccessfully("run", "--once");
      SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
      runSuccessfully("run", "--once");
      assertThat(client.findFolders(spam)).containsExactly("Spam");
    }
  }

  @Test
  void createsAccountFromOptionsAndPreservesPassword() throws Exception {
    Path file =
        Files.writeString(
            homeDirectory.resolve("password"), "\uFEFF" + SPECIAL_CHARACTER_PASSWORD + "\r\n");

    String output =
        startInit(
                "--address=odd",
                "--host=" + getTlsAddress(),
                "--no-digest",
                "--password-file=" + file,
                "--trust=" + fingerprint.toLowerCase(Locale.ROOT))
            .finishSuccessfully();

    assertThat(output).contains("which the first run creates", "20 more ham and 10 more spam");
    runSuccessfully("check");
  }

  @Test
  void addsSecondAccountWithoutInheritingServerSettings() throws Exception {
    startInit()
        .typeLines(user, getTlsAddress(), "y", MailServer.PASSWORD, "y")
        .finishSuccessfully();
    Files.writeString(
        configFile, Files.readString(configFile).replace("\n", "\r\n") + "folder.sort = Bills");
    String originalContent = Files.readString(configFile);

    new InteractiveCommand(configFile, "init", "--security=none")
        .typeLines(
            "second@home.example", "127.0.0.1:" + dovecot.getPort(), MailServer.PASSWORD, "n")
        .finishSuccessfully();

    assertThat(Files.readString(configFile))
        .startsWith(originalContent)
        .contains("account.second.digest.interval =\n");
    List<AccountSettings> accounts =
        AccountsConfig.load(configFile, Map.of()).getConfiguredAccounts().stream()
            .map(ConfiguredAccount::getSettings)
            .toList();
    assertThat(accounts).map(AccountSettings::getName).containsExactly("default", "second");
    assertThat(accounts.get(1).getServer().certificate()).isEmpty();
    runSuccessfully("check", "--account", "SECOND");

    originalContent = Files.readString(configFile);
    Result duplicateResult =
        new InteractiveCommand(configFile, "init").typeLines(user, getTlsAddress()).finish();
    assertThat(duplicateResult.err()).contains("already contains this IMAP account");
    assertThat(configFile).hasContent(originalContent);
  }

  @Test
  void enablesFilingByOptionsAndEstimatesStarterFolders() throws Exception {
    try (UserClient client = new UserClient(dovecot.getPort(), user)) {
      client.createFolders("Doe, Jane");
      SyntheticMessage post =
          client.deliver(
              SyntheticMessage.createHam().withHeader("List-Post: <mailto:l@lists.example>"));
      client.deliver(SyntheticMessage.createHam());

      String output =
          startInit("--lists", "--unsure=Maybe", "--sort=Doe, Jane", "--sort=Work/*")
              .typeLines(user, getTlsAddress(), "y", MailServer.PASSWORD, "n")
              .finishSuccessfully();

      assertThat(output)
          .contains("50%  mailing list posts", "0%  newsletters", "Work/* does not exist");
      assertThat(Files.readAllLines(configFile))
          .filteredOn(line -> line.startsWith("folder."))
          .containsExactly(
              "folder.sort = \"Doe, Jane\", Work/*",
              "folder.lists = Lists",
              "folder.unsure = Maybe");
      assertThat(runSuccessfully("sweep")).contains("Lists: 1 message");
      runSuccessfully("sweep", "--apply");
      assertThat(client.findFolders(post)).containsExactly("Lists");
    }
  }

  @Test
  void enablesNoFilingFromSurplusInputOfScript() throws Exception {
    startInit()
        .typeLines(user, getTlsAddress(), "y", MailServer.PASSWORD, "y", "y", "y", "y")
        .finishSuccessfully();

    assertThat(Files.readString(configFile)).doesNotContain("folder.");
  }

  @Test
  void offersFilingAtTerminalAndRepeatsPromptForInvalidFolder() throws Exception {
    try (UserClient client = new UserClient(dovecot.getPort(), user)) {
      client.createFolders("Receipts", "Junk");
      client.addToFolder("Receipts", SyntheticMessage.createReceipt());
    }
    System.setProperty("mailsift.stdin.terminal", "true");
    String output;
    try {
      output =
          startInit("--set=imap.password=" + MailServer.PASSWORD, "--lists=", "--no-digest")
              .typeLines(user, getTlsAddress(), "y", "y", "", "Junk", "Reciepts", "Receipts", "y")
              .finishSuccessfully();
    } finally {
      System.clearProperty("mailsift.stdin.terminal");
    }

    assertThat(output)
        .contains("1  Receipts", "already has another role", "Similar names: Receipts");
    assertThat(Files.readAllLines(configFile))
        .filteredOn(line -> line.matches("folder\\..* = .+"))
        .containsExactly(
            "folder.sort = Receipts", "folder.newsletters = Newsletters", "folder.unsure = Unsure");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost, n, secret-word, 1, no password was sent",
    "127.0.0.1, y, secret-word, 1, does not match the host name",
    "localhost, y, wrong, 1, nothing was saved",
    "localhost, y, '', 2, --password-file",
  })
  void savesNothingOnFailure(
      String host, String trustAnswer, String password, int expectedStatus, String expectedMessage)
      throws Exception {
    Result result =
        startInit()
            .typeLines(user, host + ":" + dovecot.getTlsPort(), trustAnswer, password)
            .finish();

    assertThat(result.err()).contains(expectedMessage).hasLineCount(1);
    assertThat(result.exitStatus()).isEqualTo(expectedStatus);
    assertThat(configFile.getParent()).doesNotExist();
  }

  @Test
  void namesRejectedPasswordFileInsteadOfSetting() throws Exception {
    Path file = Files.writeString(homeDirectory.resolve("password"), "wrong");

    Result result =
        startInit("--password-file=" + file).typeLines(user, getTlsAddress(), "y").finish();

    assertThat(result.err())
        .contains("the password in " + file, "nothing was saved")
        .doesNotContain("imap.");
    assertThat(result.exitStatus()).isEqualTo(1);
  }

  @Test
  void skipsPasswordPromptWhenPasswordCommandIsSet() throws Exception {
    startInit("--set=imap.password-command=echo " + MailServer.PASSWORD)
        .typeLines(user, getTlsAddress(), "y", "n")
        .finishSuccessfully();

    runSuccessfully("check");
  }

  @Test
  void skipsPasswordPromptWhenPasswordIsSet() throws Exception {
    startInit("--set=imap.password=" + MailServer.PASSWORD)
        .typeLines(user, getTlsAddress(), "y", "n")
        .finishSuccessfully();

    runSuccessfully("check");
  }

  @Test
  void rejectsCertificateWithDifferentFingerprint() throws Exception {
    Result result =
        startInit("--trust=00" + fingerprint).typeLines(user, getTlsAddress(), "y").finish();

    assertThat(result.err()).contains("not trusted");
  }

  @Test
  void checkReportsFailedStepAndSkipsDependentSteps() {
    CliRunner cli =
        new CliRunner(homeDirectory).useServer(dovecot, user).set("folder.sort", "Attic");
    assertOnlyStepFails("folders", "folder Attic does not exist", cli);
    assertOnlyStepFails("login", "Check imap.user", cli.set("imap.password", "wrong"));
    assertOnlyStepFails("TLS", "set imap.certificate", cli.set("imap.security", "starttls"));
    assertOnlyStepFails(
        "connection", "Check imap.host", cli.set("imap.port", DovecotServer.findFreePort()));
    assertOnlyStepFails("settings", "Did you mean imap.host", cli.set("imap.hots", "x"));
  }

  private static void assertOnlyStepFails(String step, String expectedRemedy, CliRunner cli) {
    Result result = cli.run("check");
    assertThat(result.out().lines().filter(line -> line.startsWith("FAILED")))
        .singleElement()
        .asString()
        .contains("FAILED  " + step, expectedRemedy);
    assertThat(result.exitStatus()).isEqualTo(step.equals("settings") ? 2 : 1);
  }

  private InteractiveCommand startInit(String... options) throws IOException {
    return new InteractiveCommand(
        configFile,
        Stream.concat(Stream.of("init", "--set=data.dir=data"), Stream.of(options))
            .toArray(String[]::new));
  }

  private String runSuccessfully(String... arguments) throws IOException {
    return new InteractiveCommand(configFile, arguments).finishSuccessfully();
  }

  private static String getTlsAddress() {
    return "localhost:" + dovecot.getTlsPort();
  }
}
