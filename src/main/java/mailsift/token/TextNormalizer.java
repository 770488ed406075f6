package mailsift.token;

import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes text: applies NFKD, removes combining marks and format characters, and folds case and
 * homoglyphs.
 */
final class TextNormalizer {
  /** Filled lazily. The data race is benign, because all threads compute the same value. */
  private static final @Nullable String[] DECOMPOSITION_CACHE = new String[Character.MAX_VALUE + 1];

  private TextNormalizer() {}

  /**
   * The first step, which may change the length of {@code text}. {@link #foldCase} is the second.
   */
  static char[] normalize(String text) {
    char[] characters = text.toCharArray();
    return findNonAscii(characters, 0) == characters.length
        ? characters
        : foldMixedScriptWords(decomposeText(characters));
  }

  static char foldCase(char character) {
    char lowerCase = Character.toLowerCase(character);
    return lowerCase < 0x80 ? lowerCase : (char) Confusables.SHARED_WITH_LATIN.fold(lowerCase);
  }

  /**
   * Decomposes one code point at a time, because {@link Normalizer} reorders a run of combining
   * marks in quadratic time.
   */
  private static char[] decomposeText(char[] text) {
    StringBuilder result = new StringBuilder(text.length);
    int start = 0;
    for (int index; (index = findNonAscii(text, start)) < text.length; ) {
      int codePoint = Character.codePointAt(text, index);
      result
          .append(text, start, index - start)
          .append(
              codePoint < DECOMPOSITION_CACHE.length
                  ? getCachedDecomposition(codePoint)
                  : decomposeCodePoint(codePoint));
      start = index + Character.charCount(codePoint);
    }
    return result.append(text, start, text.length - start).toString().toCharArray();
  }

  /** Returns the index of the first non-ASCII character from {@code start}, or the length. */
  private static int findNonAscii(char[] text, int start) {
    int index = start;
    while (index < text.length && text[index] < 0x80) {
      index++;
    }
    return index;
  }

  private static String getCachedDecomposition(int codePoint) {
    String decomposition = DECOMPOSITION_CACHE[codePoint];
    if (decomposition == null) {
      decomposition = decomposeCodePoint(codePoint);
      DECOMPOSITION_CACHE[codePoint] = decomposition;
    }
    return decomposition;
  }

  private static String decomposeCodePoint(int codePoint) {
    StringBuilder decomposition = new StringBuilder();
    if (!isMarkOrInvisible(codePoint)) {
      Normalizer.normalize(
              Character.toString(Confusables.RARE.fold(codePoint)), Normalizer.Form.NFKD)
          .codePoints()
          .filter(component -> !isMarkOrInvisible(component))
          .map(Confusables.RARE::fold)
          // foldCase converts BMP characters later, but cannot convert surrogate pairs.
          .map(component ->
              Character.isBmpCodePoint(component) ? component : Character.toLowerCase(component))
          .forEach(decomposition::appendCodePoint);
    }
    return decomposition.toString();
  }

  /**
   * Folds the words that mix ASCII letters with letters that all resemble one. A word of another
   * script is unchanged, so that its normal form is independent of case.
   */
  private static char[] foldMixedScriptWords(char[] text) {
    for (int start, end = -1; (start = findNonAscii(text, end + 1)) < text.length; ) {
      while (start > end + 1 && Character.isLetter(text[start - 1])) {
        start--;
      }
      int asciiCount = 0;
      for (end = start; end < text.length && Character.isLetter(text[end]); end++) {
        asciiCount += text[end] < 0x80 ? 1 : 0;
      }
      if (asciiCount > 0 && asciiCount < end - start && resemblesAscii(text, start, end)) {
        for (int i = start; i < end; i++) {
          text[i] = (char) Confusables.IN_LATIN_WORDS.fold(text[i]);
        }
      }
    }
    return text;
  }

  private static boolean resemblesAscii(char[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (foldCase((char) Confusables.IN_LATIN_WORDS.fold(text[i])) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  private static boolean isMarkOrInvisible(int codePoint) {
    int type = Character.getType(codePoint);
    return type == Character.FORMAT
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK;
  }
}
