package mailsift.persistence;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mailsift.classifier.Label;
import mailsift.mail.MessageSummary;
import mailsift.model.OverrideReason;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.util.StoredName;
import org.jspecify.annotations.Nullable;

/** Stores history events in the {@code history} table. */
final class JdbcHistoryRepository implements HistoryRepository {
  private static final String COLUMNS =
      "happened_at, event, fingerprint, from_label, label, folder, spam_probability, overrule, sender, subject, marked_read";
  private static final String ORDER_BY_NEWEST = " ORDER BY happened_at DESC, id DESC";
  private static final String SELECT_FILTERED =
      """
      SELECT * FROM history
      WHERE happened_at > ?1 AND happened_at <= ?2 AND event = ANY(?3)
      AND (?4 = '' OR ?4 IN (LOWER(folder), LOWER(label), LOWER(from_label)) OR from_label IN
        (SELECT label FROM folder WHERE LOWER(name) = ?4 AND role IN ('INBOX', 'JUNK', 'SORTED'))
        OR (from_label = '*unsure' AND ?4 IN (SELECT LOWER(name) FROM folder WHERE role = 'UNSURE'))
        OR ?4 = (SELECT LOWER(delivery_folder) FROM message m WHERE m.fingerprint = history.fingerprint))
      AND (?5 = '' OR LOCATE(LOWER(?5), LOWER(sender || ' ' || subject)) > 0)\
      """;

  private final H2Connection connection;

  JdbcHistoryRepository(H2Connection connection) {
    this.connection = connection;
  }

  @Override
  public List<HistoryEvent> find(Filter filter) {
    return List.copyOf(
        connection.query(
            SELECT_FILTERED + ORDER_BY_NEWEST + " LIMIT ?6",
            JdbcHistoryRepository::readEvent,
            filter.after().toEpochMilli(),
            filter.until().toEpochMilli(),
            filter.kinds().stream().map(StoredName::getStoredName).toArray(String[]::new),
            filter.folder().toLowerCase(Locale.ROOT),
            filter.text(),
            filter.limit()));
  }

  @Override
  public List<HistoryEvent> findByFingerprint(long fingerprint) {
    return List.copyOf(
        connection.query(
            // Insertion order, which a jump of the clock cannot change.
            "SELECT * FROM history WHERE fingerprint = ? ORDER BY id DESC",
            JdbcHistoryRepository::readEvent,
            fingerprint));
  }

  @Override
  public Map<HistoryEvent.Kind, Long> countByKindAfter(Instant time) {
    return queryCountsByKind(
        "SELECT event, COUNT(*) FROM history WHERE happened_at > ? GROUP BY event",
        time.toEpochMilli());
  }

  @Override
  public Map<HistoryEvent.Kind, Long> countByKind() {
    return queryCountsByKind(
        "SELECT event, COUNT(*) FROM history GROUP BY event UNION ALL SELECT kind, amount FROM forgotten WHERE kind <> 'LESSON'");
  }

  @Override
  public void addEvent(HistoryEvent event) {
    if (event.kind().isPrediction()) {
      connection.update(
          "DELETE FROM history WHERE fingerprint = ? AND event IN ('UNJUDGED', 'STAYED', 'WOULD_MOVE')",
          event.fingerprint());
    }
    connection.update(
        "INSERT INTO history ("
            + COLUMNS
            + ", id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, COALESCE((SELECT MAX(id) FROM history), 0) + 1)",
        toColumnValues(event).toArray());
  }

  /** Deletes expired events and summaries. The event counts are kept for {@code status}. */
  void purgeExpired(Instant now) {
    long cutoffMillis = now.minus(EVENT_RETENTION).toEpochMilli();
    connection
        .query(
            "SELECT event, label, COUNT(*) FROM history WHERE happened_at < ? GROUP BY event, label",
            row -> new PurgedRowCount(row.getString(1), row.getString(2), row.getLong(3)),
            cutoffMillis)
        .forEach(purgedCount -> purgedCount.addToStoredTotal(connection));
    connection.update("DELETE FROM history WHERE happened_at < ?", cutoffMillis);
    connection.update(
        "UPDATE history SET sender = NULL, subject = NULL WHERE happened_at < ? AND sender IS NOT NULL",
        now.minus(SUMMARY_RETENTION).toEpochMilli());
  }

  /** Returns a mutable list of the values for {@link #COLUMNS}, in that order. */
  static List<@Nullable Object> toColumnValues(HistoryEvent event) {
    MessageSummary summary = event.summary();
    return new ArrayList<>(
        Arrays.asList(
            event.time().toEpochMilli(),
            event.kind().getStoredName(),
            event.fingerprint(),
            event.previousLabel().name(),
            event.label().name(),
            event.folder(),
            event.spamProbability(),
            event.overrideReason().getStoredName(),
            summary == null ? null : summary.sender(),
            summary == null ? null : summary.subject(),
            event.markedRead()));
  }

  static HistoryEvent readEvent(ResultSet row) throws SQLException {
    String sender = row.getString("sender");
    return new HistoryEvent(
        Instant.ofEpochMilli(row.getLong("happened_at")),
        StoredName.parseConstant(HistoryEvent.Kind.class, row.getString("event")),
        row.getLong("fingerprint"),
        new Label(row.getString("from_label")),
        new Label(row.getString("label")),
        row.getString("folder"),
        row.getObject("spam_probability", Double.class),
        StoredName.parseConstant(OverrideReason.class, row.getString("overrule")),
        sender == null ? null : new MessageSummary(sender, row.getString("subject")),
        row.getBoolean("marked_read"));
  }

  private Map<HistoryEvent.Kind, Long> queryCountsByKind(String sql, Object... parameters) {
    Map<HistoryEvent.Kind, Long> countsByKind = new EnumMap<>(HistoryEvent.Kind.class);
    EnumSet.allOf(HistoryEvent.Kind.class).forEach(kind -> countsByKind.put(kind, 0L));
    connection.forEachRow(
        sql,
        row ->
            countsByKind.merge(
                StoredName.parseConstant(HistoryEvent.Kind.class, row.getString(1)),
                row.getLong(2),
                Long::sum),
        parameters);
    return countsByKind;
  }
}
