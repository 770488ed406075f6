package mailsift.tools.accuracy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static mailsift.testing.DaemonProcess.waitUntil;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.DatabaseAssertions;
import mailsift.testing.DovecotServer;
import mailsift.testing.ExternalCommands;
import mailsift.testing.UserClient;
import mailsift.testing.UserClient.StoredMessage;
import mailsift.tools.ArgumentConverters;
import mailsift.tools.Checklist;
import mailsift.tools.Checkout;
import mailsift.tools.ProcessMemory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * Delivers a corpus to Dovecot while bin/mailsift runs, and corrects its errors as a user would.
 */
@Command(
    name = "end-to-end",
    description =
        "Run the daemon on a corpus in a private Dovecot, and check its error rates and the integrity of the mail.")
public final class EndToEndAccuracyCommand implements Callable<Integer> {
  private static final int TRAINING_SIZE = 4000;
  private static final int BATCH_SIZE = 50;
  private static final Pattern DELIVERY_INDEX_PATTERN =
      Pattern.compile("^Received: by end-to-end.example id (\\d+)");

  /** A corpus message as it is appended to the server. */
  private record Delivery(boolean spam, String text, Instant received, Set<String> flags) {}

  @Parameters(
      paramLabel = "INDEX",
      converter = ArgumentConverters.ExistingFile.class,
      description =
          "A file with one 'ham PATH' or 'spam PATH' per line. The first "
              + TRAINING_SIZE
              + " are the initial training set.")
  Path indexFile;

  private final Checklist checklist = new Checklist();
  private List<Delivery> deliveries;
  private UserClient client;
  private CliRunner cli;
  private int truePositiveCount;
  private int falsePositiveCount;
  private int correctionCount;
  private int triggerCount;

  @Override
  public Integer call() throws Exception {
    Checkout.prepareLauncher();
    deliveries = readDeliveries(indexFile);
    Path temporaryDirectory = Files.createTempDirectory("mailsift-end-to-end");
    try (DovecotServer dovecot = new DovecotServer();
        UserClient userClient = new UserClient(dovecot.getPort(), "user")) {
      client = userClient;
      cli = new CliRunner(temporaryDirectory).useServer(dovecot, "user");
      sortCorpus();
      checkResults();
      checkRestart();
    } finally {
      ExternalCommands.run("rm", "-rf", temporaryDirectory.toString());
    }
    return checklist.getExitStatus();
  }

