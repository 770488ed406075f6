package mailsift.tools.growth;

import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import mailsift.classifier.Label;
import mailsift.mailstore.MessageFlags;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.model.ModelConfig;
import mailsift.persistence.AccountDatabase;
import mailsift.sort.SortContext;
import mailsift.sort.SortListener;
import mailsift.sort.SortOptions;
import mailsift.sort.Sorter;
import mailsift.state.HistoryEvent;
import mailsift.state.SyncStateRepository;
import mailsift.testing.ExternalCommands;
import mailsift.testing.ModelConfigFixtures;
import mailsift.tools.ArgumentConverters;
import mailsift.tools.Checklist;
import mailsift.tools.growth.SimulatedMailStore.SimulatedMessage;
import mailsift.util.ProgressMonitor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Measures the size of the data directory while the real sorter and database process simulated
 * mail.
 */
@Command(
    name = "growth",
    description =
        "Simulate five years of mail, and check that the data directory stays under 70 MB.")
public final class StorageGrowthCommand implements Callable<Integer> {
  private static final int MESSAGES_PER_DAY = 100;

  private static final long MAX_DIRECTORY_BYTES = 70_000_000;

  /**
   * Syncs are infrequent to save time, except in the final days, which show the cost of small
   * commits.
   */
  private static final int SYNC_INTERVAL_DAYS = 5;

  private static final int FINAL_DAY_COUNT = 6;
  private static final int SYNCS_PER_FINAL_DAY = 20;
  private static final Duration JUNK_RETENTION = Duration.ofDays(30);

  @Parameters(
      paramLabel = "INDEX",
      converter = ArgumentConverters.ExistingFile.class,
      description = "A file with one 'LABEL PATH' per line.")
  Path indexFile;

  @Option(
      names = "--keep-data",
      paramLabel = "DIRECTORY",
      description = "Copy the resulting data directory here.")
  Path outputDirectory;

  @Option(
      names = "--days",
      paramLabel = "N",
      converter = ArgumentConverters.PositiveInteger.class,
      description = "The number of simulated days. Default: ${DEFAULT-VALUE}.")
  int dayCount = 5 * 365 + 1;

  private final AtomicLong peakDirectoryBytes = new AtomicLong();
  private CyclicCorpus corpus;
  private SimulatedMailStore mailStore;
  private Path dataDirectory;
  private Instant simulatedTime;
  private int deliveredCount;

  @Override
  public Integer call() throws Exception {
    corpus = new CyclicCorpus(indexFile);
    mailStore = new SimulatedMailStore(corpus);
    simulatedTime = Instant.now().minus(Duration.ofDays(dayCount));
    dataDirectory = Files.createTempDirectory("mailsift-growth");
    try (AccountDatabase database = new AccountDatabase(dataDirectory, "default")) {
      return runSimulation(database);
    } finally {
      if (outputDirectory != null) {
        ExternalCommands.run("cp", "-rT", dataDirectory.toString(), outputDirectory.toString());
      }
      ExternalCommands.run("rm", "-rf", dataDirectory.toString());
    }
  }

