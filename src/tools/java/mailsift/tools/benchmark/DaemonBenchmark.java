package mailsift.tools.benchmark;

import static mailsift.testing.DaemonProcess.waitUntil;
import static mailsift.tools.benchmark.BenchmarkContext.computeQuantile;
import static mailsift.tools.benchmark.BenchmarkContext.printResult;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.UserClient;
import mailsift.tools.Checkout;
import mailsift.tools.ProcessMemory;

/** Measures the memory, idle CPU use and move latency of the daemon, and commands served by it. */
final class DaemonBenchmark {
  /** A rotation of the index log would delay the notices until the next IDLE command. */
  static final String MDBOX_SETTINGS =
      "mail_location = mdbox:~/mail\nmail_index_log_rotate_min_age = 1d";

  private static final int TRAINING_SIZE = 6000;
  private static final int BATCH_SIZE = 5000;
  private static final int MOVE_COUNT = 100;
  private static final int CORRECTION_COUNT = 5000;
  private static final Duration MEMORY_RELEASE_DELAY = Duration.ofSeconds(25);

  /** The default poll interval, so that each account is polled once. */
  private static final Duration IDLE_DURATION = Duration.ofMinutes(1);

  interface DeliveryAction {
    void deliverMessage(int index) throws Exception;
  }

  private DaemonBenchmark() {}

  /**
   * Starts from a copy of {@code dataDirectory}. To the daemon, all mail on the server is then new.
   */
  static void measureOnCopy(Path dataDirectory, BenchmarkContext context) throws Exception {
    CliRunner account = context.createAccount();
    ExternalCommands.run(
        "cp",
        "-rT",
        dataDirectory.toString(),
        account.loadSettings().getDataDirectory().toString());
    printResult("Without a daemon:");
    CommandLatencyBenchmark.measureCommands(context, account);
    Path backupFile = context.temporaryDirectory.resolve("backup.zip");
    printResult(
        "restore: %.1f s",
        context.measureCommand(context.createAccount(), "restore", backupFile).seconds());
    printResult("With a daemon:");
    measureSingleAccount(context, account, 0);
  }

  /**
   * If {@code additionalCount} is positive, measures only memory, while that many messages arrive.
   */
  static void measureSingleAccount(BenchmarkContext context, CliRunner account, int additionalCount)
      throws Exception {
    MessageGenerator generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
    TrafficMeter meter = new TrafficMeter();
    try (DovecotServer dovecot = new DovecotServer(MDBOX_SETTINGS);
        FaultInjectingProxy proxy = meter.startProxy(dovecot, Duration.ZERO);
        UserClient client = new UserClient(dovecot.getPort(), "user")) {
      client.createFolders("Junk", "Archive", "Queue");
      generator.appendByLabel(client, 0, TRAINING_SIZE);
      account.useServer(proxy, "user").set("learn.after", additionalCount > 0 ? "1s" : "3d");
      try (DaemonProcess daemon = new DaemonProcess(account, Checkout.LAUNCHER)) {
        daemon.awaitState("ok");
        printResult("Trained on %d messages: %d MB", TRAINING_SIZE, measureIdleMegabytes(daemon));
        for (int deliveredCount = 0;
            deliveredCount < additionalCount;
            deliveredCount += BATCH_SIZE) {
          for (int index = deliveredCount; index < deliveredCount + BATCH_SIZE; index++) {
            generator.append(client, "Queue", index);
          }
          client.moveNewest("Queue", BATCH_SIZE, "INBOX");
          waitForSync(account, client);
          client.addFlagToAll("INBOX", "\\Seen");
          if ((deliveredCount + BATCH_SIZE) % (additionalCount / 4) == 0) {
            waitForSync(account, client);
            printResult(
                "After %d additional messages: %d MB",
                deliveredCount + BATCH_SIZE, measureIdleMegabytes(daemon));
          }
        }
        if (additionalCount > 0) {
          return;
        }
        printResult("Idle: %.3f%% of a core", measureIdleCpuPercent(daemon));
        int[] spamIndexes = findHighConfidenceSpam(context, account, generator);
        ProcessUsage usageBeforeMoves = ProcessUsage.read(daemon.getPid());
        double[] latenciesMillis =
            measureMoveLatencies(
                meter, MOVE_COUNT, i -> generator.append(client, "INBOX", spamIndexes[i]));
        ProcessUsage usage = ProcessUsage.read(daemon.getPid()).subtract(usageBeforeMoves);
        printResult(
            "Written for each move: %d KB (%d KB of page cache)",
            usage.writtenBytes() / MOVE_COUNT / 1000, usage.dirtiedBytes() / MOVE_COUNT / 1000);
        printResult(
            "Move latency: median %.0f ms, 99th percentile %.0f ms",
            computeQuantile(latenciesMillis, 0.5), computeQuantile(latenciesMillis, 0.99));
        CommandLatencyBenchmark.measureCommands(context, account);
        for (String command : List.of("reload", "check", "sweep", "evaluate")) {
          printResult("%s: %.1f s", command, context.measureCommand(account, command).seconds());
        }
        measureBulkCorrection(account, client, generator);
      }
    }
  }