  private static List<Delivery> readDeliveries(Path indexFile) throws IOException {
    List<Delivery> deliveries = new ArrayList<>();
    Instant firstDeliveryTime =
        Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofHours(6));
    for (String line : Files.readAllLines(indexFile)) {
      String[] fields = line.split(" ", 2);
      String text = Files.readString(indexFile.resolveSibling(fields[1]), ISO_8859_1);
      // IMAP allows neither NUL nor a bare LF in a message.
      String delivered =
          ("Received: by end-to-end.example id " + deliveries.size() + "\n" + text)
              .replace("\0", "")
              .replaceAll("\r*\n", "\r\n");
      Set<String> flags = deliveries.size() % 7 == 0 ? Set.of("$Label1") : Set.of();
      deliveries.add(
          new Delivery(
              fields[0].equals("spam"),
              delivered,
              firstDeliveryTime.plusSeconds(deliveries.size()),
              flags));
    }
    return deliveries;
  }

  private void sortCorpus() throws Exception {
    client.createFolders("Junk");
    for (Delivery delivery : deliveries.subList(0, TRAINING_SIZE)) {
      appendMessage(delivery.spam() ? "Junk" : "INBOX", delivery);
    }
    long startNanos = System.nanoTime();
    try (DaemonProcess daemon = new DaemonProcess(cli, Checkout.LAUNCHER)) {
      daemon.awaitState("ok");
      printMeasurement(
          "Time until the initial sync of %d messages is complete: %.1f s",
          TRAINING_SIZE, getSecondsSince(startNanos));
      for (int fromIndex = TRAINING_SIZE; fromIndex < deliveries.size(); fromIndex += BATCH_SIZE) {
        deliverAndCorrect(
            deliveries.subList(fromIndex, Math.min(fromIndex + BATCH_SIZE, deliveries.size())));
      }
      waitForSync();
      printMeasurement(
          "Time until all messages are sorted and corrected: %.1f s", getSecondsSince(startNanos));
      printMeasurement(
          "Resident memory: %d MB at the end, peak %d MB",
          ProcessMemory.readResidentMegabytes(daemon.getPid()),
          ProcessMemory.readPeakMegabytes(daemon.getPid()));
      checklist.check(daemon.terminate() == 0, "Exit status 0 on SIGTERM");
    }
    printMeasurement("Database: %d MB", Files.size(cli.getDatabaseFile()) >> 20);
  }

  private void deliverAndCorrect(List<Delivery> batch) throws Exception {
    long firstInboxUid = client.getNextUid("INBOX");
    long firstJunkUid = client.getNextUid("Junk");
    for (Delivery delivery : batch) {
      appendMessage("INBOX", delivery);
    }
    waitForSync();
    List<StoredMessage> movedToJunk = client.listMessages("Junk", firstJunkUid);
    List<StoredMessage> falsePositives =
        movedToJunk.stream().filter(stored -> !findDelivery(stored).spam()).toList();
    List<StoredMessage> falseNegatives =
        client.listMessages("INBOX", firstInboxUid).stream()
            .filter(stored -> findDelivery(stored).spam())
            .toList();
    client.moveMessages(falsePositives, "INBOX");
    client.moveMessages(falseNegatives, "Junk");
    truePositiveCount += movedToJunk.size() - falsePositives.size();
    falsePositiveCount += falsePositives.size();
    correctionCount += falsePositives.size() + falseNegatives.size();
  }

  /** Waits for two sync cycles, because the one in progress may have missed the last change. */
  private void waitForSync() throws Exception {
    for (int i = 0; i < 2; i++) {
      long previousCycleCount = cli.getStatus().get("passes").getAsLong();
      triggerSync();
      waitUntil().until(() -> cli.getStatus().get("passes").getAsLong() > previousCycleCount);
    }
  }

  /** Any change in INBOX triggers a sync before the poll interval has elapsed. */
  private void triggerSync() throws Exception {
    client.setKeywordOnFirstMessage("INBOX", "$SyncTrigger", triggerCount++ % 2 == 0);
  }

  private void checkResults() throws Exception {
    List<Delivery> delivered = deliveries.subList(TRAINING_SIZE, deliveries.size());
    long spamCount = delivered.stream().filter(Delivery::spam).count();
    long hamCount = delivered.size() - spamCount;
    checklist.check(
        truePositiveCount >= 0.85 * spamCount,
        "Spam recall: %d of %d, %.1f%% (at least 85%%)",
        truePositiveCount,
        spamCount,
        100.0 * truePositiveCount / spamCount);
    checklist.check(
        falsePositiveCount <= 0.003 * hamCount,
        "False positives: %d of %d, %.2f%% (at most 0.3%%)",
        falsePositiveCount,
        hamCount,
        100.0 * falsePositiveCount / hamCount);
    List<StoredMessage> storedMessages = client.listAllMessages();
    long intactCount =
        storedMessages.stream().filter(this::isIntact).map(this::findDelivery).distinct().count();
    checklist.check(
        intactCount == deliveries.size() && storedMessages.size() == deliveries.size(),
        "Stored once, with unchanged bytes, flags and date: %d of %d, in %d copies",
        intactCount,
        deliveries.size(),
        storedMessages.size());
    CliRunner.StatusCounts counts = cli.getStatusCounts();
    checklist.check(
        counts.corrections() == correctionCount,
        "Corrections trained: %d of %d",
        counts.corrections(),
        correctionCount);
    checklist.check(
        counts.moved() == truePositiveCount + falsePositiveCount,
        "Moves in the history: %d of %d",
        counts.moved(),
        truePositiveCount + falsePositiveCount);
    DatabaseAssertions.assertCountsMatchExamples(cli.loadSettings().getDataDirectory());
  }

  private void checkRestart() throws Exception {
    List<StoredMessage> messagesBefore = client.listAllMessages();
    byte[] databaseBefore = Files.readAllBytes(cli.getDatabaseFile());
    try (DaemonProcess daemon = new DaemonProcess(cli, Checkout.LAUNCHER)) {
      daemon.awaitState("ok");
      printMeasurement(
          "Resident memory after a restart: %d MB",
          ProcessMemory.readResidentMegabytes(daemon.getPid()));
      daemon.terminate();
    }
    checklist.check(
        client.listAllMessages().equals(messagesBefore)
            && Arrays.equals(Files.readAllBytes(cli.getDatabaseFile()), databaseBefore),
        "A restart changes no message and no byte of the database");
  }

  private boolean isIntact(StoredMessage stored) {
    Delivery delivery = findDelivery(stored);
    return stored.text().equals(delivery.text())
        && stored.flags().equals(delivery.flags())
        && stored.internalDate().equals(delivery.received())
        && stored.folder().equals(delivery.spam() ? "Junk" : "INBOX");
  }

  private Delivery findDelivery(StoredMessage stored) {
    return deliveries.get(
        Integer.parseInt(
            DELIVERY_INDEX_PATTERN
                .matcher(stored.text())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)));
  }

  private void appendMessage(String folder, Delivery delivery) throws Exception {
    client.appendMessage(
        folder,
        delivery.text().getBytes(ISO_8859_1),
        delivery.received(),
        delivery.flags().toArray(String[]::new));
  }

  private static double getSecondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  @FormatMethod
  private static void printMeasurement(String format, Object... values) {
    System.out.println("       " + format.formatted(values));
  }
}
