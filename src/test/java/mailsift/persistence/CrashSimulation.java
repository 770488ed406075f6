package mailsift.persistence;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import mailsift.classifier.Label;
import mailsift.model.ExampleRepository;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TrainingExample;

/**
 * Simulates a crash at every write to the database file, and checks that the file then has every
 * acknowledged commit and no partial one. Each run of transactions continues either from a closed
 * file or from one of the crashes of the previous run, so recovery and reopening are crashed too.
 */
public final class CrashSimulation {
  /** The numbers of crashes that were checked, and of writes that overwrote earlier data. */
  public record Result(int crashCount, int overwriteCount) {}

  private record Crash(Path file, long acknowledgedCount) {}

  private static final int FILE_HEADER_BYTES = 8192;
  private static final int RETAINED_EXAMPLE_COUNT = 6;
  private static final int MAX_TRANSACTIONS_PER_RUN = 10;

  private final Path directory;
  private final Path databaseFile;
  private final Random random;
  private final List<Crash> crashes = new ArrayList<>();
  private long acknowledgedCount;
  private int crashCount;
  private int overwriteCount;

  public CrashSimulation(Path directory, long seed) {
    this.directory = directory;
    databaseFile = AccountDatabase.getFile(directory, "a");
    random = new Random(seed);
  }

  /** Throws {@link AssertionError} at the first crash that loses or corrupts data. */
  public Result run(int minCrashCount) throws Exception {
    new AccountDatabase(directory, "a").close();
    try (AutoCloseable _ = RecordingFilePath.listen(databaseFile, new CrashRecorder())) {
      while (crashCount < minCrashCount) {
        runTransactions();
        List<Long> recoveredCounts = crashes.stream().map(CrashSimulation::verifyRecovery).toList();
        if (random.nextInt(3) > 0) {
          int index = random.nextInt(crashes.size());
          Path crashFile = crashes.get(index).file();
          if (random.nextInt(3) == 0) {
            // A migration or an earlier release leaves a file that H2 has shut down regularly.
            DriverManager.getConnection(H2Connection.buildJdbcUrl(crashFile)).close();
          }
          Files.copy(crashFile, databaseFile, REPLACE_EXISTING);
          new CommitCounterFile(databaseFile).delete();
          acknowledgedCount = recoveredCounts.get(index);
        }
        crashCount += crashes.size();
        crashes.clear();
      }
    }
    return new Result(crashCount, overwriteCount);
  }

  private void runTransactions() {
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      for (int i = random.nextInt(MAX_TRANSACTIONS_PER_RUN); i >= 0; i--) {
        boolean isLarge = random.nextInt(8) == 0;
        database.runInTransaction(() -> replaceOldestExample(database, isLarge));
        acknowledgedCount++;
        database.runIdleMaintenance();
      }
    }
  }

  /** H2 writes parts of a large transaction before its commit, which a checkpoint imitates. */
  private void replaceOldestExample(AccountDatabase database, boolean isLarge) {
    ExampleRepository examples = database.getExamples();
    long number = acknowledgedCount + 1;
    List<Runnable> steps =
        List.of(
            () -> examples.insert(createExample(number), createTokens(number)),
            () -> examples.delete(createExample(number - RETAINED_EXAMPLE_COUNT)),
            () ->
                examples.getClassifierState().getCounts().add(Label.SPAM, createTokens(number), 1));
    for (Runnable step : steps) {
      step.run();
      if (isLarge) {
        database.getConnection().update("CHECKPOINT");
      }
    }
  }

  /** Returns the number of transactions in the file of {@code crash}. */
  private static long verifyRecovery(Crash crash) {
    try (AccountDatabase database = new AccountDatabase(new DatabaseFile(crash.file(), "a"))) {
      database.verify();
      ExampleRepository examples = database.getExamples();
      long count =
          examples.getClassifierState().getCounts().getClassCounts(Label.SPAM).getTotalWeight();
      assertThat(count).isBetween(crash.acknowledgedCount(), crash.acknowledgedCount() + 1);
      assertThat(examples.findRetained().stream().map(TrainingExample::fingerprint))
          .isEqualTo(
              LongStream.rangeClosed(Math.max(1, count - RETAINED_EXAMPLE_COUNT + 1), count)
                  .boxed()
                  .toList());
      for (TrainingExample example : examples.findRetained()) {
        assertThat(examples.loadTokens(example)).isDeepEqualTo(createTokens(example.fingerprint()));
      }
      return count;
    }
  }

  private static TrainingExample createExample(long number) {
    return new TrainingExample(
        number, SenderIdentity.UNKNOWN, Label.SPAM, LabelSource.TRAIN_COMMAND, "test", null, false);
  }

  /** The sizes vary, so that chunks leave gaps that others do not fit. */
  private static long[][] createTokens(long number) {
    Random tokenRandom = new Random(number);
    return new long[][] {tokenRandom.longs(1L << tokenRandom.nextInt(9)).toArray()};
  }

  /**
   * Saves the file as a kill before each write would leave it, and as a power failure before each
   * sync could: with one of the unsynced writes lost.
   */
  private final class CrashRecorder implements RecordingFilePath.Listener {
    private final Map<Long, ByteBuffer> overwrittenBytesByPosition = new TreeMap<>();

    @Override
    public void beforeWrite(long position, int length) throws IOException {
      overwriteCount +=
          position >= FILE_HEADER_BYTES && position < Files.size(databaseFile) ? 1 : 0;
      ByteBuffer overwrittenBytes = ByteBuffer.allocate(length);
      try (FileChannel channel = FileChannel.open(saveCrash())) {
        channel.read(overwrittenBytes, position);
      }
      overwrittenBytesByPosition.putIfAbsent(position, overwrittenBytes.clear());
    }

    @Override
    public void beforeSync() throws IOException {
      List<Long> positions = List.copyOf(overwrittenBytesByPosition.keySet());
      if (positions.size() > 1) {
        long lostPosition = positions.get(random.nextInt(positions.size()));
        try (FileChannel channel = FileChannel.open(saveCrash(), WRITE)) {
          channel.write(overwrittenBytesByPosition.get(lostPosition), lostPosition);
        }
      }
      overwrittenBytesByPosition.clear();
    }

    @Override
    public void beforeTruncation() throws IOException {
      saveCrash();
    }

    private Path saveCrash() throws IOException {
      Path file = AccountDatabase.getFile(directory, "crash" + crashes.size());
      crashes.add(new Crash(Files.copy(databaseFile, file, REPLACE_EXISTING), acknowledgedCount));
      return file;
    }
  }
}