  private static void measureBulkCorrection(
      CliRunner account, UserClient client, MessageGenerator generator) throws Exception {
    for (int index = 0; index < CORRECTION_COUNT; index++) {
      generator.append(client, "Junk", index);
    }
    waitForSync(account, client);
    long expectedCorrections = account.getStatusCounts().corrections() + CORRECTION_COUNT;
    long startNanos = System.nanoTime();
    client.moveNewest("Junk", CORRECTION_COUNT, "INBOX");
    waitUntil()
        .pollInterval(Duration.ofMillis(250))
        .until(() -> account.getStatusCounts().corrections() >= expectedCorrections);
    printResult(
        "Training on a user move of %d messages: %.1f s",
        CORRECTION_COUNT, (System.nanoTime() - startNanos) / 1e9);
  }

  /**
   * Delivers {@code count} messages, each after the previous one was moved. Returns milliseconds.
   */
  static double[] measureMoveLatencies(TrafficMeter meter, int count, DeliveryAction delivery)
      throws Exception {
    meter.moveLatenciesMillis.clear();
    double[] latenciesMillis = new double[count];
    for (int i = 0; i < count; i++) {
      meter.recordDelivery();
      delivery.deliverMessage(i);
      latenciesMillis[i] =
          Objects.requireNonNull(
              meter.moveLatenciesMillis.poll(1, TimeUnit.MINUTES),
              "Message " + i + " was not moved within 1 minute.");
      // Dovecot reports the expunge late, and would report the next delivery with it.
      Thread.sleep(700);
    }
    return latenciesMillis;
  }

  /** Returns the indexes of the messages with a spam probability of at least 0.999. */
  private static int[] findHighConfidenceSpam(
      BenchmarkContext context, CliRunner account, MessageGenerator generator) throws Exception {
    Path mbox =
        generator.writeMbox(context.temporaryDirectory.resolve("mbox"), 1, index -> index < 1000);
    List<String> predictions =
        account.runSuccessfully("classify", mbox.toString()).out().lines().toList();
    return IntStream.range(0, predictions.size())
        .filter(i -> predictions.get(i).matches(".*\tspam\t(1|0.999).*"))
        .toArray();
  }

  /** Waits for two sync cycles, because the one in progress may have missed the last change. */
  private static void waitForSync(CliRunner account, UserClient client) throws Exception {
    for (boolean flagSet : new boolean[] {true, false}) {
      long previousCycleCount = account.getStatus().get("passes").getAsLong();
      client.setKeywordOnFirstMessage("INBOX", "$SyncTrigger", flagSet);
      waitUntil().until(() -> account.getStatus().get("passes").getAsLong() > previousCycleCount);
    }
  }

  static long measureIdleMegabytes(DaemonProcess daemon) throws InterruptedException {
    Thread.sleep(MEMORY_RELEASE_DELAY.toMillis());
    return ProcessMemory.readResidentMegabytes(daemon.getPid());
  }

  static double measureIdleCpuPercent(DaemonProcess daemon) throws Exception {
    ProcessUsage usageBefore = ProcessUsage.read(daemon.getPid());
    Thread.sleep(IDLE_DURATION);
    return 100
        * ProcessUsage.read(daemon.getPid()).subtract(usageBefore).cpuSeconds()
        / IDLE_DURATION.toSeconds();
  }
}
