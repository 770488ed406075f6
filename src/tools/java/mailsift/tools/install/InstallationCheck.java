package mailsift.tools.install;

import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mailsift.packaging.SampleAccount;
import mailsift.testing.ExternalCommands;
import mailsift.testing.GreenMailServer;
import mailsift.testing.MailServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests each installation method of docs/install.md. Run by {@code bin/dev install-check}. */
class InstallationCheck {
  private static final String DEB = System.getProperty("deb");
  private static final String TARBALL = System.getProperty("tarball");

  private interface Shell {
    String runScript(String script);
  }

  @TempDir Path temporaryDirectory;
  @AutoClose GreenMailServer server;
  @AutoClose SampleAccount account;
  @AutoClose SystemdSandbox sandbox;

  @BeforeEach
  void startSandbox(@TempDir Path mountPoint) throws Exception {
    server = new GreenMailServer();
    account = new SampleAccount(server);
    sandbox = new SystemdSandbox(mountPoint);
  }

  @Test
  void debInstallsUpgradesAndPurges() throws Exception {
    sandbox.runAsRoot("dpkg --install " + DEB);
    assertNoRestartWithoutSettings();
    initializeAndAssertSorting(sandbox::runAsRoot, "mailsift", account);
    try (SampleAccount secondAccount = new SampleAccount(server)) {
      initializeAndAssertSorting(sandbox::runAsRoot, "mailsift", secondAccount);
    }
    assertSettingsPermissions();
    assertOnlyReadableSecretsAreReported();
    assertRootCommandsPreserveDataOwnership();
    assertReloadLoadsChangedPassword();

    String previousPid = getUnitProperty("MainPID");
    sandbox.runAsRoot("dpkg --install " + DEB);
    assertThat(getUnitProperty("MainPID")).isNotIn(previousPid, "0");
    account.assertDaemonSorts();

    sandbox.runAsRoot("dpkg --remove mailsift");
    assertThat(getUnitProperty("MainPID")).isEqualTo("0");
    sandbox.runAsRoot("ls /var/lib/mailsift/default.mv.db /etc/mailsift/secrets/default");
    sandbox.runAsRoot("dpkg --purge mailsift");
    assertThat(sandbox.runAsRoot("find /etc /var/lib /usr/bin /usr/share -name 'mailsift*'"))
        .isEmpty();
  }

  @Test
  void debAddsTwentyAccountsWithoutRestart() throws Exception {
    sandbox.runAsRoot("dpkg --install " + DEB);
    initializeAndAssertSorting(sandbox::runAsRoot, "mailsift", account);
    String initialPid = getUnitProperty("MainPID");
    for (int accountCount = 1; accountCount < 20; accountCount++) {
      try (SampleAccount furtherAccount = new SampleAccount(server)) {
        initializeAndAssertSorting(sandbox::runAsRoot, "mailsift", furtherAccount);
      }
    }
    assertThat(getUnitProperty("MainPID")).isEqualTo(initialPid);

    String restoreOutput =
        sandbox.runAsRoot(
            """
            mailsift report report.html
            mailsift backup saved.zip
            systemctl stop mailsift
            mailsift restore saved.zip
            systemctl start mailsift
            """);
    assertThat(restoreOutput.lines()).filteredOn(line -> line.startsWith("Restored")).hasSize(20);
    waitForOkState(sandbox::runAsRoot, "mailsift");
    assertThat(sandbox.runAsRoot("mailsift accounts remove default --delete-data"))
        .contains("Stopped default", "Deleted /etc/mailsift/secrets/default");
    sandbox.runAsRoot("mailsift status");
  }

  @Test
  void tarballRunsAsSystemService() throws Exception {
    sandbox.runAsRoot(
        "tar -xf " + TARBALL + " -C /usr/local --strip-components=1 --no-overwrite-dir");

    initializeAndAssertSorting(sandbox::runAsRoot, "mailsift", account);
  }

  @Test
  void debRunsAsUserService() throws Exception {
    sandbox.runAsRoot("dpkg --install " + DEB);

    initializeAndAssertSorting(startUserSession(), "mailsift", account);
  }

  @Test
  void tarballRunsAsUserService() throws Exception {
    Shell user = startUserSession();
    sandbox.runAsRoot("tar -xf " + TARBALL + " -C ~alice");

    initializeAndAssertSorting(user, "mailsift-*/bin/mailsift", account);
  }

  @Test
  void freshCloneBuildsAndSorts() throws Exception {
    Path launcher = temporaryDirectory.resolve("clone/bin/mailsift");
    ExternalCommands.run("git", "clone", "--quiet", ".", temporaryDirectory + "/clone");

    assertThat(ExternalCommands.run(launcher.toString(), "--version"))
        .matches("Building mailsift...\nmailsift \\S+\n");
    account.assertLauncherSorts(launcher, temporaryDirectory);
  }

