package mailsift.token;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the token set of each field of one message. Hashes are salted with the field index and a
 * {@code context} value, so no token occurs in two fields.
 */
final class TokenSetBuilder {
  static final int NGRAM_LENGTH = Long.SIZE / Character.SIZE;

  /** In order of occurrence, with duplicates. */
  private final LongArrayList[] tokensByField = new LongArrayList[TokenField.values().length];

  private final boolean includesFolderFields;

  /** Receives the text of each token. Null if only the hashes are needed, as for most messages. */
  private final @Nullable Map<Long, String> tokenTexts;

  /**
   * The origin of the next tokens, such as a header name, which prefixes their texts. Empty for the
   * body.
   */
  String tokenSource = "";

  TokenSetBuilder(boolean includesFolderFields, @Nullable Map<Long, String> tokenTexts) {
    this.includesFolderFields = includesFolderFields;
    this.tokenTexts = tokenTexts;
    Arrays.setAll(tokensByField, _ -> new LongArrayList());
  }

  boolean includesField(TokenField field) {
    return includesFolderFields || field.isUsedForSpam();
  }

  void add(TokenField field, long context, long token, String text) {
    recordTokenText(add(field, computeSalt(field, context), token), text);
  }

  void add(TokenField field, long context, String text) {
    add(field, context, TokenHasher.hash(text), text);
  }

  void add(TokenField field, long context, char[] text, int from, int to) {
    long hash = add(field, computeSalt(field, context), TokenHasher.hash(text, from, to));
    if (tokenTexts != null) {
      recordTokenText(hash, new String(text, from, to - from));
    }
  }

  void addUnigrams(TokenField field, long context, WordSequence words) {
    addLeadingUnigrams(field, context, words, words.size());
  }

  void addLeadingUnigrams(TokenField field, long context, WordSequence words, int maxWords) {
    if (!includesField(field)) {
      return;
    }
    long salt = computeSalt(field, context);
    int wordCount = Math.min(maxWords, words.size());
    ensureCapacity(field, wordCount);
    for (int i = 0; i < wordCount; i++) {
      long hash = add(field, salt, words.getHash(i));
      if (tokenTexts != null) {
        recordTokenText(hash, words.getText(i));
      }
    }
  }

  /**
   * Adds the bigrams of {@code words}. The first word is paired with a start marker, so that a
   * single word still yields a token.
   */
  void addBigrams(TokenField field, long context, WordSequence words) {
    long salt = computeSalt(field, context);
    ensureCapacity(field, words.size());
    for (int i = 0; i < words.size(); i++) {
      long hash = add(field, salt + (i == 0 ? 0 : words.getHash(i - 1)), words.getHash(i));
      if (tokenTexts != null) {
        recordTokenText(hash, (i == 0 ? "" : words.getText(i - 1) + " ") + words.getText(i));
      }
    }
  }

  /** Adds every character 4-gram of {@code text}. Four chars fit exactly in a long. */
  void addNgrams(TokenField field, char[] text) {
    long salt = computeSalt(field, 0);
    long packedNgram = 0;
    ensureCapacity(field, text.length);
    for (int end = 1; end <= text.length; end++) {
      packedNgram = packedNgram << Character.SIZE | text[end - 1];
      if (end >= NGRAM_LENGTH) {
        long hash = add(field, salt, packedNgram);
        if (tokenTexts != null) {
          recordTokenText(hash, new String(text, end - NGRAM_LENGTH, NGRAM_LENGTH));
        }
      }
    }
  }

  long[][] toArrays() {
    DuplicateFilter filter = new DuplicateFilter(tokensByField);
    long[][] arrays = new long[tokensByField.length][];
    for (int field = 0; field < arrays.length; field++) {
      arrays[field] = filter.selectFirstOccurrences(tokensByField[field]);
    }
    return arrays;
  }

  private void ensureCapacity(TokenField field, int additionalCount) {
    LongArrayList fieldTokens = tokensByField[field.getIndex()];
    int requiredCapacity = fieldTokens.size() + additionalCount;
    if (requiredCapacity > fieldTokens.elements().length) {
      fieldTokens.ensureCapacity(Math.max(128, requiredCapacity + fieldTokens.size()));
    }
  }

  private static long computeSalt(TokenField field, long context) {
    return TokenHasher.combine(field.getIndex() + 1L, context);
  }

  private long add(TokenField field, long salt, long token) {
    long hash = TokenHasher.combine(salt, token);
    tokensByField[field.getIndex()].add(hash);
    return hash;
  }

  private void recordTokenText(long hash, String text) {
    if (tokenTexts != null) {
      tokenTexts.put(hash, tokenSource.isEmpty() ? text : tokenSource + ": " + text);
    }
  }
}
