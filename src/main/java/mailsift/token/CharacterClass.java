package mailsift.token;

import java.lang.Character.UnicodeScript;
import java.util.Set;

/**
 * Classifies characters for word splitting. The result packs these flags above the 16 bits of the
 * case-folded character.
 */
final class CharacterClass {
  /** Only makes the class of NUL nonzero, as {@link #CACHE} requires. */
  private static final int SPACE = 1 << 16;

  static final int PUNCTUATION = 1 << 17;

  /** A letter of an unspaced script, which is tokenized as a one-character word. */
  static final int STANDALONE = 1 << 18;

  static final int WORD = 1 << 19;

  /** Always set together with {@link #WORD}. */
  static final int DIGIT = 1 << 20;

  /** A symbol by its category, but it renders as a space. */
  private static final char BRAILLE_BLANK = 0x2800;

  /**
   * Scripts without spaces between words. Each character is a word, so word pairs are character
   * bigrams.
   */
  private static final Set<String> UNSPACED_SCRIPTS =
      Set.of("HAN", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR");

  /**
   * Filled lazily; 0 means not computed. The data race is benign, because all threads compute the
   * same value.
   */
  private static final int[] CACHE = new int[Character.MAX_VALUE + 1];

  private CharacterClass() {}

  static int classify(char character) {
    return CACHE[character] != 0 ? CACHE[character] : computeAndCache(character);
  }

  static boolean hasFlag(int characterClass, int flag) {
    return (characterClass & flag) != 0;
  }

  private static int computeAndCache(char character) {
    int characterClass = computeFlags(character) | TextNormalizer.foldCase(character);
    CACHE[character] = characterClass;
    return characterClass;
  }

  private static int computeFlags(char character) {
    if (Character.isDigit(character)) {
      return WORD | DIGIT;
    }
    if (!Character.isLetter(character)) {
      return character <= ' ' || character == BRAILLE_BLANK ? SPACE : PUNCTUATION;
    }
    return character > 0xFF && UNSPACED_SCRIPTS.contains(UnicodeScript.of(character).name())
        ? STANDALONE
        : WORD;
  }
}
