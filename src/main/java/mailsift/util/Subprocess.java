package mailsift.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs a command with a timeout. */
public final class Subprocess {
  /** Standard output beyond this limit is read and discarded. */
  static final int MAX_OUTPUT_BYTES = 1 << 20;

  private static final long POLL_MILLIS = 10;

  /** The time between SIGTERM and SIGKILL, in which a password prompt can reset the terminal. */
  private static final long GRACE_PERIOD_MILLIS = 1000;

  /** The command did not succeed. The message completes a sentence that starts with its name. */
  public static final class FailedException extends Exception {
    private static final long serialVersionUID = 1;

    private FailedException(String message) {
      super(message);
    }
  }

  private Subprocess() {}

  /**
   * Runs {@code command} and returns its standard output, unless that is redirected. Standard error
   * is inherited. A timeout or an interrupt terminates the process and its descendants.
   *
   * @param input the standard input, unless that is redirected
   * @throws FailedException if it cannot start, exceeds {@code timeout} or has a nonzero exit
   *     status
   */
  public static String run(ProcessBuilder command, String input, Duration timeout)
      throws FailedException, InterruptedException {
    Process process;
    try {
      process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new FailedException("could not be started: " + e.getMessage());
    }
    try {
      // On another thread, since the write blocks if the process does not read.
      Thread.ofPlatform().daemon().name("subprocess-input").start(() -> writeInput(process, input));
      String output = readOutputUntilExit(process, timeout);
      if (process.exitValue() != 0) {
        throw new FailedException("exited with status " + process.exitValue());
      }
      return output;
    } catch (IOException e) {
      throw new FailedException("has unreadable output: " + e.getMessage());
    } finally {
      if (process.isAlive()) {
        terminateTree(process.toHandle());
      }
    }
  }

  private static void writeInput(Process process, String input) {
    try (OutputStream stream = process.getOutputStream()) {
      stream.write(input.getBytes(UTF_8));
    } catch (IOException _) {
      // A command need not read its input.
    }
  }

  /**
   * Polls, since a blocking read ignores interrupts and would not reach end of file while a
   * background process that the command started, such as a key agent, keeps the pipe open.
   */
  private static String readOutputUntilExit(Process process, Duration timeout)
      throws IOException, InterruptedException, FailedException {
    long startNanos = System.nanoTime();
    InputStream stream = process.getInputStream();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    while (true) {
      boolean exited = process.waitFor(POLL_MILLIS, MILLISECONDS);
      byte[] chunk = stream.readNBytes(stream.available());
      output.write(chunk, 0, Math.min(chunk.length, MAX_OUTPUT_BYTES - output.size()));
      if (exited) {
        return output.toString(UTF_8);
      }
      if (System.nanoTime() - startNanos >= timeout.toNanos()) {
        throw new FailedException(
            "timed out after " + timeout.toSeconds() + " seconds and was terminated");
      }
    }
  }

  private static void terminateTree(ProcessHandle root) {
    List<ProcessHandle> processes = listTree(root);
    processes.forEach(ProcessHandle::destroy);
    CompletableFuture.allOf(
            processes.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, GRACE_PERIOD_MILLIS, MILLISECONDS)
        .join();
    processes.stream()
        .filter(ProcessHandle::isAlive)
        .flatMap(runningProcess -> listTree(runningProcess).stream())
        .forEach(ProcessHandle::destroyForcibly);
  }

  /** {@code root} is first, so that a shell is signalled before it can start its next command. */
  private static List<ProcessHandle> listTree(ProcessHandle root) {
    return Stream.concat(Stream.of(root), root.descendants()).toList();
  }
}
