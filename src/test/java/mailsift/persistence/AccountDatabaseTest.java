package mailsift.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import mailsift.classifier.ClassCounts;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.model.ExampleRepository;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TrainingExample;
import mailsift.persistence.h2.H2Internals;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.state.MessageState;
import mailsift.state.SyncStateRepository;
import mailsift.testing.HistoryEventFixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountDatabaseTest {
  private static final long[][] TOKENS = {{-7, 7}, {}, {Long.MIN_VALUE}};

  @TempDir Path directory;

  @Test
  void rollsBackExampleAndCountsWhenTransactionFails() {
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      ExampleRepository examples = database.getExamples();
      database.runInTransaction(() -> trainSpam(examples, 1));

      assertThatThrownBy(() ->
              database.runInTransaction(() -> {
                trainSpam(examples, 2);
                throw new IllegalStateException();
              }))
          .isInstanceOf(IllegalStateException.class);

      assertThat(examples.findRetained())
          .extracting(TrainingExample::fingerprint)
          .containsExactly(1L);
      assertThat(examples.loadTokens(examples.find(1))).isDeepEqualTo(TOKENS);
      assertThat(examples.getClassifierState().getCounts().getClassCounts(Label.SPAM).getCount(7))
          .isEqualTo(3);
    }
  }

  @Test
  void keepsExamplesAndCountsWhenUnloadedBetweenTransactions() {
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      ExampleRepository examples = database.getExamples();
      database.runInTransaction(() -> trainSpam(examples, 1));
      database.unload();
      database.runInTransaction(() -> trainSpam(examples, 2));
      database.unload();

      assertThat(examples.countRetainedByLabel("test")).isEqualTo(Map.of(Label.SPAM, 2L));
      assertThat(examples.loadTokens(examples.find(2))).isDeepEqualTo(TOKENS);
      assertThat(examples.getClassifierState().getCounts().getClassCounts(Label.SPAM).getCount(7))
          .isEqualTo(6);
    }
  }

  @Test
  void reportsCorruptionWhenFileLosesCommitWhileUnloaded() throws Exception {
    Path file = AccountDatabase.getFile(directory, "a");
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      byte[] olderContent = Files.readAllBytes(file);
      database.runInTransaction(() -> trainSpam(database.getExamples(), 1));
      database.unload();
      Files.write(file, olderContent);

      assertThatThrownBy(
              () -> database.runInTransaction(() -> trainSpam(database.getExamples(), 2)))
          .hasMessageContaining("it has 0 commits, expected at least 1");
    }
  }

  /** 500 rows exceed H2's write buffer, in which it recovers a file that is opened read-only. */
  @ParameterizedTest
  @ValueSource(ints = {1, 500})
  void omitsPartlyWrittenTransactionFromBackupAndAfterRollback(int rowCount) {
    String countSql = "SELECT COUNT(reason) FROM skipped_folder";
    Path backupFile = directory.resolve("backup.zip");
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      H2Connection connection = database.getConnection();
      database.runInTransaction(() ->
          connection.update(
              "INSERT INTO skipped_folder SELECT x, REPEAT('x', 65536) FROM SYSTEM_RANGE(1, ?)",
              rowCount));

      assertThatThrownBy(() ->
              database.runInTransaction(() -> {
                connection.update("DELETE FROM skipped_folder");
                connection.update("CHECKPOINT");
                BackupWriter.write(directory, List.of("a"), backupFile);
                throw new IllegalStateException();
              }))
          .isInstanceOf(IllegalStateException.class);

      assertThat(connection.queryLong(countSql)).isEqualTo(rowCount);
      database.runInTransaction(() -> trainSpam(database.getExamples(), 1));
    }
    new BackupRestorer(backupFile, directory)
        .restore(List.of(new BackupRestorer.Mapping("a", "b")));
    try (AccountDatabase restored = new AccountDatabase(directory, "b")) {
      assertThat(restored.getConnection().queryLong(countSql)).isEqualTo(rowCount);
    }
  }

  @Test
  void schemaVersionMatchesNewestMigration() throws Exception {
    try (Stream<Path> migrations = Files.list(Path.of("db"))) {
      assertThat(
              migrations
                  .mapToInt(
                      file -> Integer.parseInt(file.toString().replaceAll(".*V(\\d+)__.*", "$1")))
                  .max())
          .hasValue(SchemaMigrator.CURRENT.version());
    }
  }

  @Test
  void keepsCountsExactAndFileSmallAfterRepeatedUpdates() throws Exception {
    long[][] tokens = {new Random(1).longs(10_000).toArray()};
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      for (int i = 1; i <= 21; i++) {
        int delta = i % 2 == 0 ? -300 : 301;
        database.runInTransaction(() ->
            database.getExamples().getClassifierState().getCounts().add(Label.SPAM, tokens, delta));
      }
    }

    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      ClassCounts spamCounts =
          database.getExamples().getClassifierState().getCounts().getClassCounts(Label.SPAM);
      assertThat(Arrays.stream(tokens[0]).map(spamCounts::getCount).distinct())
          .containsExactly(311L);
      assertThat(spamCounts.getDistinctTokenCount()).isEqualTo(10_000);
    }
    assertThat(measureLiveBytes(directory)).isLessThan(500_000);
  }

  @Test
  void purgesExpiredMessagesAndKeepsStatusCounts() {
    Folder junkFolder = new Folder("Junk", FolderMapping.of(FolderRole.JUNK), 1);
    Instant startTime = Instant.parse("2030-01-01T00:00:00Z");
    try (AccountDatabase database = new AccountDatabase(directory, "a")) {
      SyncStateRepository syncState = database.getSyncState();
      database.runInTransaction(() -> {
        syncState.save(new FolderSyncState(junkFolder, 1, startTime, null));
        for (long fingerprint = 1; fingerprint <= 3; fingerprint++) {
          syncState.save(
              new MessageState(
                  fingerprint, Label.SPAM, MessageState.PlacementOrigin.USER, false, null, null));
          syncState
              .getHistory()
              .addEvent(HistoryEventFixtures.createJunkMove(fingerprint, startTime));
          TrainingExample example =
              new TrainingExample(
                  fingerprint,
                  SenderIdentity.UNKNOWN,
                  Label.SPAM,
                  fingerprint == 1 ? LabelSource.TRAIN_COMMAND : LabelSource.INITIAL_SYNC,
                  "test",
                  null,
                  false);
          database.getExamples().insert(example, TOKENS);
          database.getExamples().update(example.asEvicted());
          syncState.save(new MessageCopy(junkFolder, fingerprint, fingerprint, MessageFlags.NONE));
          syncState.delete(
              new MessageCopy(junkFolder, fingerprint, fingerprint, MessageFlags.NONE));
        }
        syncState.save(new MessageCopy(junkFolder, 4, 3, MessageFlags.NONE));
      });

      database.runInTransaction(() -> syncState.purgeExpired(startTime.plus(Duration.ofDays(89))));
      assertThat(syncState.getHistory().findByFingerprint(1))
          .containsExactly(HistoryEventFixtures.createJunkMove(1, startTime));
      database.runInTransaction(() -> syncState.purgeExpired(startTime.plus(Duration.ofDays(179))));
      assertThat(syncState.getHistory().findByFingerprint(1))
          .singleElement()
          .extracting(HistoryEvent::summary)
          .isNull();
      assertThat(syncState.findMessageState(1)).isNotNull();
      database.runInTransaction(() -> syncState.purgeExpired(startTime.plus(Duration.ofDays(181))));

      assertThat(syncState.findMessageState(1)).isNull();
      assertThat(database.getExamples().find(1)).isNotNull();
      assertThat(database.getExamples().find(2)).isNull();
      assertThat(syncState.findMessageState(3)).isNotNull();
      assertThat(database.getExamples().find(3)).isNotNull();
      assertThat(
              syncState
                  .getHistory()
                  .find(
                      HistoryRepository.Filter.of(
                          Set.of(HistoryEvent.Kind.values()),
                          Instant.EPOCH,
                          HistoryRepository.Filter.MAX_TIME)))
          .isEmpty();
      assertThat(syncState.getHistory().countByKind()).containsEntry(HistoryEvent.Kind.MOVED, 3L);
      assertThat(database.getExamples().countByLabel()).isEqualTo(Map.of(Label.SPAM, 3L));
    }
  }

  @Test
  void corruptionErrorNamesAccountIndependentOfFileName() throws Exception {
    Files.createFile(AccountDatabase.getFile(directory, "rewriting-club"));

    assertThatThrownBy(() -> new AccountDatabase(directory, "rewriting-club"))
        .hasMessageContaining("mailsift restore --account rewriting-club FILE");
  }

  @Test
  void openingDeletesAbandonedTemporaryFiles() throws Exception {
    new AccountDatabase(directory, "a").close();
    Path abandonedFile = Files.writeString(directory.resolve("rewriting-a.mv.db"), "partial copy");

    new AccountDatabase(directory, "a").close();

    assertThat(abandonedFile).doesNotExist();
  }

  @Test
  void openingKeepsDatabaseOfAccountNamedLikeTemporaryFile() throws Exception {
    Files.createFile(directory.resolve("rewriting-a.lock"));
    new AccountDatabase(directory, "rewriting-a").close();

    new AccountDatabase(directory, "a").close();

    assertThat(AccountDatabase.getFile(directory, "rewriting-a")).isNotEmptyFile();
  }

  /** Returns the size of the closed database "a" without its free space. */
  static long measureLiveBytes(Path directory) throws Exception {
    Path copy = AccountDatabase.getFile(directory, "copy");
    H2Internals.copyLivePages(AccountDatabase.getFile(directory, "a").toString(), copy.toString());
    return Files.size(copy);
  }

  private static void trainSpam(ExampleRepository examples, long fingerprint) {
    examples.insert(
        new TrainingExample(
            fingerprint,
            SenderIdentity.UNKNOWN,
            Label.SPAM,
            LabelSource.TRAIN_COMMAND,
            "test",
            null,
            false),
        TOKENS);
    examples.getClassifierState().getCounts().add(Label.SPAM, TOKENS, 3);
  }
}
