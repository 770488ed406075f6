package mailsift.tools.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static mailsift.testing.DaemonProcess.waitUntil;
import static mailsift.tools.benchmark.BenchmarkContext.computeQuantile;
import static mailsift.tools.benchmark.BenchmarkContext.printResult;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import mailsift.tools.Checkout;
import mailsift.tools.ProcessMemory;

/**
 * Measures the memory of a daemon with many new accounts, and then its idle CPU use and latency.
 */
final class ManyAccountsBenchmark {
  private static final int MESSAGES_PER_ACCOUNT = 500;

  /** Only this many accounts are filled over IMAP. The others are copies of them. */
  private static final int TEMPLATE_COUNT = 4;

  private static final int LATENCY_SAMPLE_COUNT = 30;
  private static final int LARGE_MESSAGE_BYTES = 64 * 1024;
  private static final long LINK_BITS_PER_SECOND = 50_000_000;

  private interface AccountFiller {
    void appendMessage(UserClient client, int messageIndex) throws Exception;
  }

  private ManyAccountsBenchmark() {}

  static void measureCorpusAccounts(BenchmarkContext context, int accountCount) throws Exception {
    MessageGenerator generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
    TrafficMeter meter = new TrafficMeter();
    try (DovecotServer dovecot = startDovecot(accountCount);
        FaultInjectingProxy proxy = meter.startProxy(dovecot, Duration.ZERO)) {
      CliRunner accounts =
          createAccounts(
              context,
              dovecot,
              accountCount,
              (client, i) -> generator.appendByLabel(client, i, i + 1));
      accounts.useServer(proxy, "").set("sender.block", "deals.example");
      try (DaemonProcess daemon = new DaemonProcess(accounts, Checkout.LAUNCHER)) {
        measureInitialSync(daemon, accountCount);
        long megabytes = DaemonBenchmark.measureIdleMegabytes(daemon);
        printResult(
            "Idle: %d MB, %.1f%% of a core",
            megabytes, DaemonBenchmark.measureIdleCpuPercent(daemon));
        double[] latenciesMillis =
            DaemonBenchmark.measureMoveLatencies(
                meter,
                LATENCY_SAMPLE_COUNT,
                i -> {
                  String user = formatUser(i * accountCount / LATENCY_SAMPLE_COUNT);
                  try (UserClient client = new UserClient(dovecot.getPort(), user)) {
                    client.deliver(SyntheticMessage.createSpam());
                  }
                });
        printResult(
            "Move latency in %d accounts: median %.0f ms, maximum %.0f ms; status %.1f s; peak %d MB",
            LATENCY_SAMPLE_COUNT,
            computeQuantile(latenciesMillis, 0.5),
            computeQuantile(latenciesMillis, 1),
            context.measureCommand(accounts, "status").seconds(),
            ProcessMemory.readPeakMegabytes(daemon.getPid()));
      }
    }
  }

  /** Each message is plain text, so that all of its bytes are downloaded and tokenized. */
  static void measureSlowLink(BenchmarkContext context, int accountCount) throws Exception {
    MessageGenerator generator = new MessageGenerator(context.corporaDirectory, "spamassassin");
    SharedLink link = new SharedLink();
    try (DovecotServer dovecot = startDovecot(accountCount);
        FaultInjectingProxy proxy = new FaultInjectingProxy(dovecot, Duration.ZERO, () -> link)) {
      CliRunner accounts =
          createAccounts(
              context,
              dovecot,
              accountCount,
              (client, i) -> appendLargeMessage(generator, client, i));
      try (DaemonProcess daemon =
          new DaemonProcess(accounts.useServer(proxy, ""), Checkout.LAUNCHER)) {
        measureInitialSync(daemon, accountCount);
      }
    }
  }

  /** The body is the text of the corpus messages from {@code index} on that have its label. */
  private static void appendLargeMessage(MessageGenerator generator, UserClient client, int index)
      throws Exception {
    StringBuilder text =
        new StringBuilder(
            "From: a@example.org\r\nMessage-ID: <%1$s@example.org>\r\nSubject: Part %1$s\r\n\r\n"
                .formatted(index));
    for (int i = index; text.length() < LARGE_MESSAGE_BYTES; i++) {
      if (generator.isSpam(i) == generator.isSpam(index)) {
        String message = generator.generateText(i);
        text.append(message.substring(message.indexOf("\n\n") + 1).replace("\n", "\r\n"));
      }
    }
    client.appendMessage(
        generator.isSpam(index) ? "Junk" : "INBOX",
        text.substring(0, LARGE_MESSAGE_BYTES).getBytes(ISO_8859_1),
        Instant.now());
  }

  /** Each account has two connections, and each connection has a process. */
  private static DovecotServer startDovecot(int accountCount) {
    int processLimit = 2 * accountCount + 100;
    return new DovecotServer(
        "default_process_limit = " + processLimit,
        "default_client_limit = " + (4 * processLimit),
        "service imap {\n  process_limit = " + processLimit + "\n}",
        DaemonBenchmark.MDBOX_SETTINGS);
  }

  private static CliRunner createAccounts(
      BenchmarkContext context, DovecotServer dovecot, int accountCount, AccountFiller filler)
      throws Exception {
    CliRunner accounts = context.createAccount();
    for (int i = 0; i < accountCount; i++) {
      String user = formatUser(i);
      accounts.set("account." + user + ".imap.user", user);
      if (i < TEMPLATE_COUNT) {
        try (UserClient client = new UserClient(dovecot.getPort(), user)) {
          client.createFolders("Junk");
          for (int j = 0; j < MESSAGES_PER_ACCOUNT; j++) {
            filler.appendMessage(client, i * MESSAGES_PER_ACCOUNT + j);
          }
        }
      } else {
        ExternalCommands.run(
            "cp",
            "-a",
            dovecot.getHomeDirectory(formatUser(i % TEMPLATE_COUNT)).toString(),
            dovecot.getHomeDirectory(user).toString());
      }
    }
    return accounts;
  }

  private static void measureInitialSync(DaemonProcess daemon, int accountCount) throws Exception {
    long startNanos = System.nanoTime();
    waitUntil()
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofHours(2))
        .failFast("The daemon has exited.", () -> ProcessHandle.of(daemon.getPid()).isEmpty())
        .until(() -> daemon.readLog().split("Sorting the mail", -1).length > accountCount);
    printResult(
        "Initial sync of %d accounts: %.0f s, %.0f CPU seconds, peak %d MB",
        accountCount,
        (System.nanoTime() - startNanos) / 1e9,
        ProcessUsage.read(daemon.getPid()).cpuSeconds(),
        ProcessMemory.readPeakMegabytes(daemon.getPid()));
  }

  private static String formatUser(int index) {
    return "a" + index;
  }

  /** Delays the responses of all connections as one link of {@link #LINK_BITS_PER_SECOND} would. */
  private static final class SharedLink implements FaultInjectingProxy.Observer {
    private final AtomicLong busyUntilNanos = new AtomicLong(System.nanoTime());

    @Override
    public void onClientData(String data) {}

    @Override
    public void onServerData(String data) {
      long transferNanos = 8_000_000_000L * data.length() / LINK_BITS_PER_SECOND;
      long endNanos =
          busyUntilNanos.updateAndGet(nanos -> Math.max(nanos, System.nanoTime()) + transferNanos);
      while (System.nanoTime() < endNanos) {
        LockSupport.parkNanos(endNanos - System.nanoTime());
      }
    }
  }
}
