package mailsift.tools;

import mailsift.tools.accuracy.AccuracyCommand;
import mailsift.tools.accuracy.EndToEndAccuracyCommand;
import mailsift.tools.benchmark.BenchmarkCommand;
import mailsift.tools.fuzz.FuzzCommand;
import mailsift.tools.growth.StorageGrowthCommand;
import mailsift.tools.install.InstallCheckCommand;
import mailsift.tools.soak.CrashSoakCommand;
import mailsift.tools.soak.KillSoakCommand;
import mailsift.tools.soak.ServerMatrixCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/dev}. */
@Command(
    name = "bin/dev",
    description = "Development tools. bin/dev SUBCOMMAND --help lists the arguments of each.",
    synopsisSubcommandLabel = "SUBCOMMAND",
    subcommands = {
      BenchmarkCommand.class,
      AccuracyCommand.class,
      EndToEndAccuracyCommand.class,
      ServerMatrixCommand.class,
      KillSoakCommand.class,
      CrashSoakCommand.class,
      StorageGrowthCommand.class,
      FuzzCommand.class,
      InstallCheckCommand.class,
      ReportScreenshotCommand.class,
      RunMainCommand.class
    })
public final class DevCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean helpRequested;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new DevCommand()).execute(arguments));
  }
}
