package mailsift.scenario.command;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static mailsift.scenario.StatusDelta.statusDelta;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mailsift.mailstore.MessageCopy;
import mailsift.persistence.AccountDatabase;
import mailsift.persistence.BackupWriter;
import mailsift.scenario.AbstractGreenMailScenario;
import mailsift.state.PendingMove;
import mailsift.state.SyncStateRepository;
import mailsift.testing.CliRunner;
import mailsift.testing.DaemonProcess;
import mailsift.testing.HistoryEventFixtures;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code backup} and {@code restore} commands. */
class BackupTest extends AbstractGreenMailScenario {
  @TempDir Path backupDirectory;
  private Path backupFile;

  @BeforeEach
  void seedAccount() throws Exception {
    backupFile = backupDirectory.resolve("backup");
    seedAndSync();
  }

  @Test
  void restoreReproducesScoresAndKeepsOtherFiles() throws Exception {
    List<String> expectedScores = classifyProbeMessages();
    cli.runSuccessfully("backup", backupFile.toString());
    trainMessage("spam", SyntheticMessage.createCampaign());
    assertThat(classifyProbeMessages()).isNotEqualTo(expectedScores);
    byte[] replacedDatabaseBytes = Files.readAllBytes(cli.getDatabaseFile());
    Path passwordFile =
        Files.writeString(cli.getDatabaseFile().resolveSibling("password"), "renewed");

    String output = cli.runSuccessfully("restore", backupFile.toString()).out();

    assertThat(classifyProbeMessages()).isEqualTo(expectedScores);
    assertThat(passwordFile).hasContent("renewed");
    Path quarantinedFile = cli.getDatabaseFile().resolveSibling("default.mv.db.old-1");
    assertThat(quarantinedFile).hasBinaryContent(replacedDatabaseBytes);
    assertThat(output).contains(quarantinedFile.toString(), "20 ham and 10 spam");
    assertThat(Files.getPosixFilePermissions(backupFile)).isEqualTo(fromString("rw-------"));
    assertThat(backupDirectory.toFile().list()).containsExactly("backup");
  }

  @Test
  void allowsBackupButRejectsRestoreAndRelearnWhileDaemonRuns(@TempDir Path otherDirectory)
      throws Exception {
    try (DaemonProcess daemon = new DaemonProcess(cli)) {
      daemon.awaitState("ok");
      trainMessage("spam", SyntheticMessage.createCampaign());

      cli.runSuccessfully("backup", backupFile.toString());

      assertCommandFailed(cli.run("restore", backupFile.toString()), "Stop it");
      assertCommandFailed(cli.run("relearn"), "Stop it");
    }
    List<String> expectedScores = classifyProbeMessages();
    cli = new CliRunner(otherDirectory);
    cli.runSuccessfully("restore", backupFile.toString());
    assertThat(classifyProbeMessages()).isEqualTo(expectedScores);
    assertStatusDelta(statusDelta().spam(1));
  }

  @Test
  void keepsFalsePositivesCorrectedAfterBackupInInbox() throws Exception {
    SyntheticMessage junkedBefore = deliverAndAssertJunked(SyntheticMessage.createSpam());
    SyntheticMessage awaitingClassification = client.deliver(SyntheticMessage.createSpam());
    cli.runDryRunCycle();
    cli.runSuccessfully("backup", backupFile.toString());
    List<SyntheticMessage> corrected =
        List.of(
            junkedBefore,
            awaitingClassification,
            deliverAndAssertJunked(SyntheticMessage.createSpam()));
    for (SyntheticMessage message : corrected) {
      client.moveMessage(message, "Junk", "INBOX");
    }
    cli.runCycle();

    cli.runSuccessfully("restore", backupFile.toString());
    cli.runCycle();
    cli.runCycle();

    for (SyntheticMessage message : corrected) {
      assertInFolders(message, "INBOX");
    }
    // The backup records only junkedBefore in Junk, so only its move counts as a correction.
    assertStatusDelta(statusDelta().ham(1).moved(1).corrections(1));
  }

