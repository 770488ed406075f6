package mailsift.tools.benchmark;

import static mailsift.testing.DaemonProcess.waitUntil;
import static mailsift.tools.benchmark.BenchmarkContext.printResult;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.PrimitiveIterator;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DovecotServer;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.UserClient;
import mailsift.tools.Checkout;

/** Measures the initial sync of an account with many folders. */
final class ManyFoldersBenchmark {
  private static final int FOLDER_COUNT = 200;
  private static final int MESSAGES_PER_FOLDER = 200;

  /** Makes the initial sync last long enough for spam to arrive during it. */
  private static final Duration ROUND_TRIP_DELAY = Duration.ofMillis(50);

  private final BenchmarkContext context;
  private final MessageGenerator generator;

  ManyFoldersBenchmark(BenchmarkContext context) throws Exception {
    this.context = context;
    generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
  }

  void measure() throws Exception {
    try (DovecotServer dovecot = new DovecotServer("mail_location = mdbox:~/mail");
        UserClient client = new UserClient(dovecot.getPort(), "user")) {
      PrimitiveIterator.OfInt hamIndexes = iterateIndexes(index -> !generator.isSpam(index));
      PrimitiveIterator.OfInt spamIndexes = iterateIndexes(generator::isSpam);
      fillFolder(client, "INBOX", hamIndexes);
      client.createFolders("Junk");
      fillFolder(client, "Junk", spamIndexes);
      for (int i = 2; i < FOLDER_COUNT; i++) {
        client.createFolders("Topic" + i);
        fillFolder(client, "Topic" + i, hamIndexes);
      }
      measureCost("default settings", context.createAccount().useServer(dovecot, "user"));
      measureCost(
          "every folder sorted",
          context.createAccount().useServer(dovecot, "user").set("folder.sort", "Topic*"));
      measureSpamLatency(dovecot, client);
    }
  }

  private static PrimitiveIterator.OfInt iterateIndexes(IntPredicate filter) {
    return IntStream.iterate(0, index -> index + 1).filter(filter).iterator();
  }

  private void fillFolder(UserClient client, String folder, PrimitiveIterator.OfInt indexes)
      throws Exception {
    for (int i = 0; i < MESSAGES_PER_FOLDER; i++) {
      generator.append(client, folder, indexes.nextInt());
    }
    client.addFlagToAll(folder, "\\Seen");
  }

  private static void measureCost(String description, CliRunner account) throws Exception {
    try (DaemonProcess daemon = new DaemonProcess(account, Checkout.LAUNCHER)) {
      waitUntil().atMost(Duration.ofMinutes(10)).until(() -> hasFinishedInitialSync(daemon));
      ProcessUsage usage = ProcessUsage.read(daemon.getPid());
      printResult(
          "Initial sync of %d messages in %d folders, %s: %.1f CPU seconds; %.0f MB written (%.0f MB of page cache) for a database of %.0f MB",
          FOLDER_COUNT * MESSAGES_PER_FOLDER,
          FOLDER_COUNT,
          description,
          usage.cpuSeconds(),
          usage.writtenBytes() / 1e6,
          usage.dirtiedBytes() / 1e6,
          Files.size(account.getDatabaseFile()) / 1e6);
    }
  }

  /** Delivers another copy of a message in Junk, once half of the other folders are trained. */
  private void measureSpamLatency(DovecotServer dovecot, UserClient client) throws Exception {
    TrafficMeter meter = new TrafficMeter();
    try (FaultInjectingProxy proxy = meter.startProxy(dovecot, ROUND_TRIP_DELAY)) {
      CliRunner account = context.createAccount().useServer(proxy, "user");
      try (DaemonProcess daemon = new DaemonProcess(account, Checkout.LAUNCHER)) {
        waitUntil()
            .atMost(Duration.ofMinutes(10))
            .pollInterval(Duration.ofMillis(500))
            .until(() -> meter.byteCount.get() > 0 && account.getStatusCounts().ham() > 2500);
        long startNanos = System.nanoTime();
        generator.append(client, "INBOX", iterateIndexes(generator::isSpam).nextInt());
        assertThat(meter.moveLatenciesMillis.poll(5, TimeUnit.MINUTES)).isNotNull();
        printResult(
            "New spam is moved %.1f s after its delivery, %s the initial sync ends",
            (System.nanoTime() - startNanos) / 1e9,
            hasFinishedInitialSync(daemon) ? "after" : "before");
      }
    }
  }

  private static boolean hasFinishedInitialSync(DaemonProcess daemon) throws Exception {
    return daemon.readLog().contains("Sorting the mail");
  }
}
