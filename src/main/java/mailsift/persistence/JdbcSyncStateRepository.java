package mailsift.persistence;

import static mailsift.persistence.LabelColumns.readLabel;
import static mailsift.persistence.LabelColumns.toColumnValue;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UidRange;
import mailsift.model.LabelSource;
import mailsift.state.FolderSettingsRepository;
import mailsift.state.FolderSyncState;
import mailsift.state.HistoryRepository;
import mailsift.state.MessageState;
import mailsift.state.PendingMoveRepository;
import mailsift.state.PendingTraining;
import mailsift.state.ServerClock;
import mailsift.state.ShortFingerprint;
import mailsift.state.SkippedFolder;
import mailsift.state.SweepCheckpoint;
import mailsift.state.SweepScope;
import mailsift.state.SyncStateRepository;
import mailsift.util.StoredName;
import mailsift.util.TransactionRunner;
import org.jspecify.annotations.Nullable;

/**
 * Stores the sync state. History, pending moves and folder settings have their own repositories.
 */
final class JdbcSyncStateRepository implements SyncStateRepository {
  /**
   * The outer join fixes the join order, with the small {@code agenda} table as the driving table.
   */
  private static final String SELECT_WITH_PENDING_WORK =
      "SELECT * FROM agenda a LEFT JOIN message m ON a.fingerprint = m.fingerprint";

  private final H2Connection connection;
  private final TombstoneTable tombstones;
  private final JdbcHistoryRepository history;
  private final JdbcPendingMoveRepository pendingMoves;
  private final TransactionRunner transactions;

  JdbcSyncStateRepository(H2Connection connection, TransactionRunner transactions) {
    this.connection = connection;
    this.tombstones = new TombstoneTable(connection);
    this.history = new JdbcHistoryRepository(connection);
    this.pendingMoves = new JdbcPendingMoveRepository(connection);
    this.transactions = transactions;
  }

  @Override
  public <T> T callInTransaction(Supplier<T> action) {
    return transactions.callInTransaction(action);
  }

  @Override
  public List<FolderSyncState> findFolderStates() {
    return connection.query(
        "SELECT * FROM folder",
        row ->
            new FolderSyncState(
                readFolder(row),
                row.getLong("floor_uid"),
                readInstant(row, "looked_at"),
                row.getString("version"),
                row.getLong("uid_next")));
  }

  @Override
  public List<MessageCopy> findCopiesInRange(Folder folder, UidRange uidRange) {
    return connection.query(
        "SELECT * FROM copy WHERE folder = ?1 AND uid BETWEEN ?5 AND ?6 AND EXISTS"
            + " (SELECT 1 FROM folder WHERE name = ?1 AND role = ?2 AND validity = ?3 AND label IS NOT DISTINCT FROM ?4)",
        row -> readCopy(row, folder),
        folder.name(),
        folder.getRole().getStoredName(),
        folder.uidValidity(),
        toColumnValue(folder.getLabel()),
        uidRange.first(),
        uidRange.last());
  }

  @Override
  public List<MessageCopy> findCopies(long fingerprint) {
    return connection.query(
        "SELECT * FROM copy c LEFT JOIN folder f ON c.folder = f.name WHERE c.fingerprint = ?",
        row -> readCopy(row, readFolder(row)),
        fingerprint);
  }

  @Override
  public @Nullable MessageState findMessageState(long fingerprint) {
    return connection.queryFirst(
        "SELECT * FROM message m LEFT JOIN agenda a ON a.fingerprint = m.fingerprint WHERE m.fingerprint = ?",
        JdbcSyncStateRepository::readMessageState,
        fingerprint);
  }

  @Override
  public List<MessageState> findAwaitingClassification() {
    return connection.query(
        SELECT_WITH_PENDING_WORK + " WHERE awaits_verdict",
        JdbcSyncStateRepository::readMessageState);
  }

