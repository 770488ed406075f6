package mailsift.tools.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import mailsift.testing.CliRunner;
import mailsift.testing.ExternalCommands;
import mailsift.tools.Checkout;
import mailsift.tools.ProcessMemory;

/** The temporary directory of one benchmark, and the timing of its subprocesses. */
final class BenchmarkContext implements AutoCloseable {
  /** The wall-clock time and peak resident memory of a process. */
  record Measurement(double seconds, long peakMegabytes) {}

  final Path corporaDirectory;
  final Path temporaryDirectory;

  BenchmarkContext(Path corporaDirectory) throws IOException {
    this.corporaDirectory = corporaDirectory;
    temporaryDirectory = Files.createTempDirectory("mailsift-benchmark");
  }

  CliRunner createAccount() throws IOException {
    return new CliRunner(Files.createTempDirectory(temporaryDirectory, "account"));
  }

  /** Runs {@code bin/mailsift} with {@code arguments} and the settings of {@code account}. */
  Measurement measureCommand(CliRunner account, Object... arguments) throws Exception {
    return measureLauncher(Checkout.LAUNCHER, account, arguments);
  }

  Measurement measureLauncher(String launcher, CliRunner account, Object... arguments)
      throws Exception {
    List<Object> command = new ArrayList<>(List.of(launcher));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--config", account.getConfigFile()));
    // status exits with 1 if an account is failing, and 3 if it is stopped.
    return measureProcess(command, Path.of("/dev/null"), arguments[0].equals("status") ? 3 : 0);
  }

  double measureMedianSeconds(int runCount, CliRunner account, Object... arguments)
      throws Exception {
    double[] seconds = new double[runCount];
    for (int i = 0; i < runCount; i++) {
      seconds[i] = measureCommand(account, arguments).seconds();
    }
    return computeQuantile(seconds, 0.5);
  }

  Measurement measureProcess(List<Object> command, Path inputFile, int maxExitStatus)
      throws Exception {
    Path errorFile = temporaryDirectory.resolve("stderr");
    long startNanos = System.nanoTime();
    Process process =
        new ProcessBuilder(command.stream().map(String::valueOf).toList())
            .redirectInput(inputFile.toFile())
            .redirectOutput(getOutputFile().toFile())
            .redirectError(errorFile.toFile())
            .start();
    long peakMegabytes = 0;
    while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
      peakMegabytes = Math.max(peakMegabytes, ProcessMemory.readPeakMegabytes(process.pid()));
    }
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    assertThat(process.exitValue())
        .as(Files.readString(errorFile, StandardCharsets.ISO_8859_1))
        .isBetween(0, maxExitStatus);
    return new Measurement(seconds, peakMegabytes);
  }

  /** Returns the file with the standard output of the last measured process. */
  Path getOutputFile() {
    return temporaryDirectory.resolve("stdout");
  }

  @Override
  public void close() {
    ExternalCommands.run("rm", "-rf", temporaryDirectory.toString());
  }

  static double computeQuantile(double[] values, double fraction) {
    return Arrays.stream(values).sorted().toArray()[(int) (fraction * (values.length - 1) + 0.5)];
  }

  @FormatMethod
  static void printResult(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
