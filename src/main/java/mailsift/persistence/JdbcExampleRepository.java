package mailsift.persistence;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import mailsift.classifier.ClassifierState;
import mailsift.classifier.Label;
import mailsift.mail.SenderAuthentication;
import mailsift.model.ExampleRepository;
import mailsift.model.LabelSource;
import mailsift.model.SenderIdentity;
import mailsift.model.TokenizerVersions;
import mailsift.model.TrainingExample;
import mailsift.util.TransactionRunner;
import org.jspecify.annotations.Nullable;

/**
 * Stores training examples in the {@code lesson} table. Eviction moves an example to {@code
 * retired_lesson}, except for a spam correction, whose sender is still needed.
 */
final class JdbcExampleRepository implements ExampleRepository {
  /** {@link LabelSource#isSpamCorrection}, as a prefix so that it is one range of an index. */
  private static final String IS_SPAM_CORRECTION = "reason LIKE 'DRAGGED%'";

  private static final String SELECT_ID = "SELECT id FROM lesson WHERE fingerprint = ?";

  private static final String SELECT_EVICTED = "SELECT * FROM retired_lesson WHERE fingerprint = ?";

  private final H2Connection connection;
  private final ClassifierStateTables stateTables;
  private final TokenTables tokenTables;
  private final TransactionRunner transactions;
  private final LazyKeySet correctedSenders;
  private final LazyKeySet correctedDomains;

  // Loaded lazily and cached, since every sync cycle would otherwise scan the table.
  private @Nullable Map<Long, TrainingExample> retainedByFingerprint;
  private @Nullable Map<Label, Long> countsByLabel;
  private final Map<String, Map<Label, Long>> retainedCountsByVersion = new HashMap<>();
  private @Nullable String modelSignature;

  JdbcExampleRepository(
      H2Connection connection,
      ClassifierStateTables stateTables,
      TokenTables tokenTables,
      TransactionRunner transactions) {
    this.connection = connection;
    this.stateTables = stateTables;
    this.tokenTables = tokenTables;
    this.transactions = transactions;
    correctedSenders =
        new LazyKeySet(connection, "SELECT sender FROM lesson WHERE " + IS_SPAM_CORRECTION);
    correctedDomains =
        new LazyKeySet(connection, "SELECT sender_domain FROM lesson WHERE " + IS_SPAM_CORRECTION);
  }

  /** Discards the cached values, which may hold changes that were rolled back. */
  void invalidateCache() {
    modelSignature = null;
    invalidateCounts();
    releaseExamples();
  }

  /** Keeps only the small cached values, which a sync cycle without changes needs. */
  void releaseExamples() {
    correctedSenders.invalidateCache();
    correctedDomains.invalidateCache();
    retainedByFingerprint = null;
  }

  private void invalidateCounts() {
    countsByLabel = null;
    retainedCountsByVersion.clear();
  }

  @Override
  public <T> T callInTransaction(Supplier<T> action) {
    return transactions.callInTransaction(action);
  }

  @Override
  public ClassifierState getClassifierState() {
    return stateTables.getState();
  }

  @Override
  public String getModelSignature() {
    synchronized (connection) {
      if (modelSignature == null) {
        modelSignature =
            connection.query("SELECT name FROM setup", row -> row.getString(1)).getFirst();
      }
      return modelSignature;
    }
  }

  @Override
  public void saveModelSignature(String signature) {
    connection.update("UPDATE setup SET name = ?", signature);
    modelSignature = signature;
  }

  @Override
  public @Nullable TrainingExample find(long fingerprint) {
    TrainingExample example =
        connection.queryFirst(
            "SELECT * FROM lesson WHERE fingerprint = ?", ExampleColumns::readExample, fingerprint);
    return example != null
        ? example
        : connection.queryFirst(SELECT_EVICTED, ExampleColumns::readEvictedExample, fingerprint);
  }

