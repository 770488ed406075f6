package mailsift.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mailsift.cli.Main;

/** Runs mailsift in a subprocess with the launcher's heap limit and garbage collector. */
public final class HeapLimitedProcess {
  private HeapLimitedProcess() {}

  /**
   * Returns the {@code java} command that replaces the launcher, with {@code javaOptions} added.
   */
  public static List<String> buildCommand(String... javaOptions) throws IOException {
    List<String> command = new ArrayList<>(List.of(ExternalCommands.buildJavaCommand()));
    String launcher = Files.readString(Path.of("packaging/launcher"));
    command.addAll(
        List.of(launcher.replaceFirst("(?s).*?jvm_options='(.*?)'.*", "$1").split("\\s+", -1)));
    assertThat(launcher).contains("\nheap_options=-Xmx256m\n");
    command.add("-Xmx256m");
    command.addAll(List.of(javaOptions));
    command.add(Main.class.getName());
    return command;
  }

  public static CliRunner.Result run(List<String> launcher, CliRunner cli, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of(arguments));
    command.addAll(List.of("--config", cli.getConfigFile().toString()));
    Path outFile = Files.createTempFile(cli.getConfigFile().getParent(), "out", "");
    Path errFile = Files.createTempFile(cli.getConfigFile().getParent(), "err", "");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(outFile.toFile())
            .redirectError(errFile.toFile())
            .start();
    try {
      DaemonProcess.waitUntil().until(() -> !process.isAlive());
    } finally {
      process.destroyForcibly();
    }
    return new CliRunner.Result(
        process.exitValue(), Files.readString(outFile), Files.readString(errFile));
  }
}
