package mailsift.tools.soak;

import java.util.concurrent.Callable;
import mailsift.persistence.CrashSimulation;
import mailsift.tools.ArgumentConverters;
import mailsift.util.TemporaryDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@link CrashSimulation} for longer than its test does. */
@Command(
    name = "crash-soak",
    description = "Simulate a kill and a power failure at every write to the database file.")
public final class CrashSoakCommand implements Callable<Integer> {
  @Option(
      names = "--crashes",
      paramLabel = "N",
      converter = ArgumentConverters.PositiveInteger.class,
      description = "The minimum number of crashes. Default: ${DEFAULT-VALUE}.")
  int minCrashCount = 10_000;

  @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  long seed = 2;

  @Override
  public Integer call() throws Exception {
    try (TemporaryDirectory directory = TemporaryDirectory.create("mailsift-crash-soak")) {
      CrashSimulation.Result result =
          new CrashSimulation(directory.path(), seed).run(minCrashCount);
      System.out.printf(
          "No commit was lost in %d crashes; %d writes reused space.%n",
          result.crashCount(), result.overwriteCount());
    }
    return 0;
  }
}