  @Override
  public List<TrainingExample> findCorrectionsBySender(long keyHash) {
    return correctedSenders.mightContain(keyHash) ? findCorrections("sender", keyHash) : List.of();
  }

  @Override
  public List<TrainingExample> findCorrectionsByDomain(long domainHash) {
    return correctedDomains.mightContain(domainHash)
        ? findCorrections("sender_domain", domainHash)
        : List.of();
  }

  private List<TrainingExample> findCorrections(String hashColumn, long hash) {
    return connection.query(
        "SELECT * FROM lesson WHERE "
            + hashColumn
            + " = ? AND "
            + IS_SPAM_CORRECTION
            + " ORDER BY id DESC",
        ExampleColumns::readExample,
        hash);
  }

  @Override
  public List<TrainingExample> findByDomain(long domainHash) {
    return connection.query(
        "SELECT * FROM lesson WHERE sender_domain = ? AND scheme IS NOT NULL",
        ExampleColumns::readExample,
        domainHash);
  }

  @Override
  public Supplier<long[][]> prefetchTokens(TrainingExample example) {
    return callInTransaction(() -> tokenTables.prefetchTokens(findId(example)));
  }

  @Override
  public List<TrainingExample> findRetained() {
    synchronized (connection) {
      return List.copyOf(getRetainedByFingerprint().values());
    }
  }

  @Override
  public List<TrainingExample> findOutdated(String tokenizerVersion) {
    return connection.query(
        "SELECT * FROM lesson WHERE scheme <> ?", ExampleColumns::readExample, tokenizerVersion);
  }

  @Override
  public boolean hasPendingUpdates(String tokenizerVersion) {
    return connection
        .query(
            "SELECT DISTINCT scheme FROM lesson WHERE turn IS NULL",
            row -> TokenizerVersions.areCompatible(row.getString(1), tokenizerVersion))
        .contains(true);
  }

  @Override
  public Map<Label, Long> countByLabel() {
    synchronized (connection) {
      if (countsByLabel == null) {
        Map<Label, Long> loaded = new TreeMap<>();
        connection.forEachRow(
            "SELECT label, COUNT(*) FROM lesson GROUP BY label"
                + " UNION ALL SELECT label, amount FROM forgotten WHERE kind = 'LESSON' AND amount > 0",
            row -> loaded.merge(new Label(row.getString(1)), row.getLong(2), Long::sum));
        countsByLabel = Collections.unmodifiableMap(loaded);
      }
      return countsByLabel;
    }
  }

  @Override
  public Map<Label, Long> countRetainedByLabel(String tokenizerVersion) {
    synchronized (connection) {
      return retainedCountsByVersion.computeIfAbsent(
          tokenizerVersion,
          _ ->
              getRetainedByFingerprint().values().stream()
                  .filter(example ->
                      TokenizerVersions.areCompatible(example.tokenizerVersion(), tokenizerVersion))
                  .collect(groupingBy(TrainingExample::label, TreeMap::new, counting())));
    }
  }

  @Override
  public void insert(TrainingExample example, long[][] tokens) {
    saveExample(connection.queryLong("SELECT MAX(id) FROM lesson") + 1, example, tokens);
  }

  @Override
  public void replace(TrainingExample example, long[][] tokens) {
    long id = findId(example);
    deleteRow(id);
    saveExample(id, example, tokens);
  }

  private void saveExample(long id, TrainingExample example, long[][] tokens) {
    SenderIdentity sender = example.sender();
    SenderAuthentication authentication = sender.authentication();
    invalidateCounts();
    if (example.source().isSpamCorrection()) {
      correctedSenders.add(sender.keyHash());
      correctedDomains.add(sender.domainHash());
    }
    connection.update(
        "INSERT INTO lesson (id, fingerprint, sender, sender_domain, authentication, category, mailing_list, label, reason, scheme) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        example.fingerprint(),
        sender.keyHash(),
        sender.domainHash(),
        authentication == null ? null : authentication.getStoredName(),
        sender.category().getStoredName(),
        sender.listHash(),
        example.label().name(),
        example.source().getStoredName(),
        example.tokenizerVersion());
    getRetainedByFingerprint().put(example.fingerprint(), example);
    tokenTables.saveTokens(id, example.label().isSpam(), tokens);
  }

