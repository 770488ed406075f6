package mailsift.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mailsift.cli.Main;
import org.awaitility.core.ConditionFactory;
import org.eclipse.angus.mail.iap.CommandFailedException;

/** Runs {@code mailsift run} in a subprocess, so that tests can send it signals. */
public final class DaemonProcess implements AutoCloseable {
  private final CliRunner cli;
  private final Path logFile;
  private final Process process;

  /** Starts the daemon from the class path of this JVM. */
  public DaemonProcess(CliRunner cli) throws IOException {
    this(cli, ExternalCommands.buildJavaCommand(Main.class.getName()));
  }

  public DaemonProcess(CliRunner cli, String... launcher) throws IOException {
    this.cli = cli;
    logFile = Files.createTempFile(cli.getConfigFile().getParent(), "daemon", ".log");
    List<String> command = new ArrayList<>(List.of(launcher));
    command.addAll(List.of("run", "--config", cli.getConfigFile().toString()));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(logFile.toFile())
            .start();
  }

  /**
   * Returns a poller with a timeout that suffices on a loaded machine. It ignores {@code
   * CommandFailedException}, since GreenMail rejects a FETCH that races with a move.
   */
  public static ConditionFactory waitUntil() {
    return await()
        .ignoreException(CommandFailedException.class)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(2));
  }

  public void awaitState(String state) {
    waitUntil().until(() -> !readLog().isEmpty() && cli.getState().equals(state));
  }

  public String readLog() throws IOException {
    return Files.readString(logFile);
  }

  public long getPid() {
    return process.pid();
  }

  /** Sends SIGTERM, and returns the exit status. */
  public int terminate() {
    process.destroy();
    return process.onExit().join().exitValue();
  }

  /** Waits for the daemon to exit by itself, and returns the exit status. */
  public int awaitExit() {
    waitUntil().until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
