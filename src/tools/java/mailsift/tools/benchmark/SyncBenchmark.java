package mailsift.tools.benchmark;

import static mailsift.tools.benchmark.BenchmarkContext.computeQuantile;
import static mailsift.tools.benchmark.BenchmarkContext.printResult;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DovecotServer;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.tools.Checkout;
import mailsift.tools.benchmark.BenchmarkContext.Measurement;

/** Times sync cycles, with and without network latency, and on a small and a large INBOX. */
final class SyncBenchmark {
  private static final int INITIAL_MESSAGE_COUNT = 4000;
  private static final int NEW_MESSAGE_COUNT = 2000;
  private static final int RUN_COUNT = 7;

  private SyncBenchmark() {}

  /** Also compares with {@code baselineLauncher}, unless it is null. */
  static void measureInitialSyncAndSorting(BenchmarkContext context, Path baselineLauncher)
      throws Exception {
    double[] seconds = measureWithLauncher(context, Checkout.LAUNCHER, 0);
    if (baselineLauncher != null) {
      printResult("%s:", baselineLauncher);
      double[] baselineSeconds =
          measureWithLauncher(context, baselineLauncher.toAbsolutePath().toString(), 0);
      printResult(
          "Speedup: initial sync %.2f, sorting %.2f",
          baselineSeconds[0] / seconds[0], baselineSeconds[1] / seconds[1]);
    }
    measureWithLauncher(context, Checkout.LAUNCHER, 100);
  }

  /** Returns the seconds of the initial sync, and those of sorting. */
  private static double[] measureWithLauncher(
      BenchmarkContext context, String launcher, int delayMillis) throws Exception {
    MessageGenerator generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
    TrafficMeter meter = new TrafficMeter();
    try (DovecotServer dovecot = new DovecotServer();
        FaultInjectingProxy proxy = meter.startProxy(dovecot, Duration.ofMillis(delayMillis));
        UserClient client = new UserClient(dovecot.getPort(), "user")) {
      CliRunner account =
          context.createAccount().useServer(delayMillis == 0 ? dovecot : proxy, "user");
      client.createFolders("Junk");
      generator.appendByLabel(client, 0, INITIAL_MESSAGE_COUNT);
      Measurement initialSync = context.measureLauncher(launcher, account, "run", "--once");
      printMeasurement(
          "Initial sync of " + INITIAL_MESSAGE_COUNT + " messages", initialSync, meter);
      generator.appendToInbox(
          client, INITIAL_MESSAGE_COUNT, INITIAL_MESSAGE_COUNT + NEW_MESSAGE_COUNT);
      Measurement sorting = context.measureLauncher(launcher, account, "run", "--once");
      printMeasurement("Sorting " + NEW_MESSAGE_COUNT + " new messages", sorting, meter);
      assertThat(account.getStatusCounts().moved()).isGreaterThan(NEW_MESSAGE_COUNT / 10);
      return new double[] {initialSync.seconds(), sorting.seconds()};
    }
  }

  private static void printMeasurement(String description, Measurement result, TrafficMeter meter) {
    long roundTripCount = meter.roundTripCount.getAndSet(0);
    printResult(
        "%s%s: %.1f s in %d MB",
        description,
        roundTripCount == 0 ? "" : ", " + roundTripCount + " round trips of 100 ms",
        result.seconds(),
        result.peakMegabytes());
  }

  /**
   * The older messages are duplicates that are never fetched. Dovecot uses mdbox, because Maildir
   * would dominate the time.
   */
  static void measureLargeInbox(BenchmarkContext context) throws Exception {
    MessageGenerator generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
    for (int inboxSize : new int[] {500, 500_000}) {
      TrafficMeter meter = new TrafficMeter();
      try (DovecotServer dovecot = new DovecotServer(DaemonBenchmark.MDBOX_SETTINGS);
          FaultInjectingProxy proxy = meter.startProxy(dovecot, Duration.ZERO);
          UserClient client = new UserClient(dovecot.getPort(), "user")) {
        client.createFolders("Junk");
        int distinctCount = Math.min(inboxSize, 5000);
        client.fillWithCopies("INBOX", SyntheticMessage.createHam(), inboxSize - distinctCount);
        for (int index = 0, hamCount = 0; hamCount < distinctCount; index++) {
          hamCount += generator.isSpam(index) ? 0 : 1;
          if (!generator.isSpam(index) || index < 1000) {
            generator.appendByLabel(client, index, index + 1);
          }
        }
        CliRunner account =
            context.createAccount().useServer(proxy, "user").set("sender.block", "deals.example");
        Measurement initialSync = context.measureCommand(account, "run", "--once");
        printResult(
            "%d in INBOX: initial sync %.1f s in %d MB",
            inboxSize, initialSync.seconds(), initialSync.peakMegabytes());
        for (boolean unchanged : new boolean[] {true, false}) {
          meter.byteCount.set(0);
          double[] seconds = new double[RUN_COUNT];
          for (int i = 0; i < RUN_COUNT; i++) {
            if (!unchanged) {
              client.deliver(SyntheticMessage.createSpam());
            }
            seconds[i] = context.measureCommand(account, "run", "--once").seconds();
          }
          printResult(
              "  run --once, %s: %.2f s, %d bytes",
              unchanged ? "no changes" : "one new spam",
              computeQuantile(seconds, 0.5),
              meter.byteCount.get() / RUN_COUNT);
        }
        try (DaemonProcess daemon = new DaemonProcess(account, Checkout.LAUNCHER)) {
          daemon.awaitState("ok");
          printResult(
              "  daemon, move latency: %.0f ms",
              computeQuantile(
                  DaemonBenchmark.measureMoveLatencies(
                      meter, 15, i -> client.deliver(SyntheticMessage.createSpam())),
                  0.5));
        }
      }
    }
  }
}