  @Override
  public List<Long> insertEvictedIfAbsent(Set<Long> fingerprints, Label label, LabelSource source) {
    List<Long> existingFingerprints =
        connection.query(
            "SELECT fingerprint FROM lesson WHERE fingerprint = ANY(?1)"
                + " UNION ALL SELECT fingerprint FROM retired_lesson WHERE fingerprint = ANY(?1)",
            row -> row.getLong(1),
            (Object) fingerprints.toArray(Long[]::new));
    Set<Long> newFingerprints = new TreeSet<>(fingerprints);
    existingFingerprints.forEach(newFingerprints::remove);
    insertEvicted(newFingerprints, label, source);
    return existingFingerprints;
  }

  private void insertEvicted(Collection<Long> fingerprints, Label label, LabelSource source) {
    invalidateCounts();
    for (long fingerprint : fingerprints) {
      connection.update(
          "INSERT INTO retired_lesson VALUES (?, ?, ?)",
          fingerprint,
          label.name(),
          source.getStoredName());
    }
    PurgedRowCount.ofExamples(label, fingerprints.size()).addToStoredTotal(connection);
  }

  @Override
  public void update(TrainingExample example) {
    invalidateCounts();
    if (example.tokenizerVersion() == null && !example.source().isSpamCorrection()) {
      delete(example);
      insertEvicted(List.of(example.fingerprint()), example.label(), example.source());
      return;
    }
    if (example.tokenizerVersion() == null) {
      tokenTables.deleteTokens(findId(example));
      getRetainedByFingerprint().remove(example.fingerprint());
    } else {
      getRetainedByFingerprint().replace(example.fingerprint(), example);
    }
    List<@Nullable Object> values = ModelUpdateColumns.toColumnValues(example.update());
    values.addAll(
        Arrays.asList(
            example.label().name(),
            example.tokenizerVersion(),
            example.fromFullRetraining(),
            example.fingerprint()));
    connection.update(
        "UPDATE lesson SET "
            + ModelUpdateColumns.ASSIGNMENTS
            + ", label = ?, scheme = ?, replayed = ? WHERE fingerprint = ?",
        values.toArray());
  }

  @Override
  public void delete(TrainingExample example) {
    getRetainedByFingerprint().remove(example.fingerprint());
    invalidateCounts();
    for (long id : connection.query(SELECT_ID, row -> row.getLong(1), example.fingerprint())) {
      deleteRow(id);
    }
    for (TrainingExample evictedExample :
        connection.query(
            SELECT_EVICTED, ExampleColumns::readEvictedExample, example.fingerprint())) {
      connection.update(
          "DELETE FROM retired_lesson WHERE fingerprint = ?", evictedExample.fingerprint());
      PurgedRowCount.ofExamples(evictedExample.label(), -1).addToStoredTotal(connection);
    }
  }

  private void deleteRow(long id) {
    tokenTables.deleteTokens(id);
    connection.update("DELETE FROM lesson WHERE id = ?", id);
  }

  private long findId(TrainingExample example) {
    return connection.queryLong(SELECT_ID, example.fingerprint());
  }

  private Map<Long, TrainingExample> getRetainedByFingerprint() {
    if (retainedByFingerprint == null) {
      Map<Long, TrainingExample> loaded = new LinkedHashMap<>();
      connection
          .query(
              "SELECT * FROM lesson WHERE scheme IS NOT NULL ORDER BY id",
              ExampleColumns::readExample)
          .forEach(example -> loaded.put(example.fingerprint(), example));
      retainedByFingerprint = loaded;
    }
    return retainedByFingerprint;
  }
}
