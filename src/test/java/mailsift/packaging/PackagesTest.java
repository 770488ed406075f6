package mailsift.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import mailsift.cli.Main;
import mailsift.testing.ExternalCommands;
import mailsift.testing.GreenMailServer;
import mailsift.testing.IntegrationTest;
import mailsift.util.MailsiftException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/**
 * Tests the output of {@code mvn package}, unpacked in a temporary directory. {@code bin/dev
 * install-check} installs them.
 */
@IntegrationTest
class PackagesTest {
  private static Path installDirectory;

  @TempDir Path temporaryDirectory;

  @BeforeAll
  static void unpackTarball(@TempDir Path directory) throws Exception {
    installDirectory = Files.createDirectory(directory.resolve("with a space"));
    ExternalCommands.run(
        "tar",
        "-xf",
        System.getProperty("tarball"),
        "--strip-components=1",
        "-C" + installDirectory);
  }

  @Test
  void tarballSortsMailThroughSymlink() throws Exception {
    assertLauncherSorts(
        Files.createSymbolicLink(
            installDirectory.resolveSibling("link"), installDirectory.resolve("bin/mailsift")));
  }

  @Test
  void debSortsMail() throws Exception {
    ExternalCommands.requireInstalled(Path.of("/usr/bin/dpkg-deb"), "dpkg");
    ExternalCommands.run(
        "dpkg-deb", "--extract", System.getProperty("deb"), temporaryDirectory + "/deb");

    assertLauncherSorts(temporaryDirectory.resolve("deb/usr/bin/mailsift"));
  }

  @ParameterizedTest
  @CsvSource({
    "247.3-7, Depends: systemd (>= 251)",
    "250.4-1, Depends: systemd (>= 251)",
    "251.1-1, Inst mailsift"
  })
  void aptNeverRemovesSystemd(String systemdVersion, String expectedOutput) throws Exception {
    ExternalCommands.requireInstalled(Path.of("/usr/bin/apt-get"), "apt");
    Files.writeString(
        temporaryDirectory.resolve("status"),
        """
        Package: systemd
        Status: install ok installed
        Architecture: all
        Version: %s
        """
            .formatted(systemdVersion));
    String standalonePackage =
        """
        Package: systemd-standalone-%1$s
        Architecture: all
        Version: 247.3-7
        Provides: systemd-%1$s
        Conflicts: systemd (<< 249.3-3)
        Filename: unused.deb
        Size: 1

        """;
    Files.writeString(
        temporaryDirectory.resolve("Packages"),
        standalonePackage.formatted("sysusers") + standalonePackage.formatted("tmpfiles"));
    String simulationScript =
        """
        apt-get --simulate -o Dir="$0" -o Dir::State::status="$0/status" -o Dir::Cache=/dev/null \\
          --with-source "$0/Packages" install "$1" || true
        """;

    assertThat(
            ExternalCommands.run(
                "env",
                "LC_ALL=C",
                "sh",
                "-c",
                simulationScript,
                temporaryDirectory.toString(),
                System.getProperty("deb")))
        .contains(expectedOutput)
        .doesNotContain("Remv");
  }

  @Test
  void launcherReportsUnsupportedJavaVersion() throws Exception {
    Files.createDirectory(temporaryDirectory.resolve("bin"));
    Files.copy(
        Path.of("/bin/true"),
        temporaryDirectory.resolve("bin/java"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(temporaryDirectory.resolve("release"), "JAVA_VERSION=\"21.0.4\"\n");

    assertThat(
            ExternalCommands.run(
                "sh",
                "-c",
                "! JAVA_HOME=$0 \"$1\" status",
                temporaryDirectory.toString(),
                installDirectory + "/bin/mailsift"))
        .contains("Java 25 or later is needed", "openjdk-25-jre-headless", "temurin-25-jre");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classify", "train", "evaluate", "run --once"})
  void launcherAcceptsHeapLimitBelowItsInitialSize(String command) throws Exception {
    assertThat(
            ExternalCommands.run(
                "sh",
                "-c",
                "MAILSIFT_JAVA_OPTIONS=-Xmx65m \"$0\" $1 --help",
                installDirectory + "/bin/mailsift",
                command))
        .contains("Usage:");
  }

  @Test
  void launcherIgnoresStaleAotCacheThatItCannotRebuild() throws Exception {
    String launcher = installDirectory + "/bin/mailsift";
    String jar = installDirectory + "/share/mailsift/mailsift.jar";
    String printFlagsVariable = "MAILSIFT_JAVA_OPTIONS=-XX:+PrintCommandLineFlags";
    assertThat(ExternalCommands.run("env", printFlagsVariable, launcher, "--version"))
        .contains("AOTCache");
    assertThat(
            ExternalCommands.run(
                "env", "MAILSIFT_JAVA_OPTIONS=-Xlog:class+load", launcher, "--version"))
        .contains(MailsiftException.class.getName() + " source: shared objects file");
    FileTime buildTime = Files.getLastModifiedTime(Path.of(jar));

    Files.setLastModifiedTime(Path.of(jar), FileTime.from(buildTime.toInstant().plusSeconds(9)));
    // The lock prevents the launcher from rebuilding the cache.
    String output =
        ExternalCommands.run(
            "flock", "--close", jar, "env", printFlagsVariable, launcher, "--version");
    Files.setLastModifiedTime(Path.of(jar), buildTime);

    assertThat(output).contains("mailsift ").doesNotContain("AOTCache");
  }

  @Test
  void shipsPicocliUnmodified() throws Exception {
    Path publishedJar =
        Path.of(CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());

    assertThat(installDirectory.resolve("share/mailsift/lib").resolve(publishedJar.getFileName()))
        .hasSameBinaryContentAs(publishedJar);
  }

  @Test
  void manPageListsAllCommandsAndSettings() {
    String page =
        ExternalCommands.run("gzip", "-dc", installDirectory + "/share/man/man1/mailsift.1.gz");

    assertThat(Main.createCommandLine("").getSubcommands().keySet())
        .allMatch(command -> page.contains(".SS mailsift " + command + "\n"));
    assertThat(page).contains("\\-\\-dry\\-run", "imap.host").doesNotContainPattern("@\\w+@");
  }

  @Test
  void bashCompletesOption() {
    String completionScript =
        """
        source "$0"
        COMP_LINE='mailsift run --dr' COMP_CWORD=2
        COMP_WORDS=($COMP_LINE)
        compopt() { :; } # The builtin works only during interactive completion.
        _complete_mailsift
        echo "${COMPREPLY[@]}"
        """;

    assertThat(
            ExternalCommands.run(
                "bash",
                "-c",
                completionScript,
                installDirectory + "/share/bash-completion/completions/mailsift"))
        .isEqualTo("--dry-run\n");
  }

  private void assertLauncherSorts(Path launcher) throws Exception {
    try (GreenMailServer server = new GreenMailServer();
        SampleAccount account = new SampleAccount(server)) {
      account.assertLauncherSorts(launcher, temporaryDirectory);
    }
  }
}