  @Override
  public List<MessageState> findPendingTraining(Instant time) {
    return connection.query(
        SELECT_WITH_PENDING_WORK
            + " WHERE due_since <= ? AND (NOT awaits_verdict OR delivery_folder IS NULL) ORDER BY due_since, a.fingerprint",
        JdbcSyncStateRepository::readMessageState,
        Math.max(0, time.toEpochMilli()));
  }

  /** If several fingerprints have the prefix {@code id}, prefers the latest in the history. */
  @Override
  public @Nullable Long findFingerprint(ShortFingerprint id) {
    return connection.queryFirst(
        "SELECT fingerprint, id FROM history WHERE fingerprint BETWEEN ?1 AND ?2"
            + " UNION ALL SELECT fingerprint, 0 FROM message WHERE fingerprint BETWEEN ?1 AND ?2 ORDER BY 2 DESC",
        row -> row.getLong(1),
        id.minFingerprint(),
        id.getMaxFingerprint());
  }

  @Override
  public Instant getLastDigestTime() {
    return Instant.ofEpochMilli(connection.queryLong("SELECT listed_until FROM digest"));
  }

  @Override
  public void saveLastDigestTime(Instant until) {
    connection.update("UPDATE digest SET listed_until = ?", until.toEpochMilli());
  }

  @Override
  public ServerClock getServerClock() {
    return connection
        .query(
            "SELECT * FROM server_clock",
            row ->
                new ServerClock(
                    readInstant(row, "latest_time"),
                    Duration.ofSeconds(row.getLong("skew_seconds"))))
        .getFirst();
  }

  @Override
  public void saveServerClock(ServerClock serverClock) {
    connection.update(
        "UPDATE server_clock SET latest_time = ?, skew_seconds = ?",
        serverClock.latestTime().toEpochMilli(),
        serverClock.skew().toSeconds());
  }

  @Override
  public List<SkippedFolder> findSkippedFolders() {
    return connection.query(
        "SELECT * FROM skipped_folder ORDER BY name",
        row ->
            new SkippedFolder(
                row.getString("name"),
                StoredName.parseConstant(SkippedFolder.Reason.class, row.getString("reason"))));
  }

  @Override
  public void saveSkippedFolders(List<SkippedFolder> skippedFolders) {
    connection.update("DELETE FROM skipped_folder");
    for (SkippedFolder folder : skippedFolders) {
      connection.update(
          "INSERT INTO skipped_folder VALUES (?, ?)",
          folder.name(),
          folder.reason().getStoredName());
    }
  }

  @Override
  public @Nullable String findDeliveryFolder(long fingerprint) {
    return connection.queryFirst(
        "SELECT delivery_folder FROM message WHERE fingerprint = ? AND delivery_folder IS NOT NULL",
        row -> row.getString(1),
        fingerprint);
  }

  @Override
  public void saveDeliveryFolder(long fingerprint, String folderName) {
    connection.update(
        "UPDATE message SET delivery_folder = ? WHERE fingerprint = ?", folderName, fingerprint);
  }

  @Override
  public @Nullable SweepCheckpoint findSweepCheckpoint() {
    return connection.queryFirst(
        "SELECT * FROM sweep",
        row ->
            new SweepCheckpoint(
                new SweepScope(readInstant(row, "since"), row.getBoolean("includes_read")),
                row.getLong("validity"),
                row.getLong("lowest_uid"),
                readInstant(row, "started_at")));
  }

  @Override
  public void saveSweepCheckpoint(@Nullable SweepCheckpoint checkpoint) {
    connection.update("DELETE FROM sweep");
    if (checkpoint != null) {
      connection.update(
          "INSERT INTO sweep VALUES (?, ?, ?, ?, ?)",
          checkpoint.uidValidity(),
          checkpoint.lowestUid(),
          checkpoint.scope().since().toEpochMilli(),
          checkpoint.scope().includesRead(),
          checkpoint.startTime().toEpochMilli());
    }
  }