  @Test
  void keepsCorrectedMessageUnknownToBackupInInbox() throws Exception {
    cli.runSuccessfully("backup", backupFile.toString());
    SyntheticMessage corrected = deliverAndAssertJunked(SyntheticMessage.createSpam());
    client.moveMessage(corrected, "Junk", "INBOX");
    cli.runCycle();

    cli.runSuccessfully("restore", backupFile.toString());
    cli.runCycle();

    assertInFolders(corrected, "INBOX");
    deliverAndAssertJunked(SyntheticMessage.createSpam());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void restoreDiscardsPendingMoveWithoutCountingCorrection(boolean moveExecuted) throws Exception {
    SyntheticMessage spam = client.deliver(SyntheticMessage.createSpam());
    cli.runDryRunCycle();
    try (AccountDatabase database = cli.openDatabase()) {
      SyncStateRepository syncState = database.getSyncState();
      MessageCopy copy =
          syncState.findCopies(syncState.findAwaitingClassification().get(0).fingerprint()).get(0);
      PendingMove pendingMove =
          new PendingMove(
              copy, HistoryEventFixtures.createJunkMove(copy.fingerprint(), Instant.now()), false);
      syncState.runInTransaction(() -> syncState.getPendingMoves().save(pendingMove));
    }
    cli.runSuccessfully("backup", backupFile.toString());
    if (moveExecuted) {
      cli.runCycle();
    }

    cli.runSuccessfully("restore", backupFile.toString());

    try (AccountDatabase database = cli.openDatabase()) {
      assertThat(database.getSyncState().getPendingMoves().findAll()).isEmpty();
    }
    cli.runCycle();
    assertInFolders(spam, moveExecuted ? "Junk" : "INBOX");
    assertThat(cli.getStatusCounts().corrections()).isZero();
  }

  @Test
  void backupOverwritesOnlyBackupFiles() throws Exception {
    Path unrelatedFile = Files.writeString(backupDirectory.resolve("unrelated"), "Dear Ann");
    assertCommandFailed(cli.run("backup", unrelatedFile.toString()), "is not a backup");
    assertCommandFailed(cli.run("backup", backupDirectory.toString()), "is not a backup");
    assertCommandFailed(cli.run("backup", cli.getDatabaseFile().toString()), "is not a backup");
    assertCommandFailed(
        cli.run("backup", backupDirectory + "/absent/backup"), "no such file or directory");
    assertThat(unrelatedFile).hasContent("Dear Ann");

    cli.runSuccessfully("backup", backupFile.toString());
    trainMessage("spam", SyntheticMessage.createCampaign());
    cli.runSuccessfully("backup", backupFile.toString());

    assertThat(cli.runSuccessfully("restore", backupFile.toString()).out()).contains("11 spam");
  }

  @Test
  void concurrentBackupsToOneTargetAllSucceed() throws Exception {
    List<String> expectedScores = classifyProbeMessages();
    Path dataDirectory = cli.loadSettings().getDataDirectory();
    Files.writeString(backupDirectory.resolve("rewriting-backup"), "abandoned temporary file");
    int threadCount = 4;
    CyclicBarrier startBarrier = new CyclicBarrier(threadCount);
    Callable<Void> saveBackups =
        () -> {
          startBarrier.await();
          for (int i = 0; i < 5; i++) {
            BackupWriter.write(dataDirectory, List.of("default"), backupFile);
          }
          return null;
        };

    try (ExecutorService executor = Executors.newFixedThreadPool(threadCount)) {
      for (Future<Void> result :
          executor.invokeAll(Collections.nCopies(threadCount, saveBackups))) {
        result.get();
      }
    }

    assertThat(backupDirectory.toFile().list()).containsExactly("backup");
    trainMessage("spam", SyntheticMessage.createCampaign());
    cli.runSuccessfully("restore", backupFile.toString());
    assertThat(classifyProbeMessages()).isEqualTo(expectedScores);
  }

  @Test
  void restoreRejectsInvalidBackupAndChangesNothing() throws Exception {
    cli.runSuccessfully("backup", backupFile.toString());
    byte[] validBytes = Files.readAllBytes(backupFile);
    byte[] corruptBytes = validBytes.clone();
    corruptBytes[validBytes.length / 2] ^= 1;

    assertRestoreRejected(new byte[0], "is not a backup");
    assertRestoreRejected(Files.readAllBytes(cli.getDatabaseFile()), "is not a backup");
    assertRestoreRejected(Arrays.copyOf(validBytes, validBytes.length / 2), "is corrupt");
    assertRestoreRejected(corruptBytes, "is corrupt");
    assertRestoreRejected(createBackupWithNewerSchema(), "newer mailsift");
    assertCommandFailed(cli.run("restore", backupDirectory + "/absent"), "no such file");
  }

  private byte[] createBackupWithNewerSchema() throws Exception {
    try (FileSystem zip = FileSystems.newFileSystem(backupFile)) {
      Path entry = zip.getPath("mailsift-backup.mv.db");
      Path database = Files.copy(entry, backupDirectory.resolve("newer.mv.db"));
      try (Connection connection =
          DriverManager.getConnection("jdbc:h2:" + backupDirectory.resolve("newer"))) {
        connection
            .createStatement()
            .execute("UPDATE \"flyway_schema_history\" SET \"version\" = '99'");
      }
      Files.write(entry, Files.readAllBytes(database));
    }
    return Files.readAllBytes(backupFile);
  }

  private void assertRestoreRejected(byte[] content, String expectedError) throws Exception {
    byte[] databaseBytes = Files.readAllBytes(cli.getDatabaseFile());
    String[] expectedFileNames = cli.loadSettings().getDataDirectory().toFile().list();

    assertCommandFailed(
        cli.run("restore", Files.write(backupDirectory.resolve("bad"), content).toString()),
        expectedError);

    assertThat(cli.getDatabaseFile()).hasBinaryContent(databaseBytes);
    assertThat(cli.loadSettings().getDataDirectory().toFile().list())
        .containsExactlyInAnyOrder(expectedFileNames);
  }

  private static void assertCommandFailed(CliRunner.Result result, String expectedError) {
    assertThat(result.exitStatus()).isEqualTo(1);
    assertThat(result.err()).contains(expectedError).hasLineCount(1);
  }
}
