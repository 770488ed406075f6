package mailsift.cli.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import mailsift.util.ShellQuoting;

/**
 * Builds the shell command that puts a new account into service in this installation.
 *
 * @param installDirectory the checkout, or the directory with a package's {@code bin} and {@code
 *     lib}
 */
record StartCommandBuilder(
    Path installDirectory, Path homeDirectory, boolean hasSystemd, boolean isDaemonRunning) {
  private static final Path SYSTEM_CONFIG_FILE = Path.of("/etc/mailsift/mailsift.properties");

  /**
   * Returns a one-line shell command that starts mailsift with {@code configFile}, or reloads it.
   */
  static String buildStartCommand(Path configFile, boolean isDaemonRunning) {
    Path root = Path.of(System.getProperty("mailsift.root", "/usr"));
    String home = Objects.requireNonNullElse(System.getenv("HOME"), "");
    return new StartCommandBuilder(
            root, Path.of(home), Files.isDirectory(Path.of("/run/systemd/system")), isDaemonRunning)
        .buildCommand(configFile.toAbsolutePath().normalize());
  }

  String buildCommand(Path configFile) {
    String subcommand = isDaemonRunning ? "reload" : "run";
    // "mailsift reload" reaches a daemon whether or not systemd started it.
    boolean startsService = hasSystemd && !isDaemonRunning;
    if (configFile.equals(SYSTEM_CONFIG_FILE) && isSystemWide()) {
      return startsService ? "sudo systemctl enable --now mailsift" : "sudo mailsift " + subcommand;
    } else if (startsService
        && configFile.equals(homeDirectory.resolve(".config/mailsift/mailsift.properties"))) {
      // Without lingering, systemd stops user services when the last session ends.
      return buildEnableUserUnitCommand() + " && loginctl enable-linger";
    }
    return formatLauncher() + " " + subcommand + " --config " + ShellQuoting.quote(configFile);
  }

  private String buildEnableUserUnitCommand() {
    String enablePrefix = "systemctl --user enable --now ";
    if (isSystemWide()) {
      return enablePrefix + "mailsift";
    }
    Path unitDirectory =
        installDirectory.resolve(
            Files.exists(installDirectory.resolve("pom.xml")) ? "systemd" : "lib/systemd");
    String linkCommand =
        installDirectory.equals(homeDirectory.resolve(".local"))
            ? ""
            : "mkdir -p ~/.local/bin && ln -sf " + formatLauncher() + " ~/.local/bin/ && ";
    return linkCommand
        + enablePrefix
        + ShellQuoting.quote(unitDirectory.resolve("user/mailsift.service"));
  }

  private boolean isSystemWide() {
    return installDirectory.equals(Path.of("/usr"))
        || installDirectory.equals(Path.of("/usr/local"));
  }

  private String formatLauncher() {
    return isSystemWide()
        ? "mailsift"
        : ShellQuoting.quote(installDirectory.resolve("bin/mailsift"));
  }
}
