package mailsift.tools.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import mailsift.tools.ArgumentConverters;
import mailsift.tools.Checkout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the selected benchmarks, each in its own temporary directory. */
@Command(
    name = "benchmark",
    description = "Measure the speed and memory use of bin/mailsift. Needs bogofilter and Dovecot.")
public final class BenchmarkCommand implements Callable<Integer> {
  enum BenchmarkName {
    CLASSIFY,
    TRAIN,
    SYNC,
    MANY_FOLDERS,
    LARGE_INBOX,
    DAEMON,
    ACCOUNTS,
    THOUSAND_ACCOUNTS,
    SLOW_LINK,
    DAEMON_MEMORY,
    MBOX_MEMORY;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  @Parameters(
      index = "0",
      paramLabel = "CORPORA",
      converter = ArgumentConverters.CorporaDirectory.class,
      description = "The directory of the corpora; see docs/figures.md.")
  Path corporaDirectory;

  @Parameters(
      index = "1..*",
      paramLabel = "BENCHMARK",
      description = "${COMPLETION-CANDIDATES}. Default: all, or none with --data-dir.")
  List<BenchmarkName> benchmarkNames = new ArrayList<>();

  @Option(
      names = "--data-dir",
      paramLabel = "DIRECTORY",
      converter = ArgumentConverters.ExistingDirectory.class,
      description = "Run the daemon benchmark on a copy of this data directory. Repeatable.")
  List<Path> dataDirectories = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      converter = ArgumentConverters.ExistingFile.class,
      description = "The built bin/mailsift of another version, which sync is compared with.")
  Path baselineLauncher;

  @Override
  public Integer call() throws Exception {
    Checkout.prepareLauncher();
    boolean runAll = benchmarkNames.isEmpty() && dataDirectories.isEmpty();
    for (BenchmarkName name : runAll ? List.of(BenchmarkName.values()) : benchmarkNames) {
      try (BenchmarkContext context = new BenchmarkContext(corporaDirectory)) {
        runBenchmark(name, context);
      }
    }
    for (Path dataDirectory : dataDirectories) {
      try (BenchmarkContext context = new BenchmarkContext(corporaDirectory)) {
        DaemonBenchmark.measureOnCopy(dataDirectory, context);
      }
    }
    return 0;
  }

  private void runBenchmark(BenchmarkName name, BenchmarkContext context) throws Exception {
    switch (name) {
      case CLASSIFY -> new FileThroughputBenchmark(context).measureClassify();
      case TRAIN -> new FileThroughputBenchmark(context).measureTrain();
      case SYNC -> SyncBenchmark.measureInitialSyncAndSorting(context, baselineLauncher);
      case MANY_FOLDERS -> new ManyFoldersBenchmark(context).measure();
      case LARGE_INBOX -> SyncBenchmark.measureLargeInbox(context);
      case DAEMON -> DaemonBenchmark.measureSingleAccount(context, context.createAccount(), 0);
      case ACCOUNTS -> ManyAccountsBenchmark.measureCorpusAccounts(context, 300);
      case THOUSAND_ACCOUNTS -> ManyAccountsBenchmark.measureCorpusAccounts(context, 1000);
      case SLOW_LINK -> ManyAccountsBenchmark.measureSlowLink(context, 45);
      case DAEMON_MEMORY ->
          DaemonBenchmark.measureSingleAccount(context, context.createAccount(), 100_000);
      case MBOX_MEMORY -> new FileThroughputBenchmark(context).measureMemoryScaling();
    }
  }
}
