package mailsift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the external programs that tests depend on. */
public final class ExternalCommands {
  private static final boolean RUNNING_AS_ROOT = new UnixSystem().getUid() == 0;

  /** Servers never run as root. */
  static final String SERVER_USER = RUNNING_AS_ROOT ? "nobody" : System.getProperty("user.name");

  private ExternalCommands() {}

  /**
   * Aborts the test if {@code program} is missing, or fails it if {@code MAILSIFT_NO_SKIPS} is set,
   * as in CI.
   */
  public static void requireInstalled(Path program, String debianPackage) {
    if (!Files.isExecutable(program)) {
      String reason = program + " is missing; install the Debian package " + debianPackage;
      if (System.getenv("MAILSIFT_NO_SKIPS") != null) {
        fail(reason);
      }
      System.err.println("SKIPPED: " + reason);
      abort(reason);
    }
  }

  /** Returns the merged standard output and error of {@code command}, and asserts exit status 0. */
  public static String run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as("%s: %s", command[0], output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the command that starts a JVM on this class path. {@code arguments} are further JVM
   * options, the main class and its arguments.
   */
  public static String[] buildJavaCommand(String... arguments) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")),
            Stream.of(arguments))
        .toArray(String[]::new);
  }

  static void chownToServerUser(Path directory) {
    if (RUNNING_AS_ROOT) {
      run("chown", "-R", SERVER_USER + ":", directory.toString());
    }
  }

  /**
   * Starts {@code command} as {@code SERVER_USER}, with its output in the file "output" in {@code
   * directory}, and waits for its IMAP greeting on {@code port}.
   */
  static Process startServer(Path directory, int port, String... command) {
    Path outputFile = directory.resolve("output");
    try {
      Process process =
          new ProcessBuilder(wrapUnprivileged(command))
              .redirectErrorStream(true)
              .redirectOutput(outputFile.toFile())
              .start();
      DaemonProcess.waitUntil().until(() -> !process.isAlive() || sendsGreeting(port));
      assertThat(process.isAlive())
          .as("%s exited: %s", command[0], Files.readString(outputFile))
          .isTrue();
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean sendsGreeting(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.getInputStream().read() == '*';
    } catch (IOException notListening) {
      return false;
    }
  }

  static String[] wrapUnprivileged(String... command) {
    Stream<String> prefix =
        RUNNING_AS_ROOT
            ? Stream.of(
                "setpriv",
                "--reuid=" + SERVER_USER,
                "--regid=" + getServerGroup(),
                "--clear-groups")
            : Stream.of();
    return Stream.concat(prefix, Stream.of(command)).toArray(String[]::new);
  }

  static String getServerGroup() {
    return run("id", "-gn", SERVER_USER).strip();
  }
}