  @Override
  public PendingMoveRepository getPendingMoves() {
    return pendingMoves;
  }

  @Override
  public FolderSettingsRepository getFolderSettings() {
    return new JdbcFolderSettingsRepository(connection);
  }

  @Override
  public HistoryRepository getHistory() {
    return history;
  }

  @Override
  public void save(FolderSyncState folderState) {
    Folder folder = folderState.folder();
    connection.update(
        "MERGE INTO folder VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        folder.name(),
        folder.getRole().getStoredName(),
        toColumnValue(folder.getLabel()),
        folder.uidValidity(),
        folderState.minUid(),
        folderState.lastChangeTime().toEpochMilli(),
        folderState.version(),
        folderState.uidNext());
  }

  @Override
  public void purgeExpired(Instant now) {
    tombstones.purgeExpired(now);
    history.purgeExpired(now);
  }

  @Override
  public void save(MessageCopy copy) {
    connection.update(
        "MERGE INTO copy VALUES (?, ?, ?, ?)",
        copy.folder().name(),
        copy.uid(),
        copy.fingerprint(),
        copy.flags().bits());
  }

  @Override
  public void save(MessageState state) {
    connection.update(
        "MERGE INTO message (fingerprint, place, placer, verdict) VALUES (?, ?, ?, ?)",
        state.fingerprint(),
        toColumnValue(state.location()),
        state.origin().getStoredName(),
        toColumnValue(state.predictedLabel()));
    PendingTraining pending = state.pendingTraining();
    if (pending == null && !state.awaitsClassification()) {
      connection.update("DELETE FROM agenda WHERE fingerprint = ?", state.fingerprint());
      return;
    }
    connection.update(
        "MERGE INTO agenda VALUES (?, ?, ?, ?, ?, ?)",
        state.fingerprint(),
        state.awaitsClassification(),
        pending == null ? null : pending.label().name(),
        pending == null ? null : pending.source().getStoredName(),
        pending == null ? null : pending.since().toEpochMilli(),
        pending == null ? null : toColumnValue(pending.previousLabel()));
  }

  @Override
  public void delete(FolderSyncState folderState) {
    tombstones.addFolderMessages(folderState.folder().name());
    connection.update("DELETE FROM copy WHERE folder = ?", folderState.folder().name());
    connection.update("DELETE FROM folder WHERE name = ?", folderState.folder().name());
  }

  @Override
  public void delete(MessageCopy copy) {
    tombstones.addMessage(copy.fingerprint());
    connection.update(
        "DELETE FROM copy WHERE folder = ? AND uid = ?", copy.folder().name(), copy.uid());
  }

  private static Folder readFolder(ResultSet row) throws SQLException {
    FolderMapping mapping =
        new FolderMapping(
            StoredName.parseConstant(FolderRole.class, row.getString("role")),
            readLabel(row, "label"));
    return new Folder(row.getString("name"), mapping, row.getLong("validity"));
  }

  static MessageCopy readCopy(ResultSet row, Folder folder) throws SQLException {
    return new MessageCopy(
        folder,
        row.getLong("uid"),
        row.getLong("fingerprint"),
        new MessageFlags(row.getInt("flags")));
  }

  private static MessageState readMessageState(ResultSet row) throws SQLException {
    Label pendingLabel = readLabel(row, "due_label");
    return new MessageState(
        row.getLong("fingerprint"),
        readLabel(row, "place"),
        StoredName.parseConstant(MessageState.PlacementOrigin.class, row.getString("placer")),
        row.getBoolean("awaits_verdict"),
        readLabel(row, "verdict"),
        pendingLabel == null
            ? null
            : new PendingTraining(
                pendingLabel,
                StoredName.parseConstant(LabelSource.class, row.getString("due_reason")),
                readInstant(row, "due_since"),
                readLabel(row, "due_from")));
  }

  private static Instant readInstant(ResultSet row, String column) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(column));
  }
}