  /** Also verifies that the unit starts with an empty secrets directory, as with OAuth 2. */
  private void assertNoRestartWithoutSettings() {
    sandbox.runAsRoot("systemctl start mailsift");
    waitUntil().until(() -> !getUnitProperty("ActiveState").equals("active"));
    assertThat(getUnitProperty("ExecMainStatus")).isEqualTo("2");
    assertThat(getUnitProperty("ActiveState")).isEqualTo("failed");
    waitForJournalEntry("Run \"mailsift init\"");
  }

  private void assertSettingsPermissions() {
    assertThat(
            sandbox.runAsRoot(
                "find /etc/mailsift ! -user root -o -perm /022 -o -type f -perm /004"))
        .isEmpty();
    sandbox.runAsUser("mailsift", "test ! -r /etc/mailsift/secrets/default");
    assertThat(sandbox.runAsRoot("ps -o user= -p " + getUnitProperty("MainPID")))
        .isEqualTo("mailsift");
  }

  private void assertOnlyReadableSecretsAreReported() {
    sandbox.runAsRoot(
        """
        echo 'oauth.client-secret = unused' >>/etc/mailsift/mailsift.properties
        mailsift check
        systemctl restart mailsift
        """);
    waitForOkState(sandbox::runAsRoot, "mailsift");
    assertThat(sandbox.runAsRoot("journalctl -t mailsift")).doesNotContain("holds a secret");

    assertThat(
            sandbox.runAsRoot(
                """
                chmod o+r /etc/mailsift/mailsift.properties /etc/mailsift/secrets/default
                ! mailsift check
                """))
        .contains(
            "sudo chmod 640 /etc/mailsift/mailsift.properties",
            "sudo chmod 600 /etc/mailsift/secrets/default");
    sandbox.runAsRoot("systemd-tmpfiles --create mailsift.conf");
  }

  private void assertRootCommandsPreserveDataOwnership() throws Exception {
    sandbox.runAsRoot(
        """
        chmod 700 /root
        printf 'Subject: one\\n\\nonly root may read this' >one.eml
        mailsift check
        mailsift train --as spam one.eml
        mailsift backup saved.zip
        systemctl stop mailsift
        rm /var/lib/mailsift/*.mv.db*
        mailsift restore saved.zip --config /etc/mailsift/mailsift.properties
        mailsift run --once
        systemctl start mailsift
        """);
    assertThat(sandbox.runAsRoot("find /var/lib/mailsift ! -user mailsift")).isEmpty();
    waitForOkState(sandbox::runAsRoot, "mailsift");
    account.assertDaemonSorts();
  }

  private void assertReloadLoadsChangedPassword() {
    String scriptTemplate = "echo %s >/etc/mailsift/secrets/default; systemctl %s mailsift";
    sandbox.runAsRoot(scriptTemplate.formatted("outdated", "restart"));
    waitForJournalEntry("then reload the service");
    sandbox.runAsRoot(scriptTemplate.formatted(MailServer.PASSWORD, "reload"));
    waitForOkState(sandbox::runAsRoot, "mailsift");
  }

  /** Runs init, and then the command that it prints. */
  private void initializeAndAssertSorting(Shell shell, String launcher, SampleAccount sampleAccount)
      throws Exception {
    String output =
        shell.runScript(
            "echo %s | %s init %s"
                .formatted(MailServer.PASSWORD, launcher, sampleAccount.getInitOptions()));
    String startCommand = output.substring(output.lastIndexOf('\n'));
    assertThat(startCommand).containsAnyOf("systemctl", "sudo mailsift reload");
    // The sandbox has no login manager.
    shell.runScript(startCommand.replace("sudo ", "").replace(" && loginctl enable-linger", ""));
    waitForOkState(shell, launcher);
    sampleAccount.assertDaemonSorts();
  }

  private static void waitForOkState(Shell shell, String launcher) {
    waitUntil()
        .untilAsserted(() ->
            assertThat(shell.runScript(launcher + " status --json"))
                .contains("\"ok\"")
                .doesNotContain("\"stopped\"", "\"starting\""));
  }

  private void waitForJournalEntry(String expectedText) {
    waitUntil()
        .untilAsserted(
            () -> assertThat(sandbox.runAsRoot("journalctl -t mailsift")).contains(expectedText));
  }

  private Shell startUserSession() {
    sandbox.runAsRoot(
        """
        useradd --create-home --user-group alice
        systemd-run --uid=alice -p Type=notify -p Delegate=yes -p RuntimeDirectory=alice \\
          -E XDG_RUNTIME_DIR=/run/alice /usr/lib/systemd/systemd --user
        """);
    return script -> sandbox.runAsUser("alice", script);
  }

  private String getUnitProperty(String name) {
    return sandbox.runAsRoot("systemctl show mailsift --value --property " + name);
  }
}