  private int runSimulation(AccountDatabase database) {
    ModelConfig modelConfig =
        ModelConfigFixtures.DEFAULT.withClassifierAndFolders(
            ModelConfig.ClassifierType.TWO_STAGE,
            corpus.getLabels().stream().filter(Label::isFolder).collect(toSet()));
    AccountModel model =
        new AccountModel(modelConfig, database.getExamples(), database.getContacts());
    SortContext context =
        new SortContext(
            mailStore,
            database.getSyncState(),
            MimeReader::read,
            () -> simulatedTime,
            SortListener.NO_OP,
            ProgressMonitor.NO_OP);
    Sorter sorter =
        new Sorter(
            context,
            model,
            new SortOptions(Duration.ofDays(3), false, false, false, Optional.empty(), false));
    Timer sizeSampler = startSizeSampler();
    sorter.runCycle();
    System.out.println("  day  messages  moved  corrected  size MB  peak MB");
    for (int day = SYNC_INTERVAL_DAYS;
        day <= dayCount - FINAL_DAY_COUNT;
        day += SYNC_INTERVAL_DAYS) {
      simulateBatch(sorter, SYNC_INTERVAL_DAYS * MESSAGES_PER_DAY);
      database.runIdleMaintenance();
      if (day % 100 == 0) {
        printStatistics(database.getSyncState());
      }
    }
    while (deliveredCount < dayCount * MESSAGES_PER_DAY) {
      simulateBatch(sorter, MESSAGES_PER_DAY / SYNCS_PER_FINAL_DAY);
      database.runIdleMaintenance();
    }
    sizeSampler.cancel();
    printStatistics(database.getSyncState());
    database.verify();
    Checklist checklist = new Checklist();
    checklist.check(
        database.countsMatchExamples(model.getStoredClassifier()),
        "The token counts match the training examples");
    checklist.check(
        peakDirectoryBytes.get() < MAX_DIRECTORY_BYTES,
        "The data directory stayed under %d MB",
        MAX_DIRECTORY_BYTES / 1_000_000);
    return checklist.getExitStatus();
  }

  /**
   * Delivers and sorts messages. The simulated user then reads and keeps all ham, and corrects
   * errors.
   */
  private void simulateBatch(Sorter sorter, int messageCount) {
    long firstUid = mailStore.getNextUid();
    for (int i = 0; i < messageCount; i++) {
      simulatedTime = simulatedTime.plus(Duration.ofDays(1).dividedBy(MESSAGES_PER_DAY));
      mailStore.addMessage(
          Label.HAM.name(),
          new SimulatedMessage(deliveredCount++, simulatedTime, MessageFlags.NONE));
    }
    sorter.runCycle();
    for (String folder : mailStore.listFolders().keySet()) {
      Map<Long, SimulatedMessage> newMessages = mailStore.getMessages(folder).tailMap(firstUid);
      new TreeMap<>(newMessages)
          .forEach((uid, message) -> simulateUserReview(folder, uid, message));
    }
    Instant expiryCutoff = simulatedTime.minus(JUNK_RETENTION);
    mailStore
        .getMessages(Label.SPAM.name())
        .values()
        .removeIf(message -> message.received().isBefore(expiryCutoff));
  }

  private void simulateUserReview(String folder, long uid, SimulatedMessage message) {
    Label label = corpus.getLabel(message.corpusIndex());
    SimulatedMessage reviewed =
        label.isSpam()
            ? message
            : new SimulatedMessage(message.corpusIndex(), message.received(), MessageFlags.SEEN);
    if (label.name().equals(folder)) {
      mailStore.getMessages(folder).put(uid, reviewed);
    } else {
      mailStore.getMessages(folder).remove(uid);
      mailStore.addMessage(label.name(), reviewed);
    }
  }

  /** Samples every 5 ms, which is often enough to include a temporary file. */
  private Timer startSizeSampler() {
    TimerTask samplingTask =
        new TimerTask() {
          @Override
          public void run() {
            peakDirectoryBytes.accumulateAndGet(getDirectorySize(), Math::max);
          }
        };
    Timer sizeSampler = new Timer(true);
    sizeSampler.schedule(samplingTask, 0, 5);
    return sizeSampler;
  }

  private long getDirectorySize() {
    return Arrays.stream(dataDirectory.toFile().listFiles()).mapToLong(File::length).sum();
  }

  private void printStatistics(SyncStateRepository syncState) {
    System.out.printf(
        "%5d %9d %6d %10d %8.1f %8.1f%n",
        deliveredCount / MESSAGES_PER_DAY,
        deliveredCount,
        syncState.getHistory().countByKind().get(HistoryEvent.Kind.MOVED),
        syncState.getHistory().countByKind().get(HistoryEvent.Kind.CORRECTED),
        getDirectorySize() / 1e6,
        peakDirectoryBytes.get() / 1e6);
  }
}
