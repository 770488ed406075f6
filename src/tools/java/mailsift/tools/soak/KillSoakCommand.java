package mailsift.tools.soak;

import static java.util.concurrent.TimeUnit.SECONDS;
import static mailsift.testing.DaemonProcess.waitUntil;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.UserClient;
import mailsift.tools.ArgumentConverters;
import mailsift.tools.Checkout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sends SIGKILL to the daemon within 5 ms of an IMAP command or a database write. */
@Command(
    name = "kill-soak",
    description =
        "Kill the daemon repeatedly under mail traffic on a private Dovecot, then verify the mail and the database.")
public final class KillSoakCommand implements Callable<Integer> {
  private static final int MAX_BURSTS = 30;

  /**
   * The event that triggers a kill. Kills at random times would mostly hit a starting or idle JVM.
   */
  private enum KillTrigger {
    ANY_COMMAND,
    MOVE_COMMAND,
    DATABASE_WRITE
  }

  @Option(names = "--without-move", description = "Disable the MOVE extension of the server.")
  boolean withoutMove;

  @Option(
      names = "--kills",
      paramLabel = "N",
      converter = ArgumentConverters.PositiveInteger.class,
      description = "The number of kills. Default: ${DEFAULT-VALUE}.")
  int killCount = 200;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The random seed. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  /** Data from the daemon that no trigger has consumed yet. Cleared for each daemon process. */
  private final BlockingQueue<String> sentCommands = new LinkedBlockingQueue<>();

  private final Map<KillTrigger, Integer> killCountsByTrigger = new EnumMap<>(KillTrigger.class);
  private Path temporaryDirectory;
  private CliRunner cli;
  private TrafficGenerator traffic;
  private Random random;
  private int recoveryKillCount;
  private int pendingMoveKillCount;

  @Override
  public Integer call() throws Exception {
    Checkout.prepareLauncher();
    long startNanos = System.nanoTime();
    temporaryDirectory = Files.createTempDirectory("mailsift-soak");
    System.err.println(
        "Logs and data are in " + temporaryDirectory + ", which is kept on failure.");
    random = new Random(seed);
    int exitStatus;
    try (DovecotServer dovecot =
            new DovecotServer(withoutMove ? "imap_capability = IMAP4rev1 IDLE UIDPLUS" : "");
        UserClient client = new UserClient(dovecot.getPort(), "user");
        FaultInjectingProxy proxy =
            new FaultInjectingProxy(dovecot, Duration.ZERO, () -> sentCommands::add)) {
      cli =
          new CliRunner(temporaryDirectory)
              .useServer(proxy, "user")
              .set("poll.interval", "200ms")
              .set("sender.block", TrafficGenerator.SPAM_DOMAIN)
              .set("sender.allow", TrafficGenerator.HAM_DOMAIN);
      traffic = new TrafficGenerator(client, random);
      runKillLoop(proxy);
      exitStatus = new FinalStateVerifier(traffic, client.listAllMessages(), cli).verifyState();
    }
    System.out.printf(
        "elapsed: %d s%n", Duration.ofNanos(System.nanoTime() - startNanos).toSeconds());
    if (exitStatus == 0) {
      ExternalCommands.run("rm", "-rf", temporaryDirectory.toString());
    }
    return exitStatus;
  }

  private void runKillLoop(FaultInjectingProxy proxy) throws Exception {
    cli.runCycle();
    traffic.markSynced();
    for (int iteration = 1; iteration <= killCount; iteration++) {
      traffic.generateBurst();
      startAndKillDaemon(KillTrigger.values()[iteration % KillTrigger.values().length]);
      waitUntil().until(() -> !proxy.hasOpenConnections());
      pendingMoveKillCount += hasPendingMove() ? 1 : 0;
      if (random.nextInt(4) == 0) {
        traffic.flagUnmovedSpam();
      }
      if (iteration % 10 == 0) {
        System.err.printf("%d of %d kills%n", iteration, killCount);
      }
    }
    cli.runCycle();
    System.out.printf(
        "kills: %s; %d targeted the recovery sync; %d left a pending move%n",
        killCountsByTrigger, recoveryKillCount, pendingMoveKillCount);
  }

  private void startAndKillDaemon(KillTrigger trigger) throws Exception {
    // Each daemon runs for seconds, so the optimizing compiler would only slow its startup.
    String javaOptions =
        System.getenv().getOrDefault("MAILSIFT_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    try (DaemonProcess daemon =
        new DaemonProcess(cli, "env", "MAILSIFT_JAVA_OPTIONS=" + javaOptions, Checkout.LAUNCHER)) {
      sentCommands.clear();
      if (random.nextBoolean()) {
        recoveryKillCount++;
        waitUntil().until(() -> !sentCommands.isEmpty());
      } else {
        waitUntil().until(() -> daemon.readLog().contains("Sorting the mail"));
        traffic.markSynced();
        sentCommands.clear();
      }
      FutureTask<Void> killTask = createKillTask(daemon, trigger);
      Thread thread = new Thread(killTask);
      thread.setDaemon(true);
      thread.start();
      generateTrafficUntil(killTask);
      killCountsByTrigger.merge(trigger, 1, Integer::sum);
    }
  }

  private FutureTask<Void> createKillTask(DaemonProcess daemon, KillTrigger trigger) {
    int eventCount = 1 + random.nextInt(trigger == KillTrigger.ANY_COMMAND ? 30 : 3);
    long delayNanos = random.nextBoolean() ? 0 : random.nextInt(5_000_000);
    File databaseFile = cli.getDatabaseFile().toFile();
    return new FutureTask<>(() -> {
      for (int i = 0; i < eventCount; i++) {
        switch (trigger) {
          case ANY_COMMAND -> waitForCommand(".*");
          case MOVE_COMMAND -> waitForCommand("\\w+ UID (MOVE|COPY|STORE|EXPUNGE) .*");
          case DATABASE_WRITE -> waitForModification(databaseFile);
        }
      }
      LockSupport.parkNanos(delayNanos);
      daemon.close();
      return null;
    });
  }

  private void waitForCommand(String pattern) throws InterruptedException {
    while (!sentCommands.take().strip().matches(pattern)) {}
  }

  /** The first block of a commit changes the time, and its last block comes after an fsync. */
  private static void waitForModification(File file) {
    for (long initialTime = file.lastModified(); file.lastModified() == initialTime; ) {
      LockSupport.parkNanos(50_000);
    }
  }

  private void generateTrafficUntil(FutureTask<Void> killTask) throws Exception {
    for (int burstCount = 0; burstCount < MAX_BURSTS; burstCount++) {
      traffic.generateBurst();
      try {
        killTask.get(2, SECONDS);
        return;
      } catch (TimeoutException notTriggered) {
        // The trigger has not fired yet, so the daemon needs more traffic.
      }
    }
    throw new AssertionError(
        "No kill was triggered in "
            + MAX_BURSTS
            + " traffic bursts. The daemon's log is in "
            + temporaryDirectory);
  }

  /**
   * Inspects a copy of the database, so that crash recovery of the original is left to the daemon.
   */
  private boolean hasPendingMove() throws Exception {
    Path copyDirectory = Files.createDirectories(temporaryDirectory.resolve("copy"));
    ExternalCommands.run(
        "sh",
        "-c",
        "rm -f \"$1\"/*; cp \"$0\"/default.mv.db* \"$1\"",
        "" + cli.getDatabaseFile().getParent(),
        "" + copyDirectory);
    try (AccountDatabase database = new AccountDatabase(copyDirectory, "default")) {
      return !database.getSyncState().getPendingMoves().findAll().isEmpty();
    }
  }
}
