package mailsift.persistence;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stores the tokens of the examples as IDs in a {@link TokenDictionary}. Examples are evicted
 * roughly in insertion order, at different rates for spam and ham. Each binary class therefore
 * fills its own sequence of dictionaries (odd IDs for spam), and old ones become unreferenced.
 */
final class TokenTables {
  /** A dictionary is sparse when less than {@code 1 / SPARSE_DIVISOR} of its examples remain. */
  private static final int SPARSE_DIVISOR = 3;

  private static final int MAX_ROWS_PER_STEP = 100;

  private final H2Connection connection;

  private final Map<Integer, TokenDictionary> dictionaries = new HashMap<>();
  private final Map<Boolean, Integer> currentIdsByBinaryClass = new HashMap<>();

  /** Whether a dictionary may have become sparse. */
  private boolean hasDeletedTokens;

  TokenTables(H2Connection connection) {
    this.connection = connection;
  }

  /** The result decodes without the connection, as long as no tokens are saved meanwhile. */
  Supplier<long[][]> prefetchTokens(long exampleId) {
    String sql = "SELECT dictionary, numbers FROM lesson_tokens WHERE lesson = ?";
    return connection
        .<Supplier<long[][]>>query(
            sql,
            row -> {
              TokenDictionary dictionary = getDictionary(row.getInt(1));
              byte[] tokenIds = row.getBytes(2);
              return () -> connection.decodeStoredValue(() -> dictionary.decode(tokenIds));
            },
            exampleId)
        .getFirst();
  }

  void saveTokens(long exampleId, boolean isSpam, long[][] tokensByField) {
    int dictionaryId = getCurrentDictionaryId(isSpam);
    if (getDictionary(dictionaryId).isFull()) {
      dictionaryId += 2;
      currentIdsByBinaryClass.put(isSpam, dictionaryId);
    }
    TokenDictionary dictionary = getDictionary(dictionaryId);
    TokenDictionary.Encoded encoded = dictionary.encode(tokensByField);
    connection.update(
        "INSERT INTO dictionary_part VALUES (?, ?, ?)",
        dictionaryId,
        dictionary.getPartCount(),
        encoded.part());
    connection.update(
        "MERGE INTO lesson_tokens VALUES (?, ?, ?)", exampleId, dictionaryId, encoded.tokenIds());
  }

  void deleteTokens(long exampleId) {
    hasDeletedTokens = true;
    connection.update("DELETE FROM lesson_tokens WHERE lesson = ?", exampleId);
  }

  /**
   * Re-encodes a batch of examples from a sparse dictionary, or deletes a batch of its parts once
   * no example remains. Corrections are evicted last, and would otherwise keep every dictionary
   * referenced.
   *
   * @return false if there is nothing to compact
   */
  boolean runCompactionStep() {
    Integer sparseId = hasDeletedTokens ? findSparseDictionaryId() : null;
    if (sparseId == null) {
      hasDeletedTokens = false;
      return false;
    }
    List<Long> remainingExampleIds =
        connection.query(
            "SELECT lesson FROM lesson_tokens WHERE dictionary = ? LIMIT " + MAX_ROWS_PER_STEP,
            row -> row.getLong(1),
            sparseId);
    remainingExampleIds.forEach(
        exampleId -> saveTokens(exampleId, sparseId % 2 == 1, prefetchTokens(exampleId).get()));
    if (remainingExampleIds.isEmpty()) {
      dictionaries.remove(sparseId);
      connection.update(
          "DELETE FROM dictionary_part WHERE dictionary = ? LIMIT " + MAX_ROWS_PER_STEP, sparseId);
    }
    return true;
  }

  /** Frees the dictionaries. Must be called after a rollback, whose tokens they may hold. */
  void releaseCaches() {
    dictionaries.clear();
    currentIdsByBinaryClass.clear();
    hasDeletedTokens = false;
  }

  private @Nullable Integer findSparseDictionaryId() {
    String sql =
        "SELECT dictionary FROM dictionary_part p GROUP BY dictionary"
            + " HAVING COUNT(*) > ? * (SELECT COUNT(*) FROM lesson_tokens t WHERE t.dictionary = p.dictionary)";
    return connection.query(sql, row -> row.getInt(1), SPARSE_DIVISOR).stream()
        .filter(dictionaryId -> dictionaryId != getCurrentDictionaryId(dictionaryId % 2 == 1))
        .findFirst()
        .orElse(null);
  }

  private int getCurrentDictionaryId(boolean isSpam) {
    int parity = isSpam ? 1 : 0;
    String sql = "SELECT MAX(dictionary) FROM dictionary_part WHERE MOD(dictionary, 2) = ?";
    return currentIdsByBinaryClass.computeIfAbsent(
        isSpam, _ -> (int) Math.max(parity, connection.queryLong(sql, parity)));
  }

  private TokenDictionary getDictionary(int dictionaryId) {
    return dictionaries.computeIfAbsent(
        dictionaryId,
        _ -> {
          TokenDictionary dictionary = new TokenDictionary();
          connection.forEachRow(
              "SELECT tokens FROM dictionary_part WHERE dictionary = ? ORDER BY dictionary, part",
              row -> dictionary.appendPart(row.getBytes(1)),
              dictionaryId);
          return dictionary;
        });
  }
}
