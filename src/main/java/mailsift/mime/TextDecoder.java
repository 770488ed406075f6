package mailsift.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import mailsift.mail.LowerCase;
import org.htmlunit.cyberneko.xerces.util.StandardEncodingTranslator;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Selects the charset of text in the order of the HTML standard: byte order mark, declared label,
 * {@code <meta>} element, detection, windows-1252. Neko resolves labels, and juniversalchardet
 * detects.
 */
final class TextDecoder {
  private static final Charset DEFAULT_CHARSET = Charset.forName("windows-1252");
  private static final char ESCAPE = 0x1b;
  private static final int MAX_META_OFFSET = 16 * 1024;
  private static final int MAX_DETECTION_BYTES = 64 * 1024;
  private static final Pattern META_LABEL =
      Pattern.compile("charset\\s*+=[\\s\"']*+([\\w.:-]++)", Pattern.CASE_INSENSITIVE);

  /** The detector mistakes the isolated accents of a short Latin text for Cyrillic. */
  private static final int MIN_NON_LATIN_RUN_BYTES = 3;

  /** The names that the JDK lacks, or resolves to another charset than mail has. */
  private static final Map<String, String> JDK_NAMES =
      Map.of(
          "gbk", "GB18030",
          "euc-jp", "x-eucJP-Open",
          "iso-2022-jp", "x-windows-iso2022jp",
          "cp932", "windows-31j",
          "cp949", "x-windows-949",
          "koi8-ru", "KOI8-U",
          // The detector confuses these two, which share most lower-case letters.
          "maccyrillic", "windows-1251");

  private TextDecoder() {}

  /** {@code label} is the declared charset, or empty if there is none. */
  static Charset selectCharset(byte[] bytes, String label, boolean isHtml) {
    // US-ASCII is the default of MIME, so programs also declare it for UTF-8.
    boolean isMislabeled = label.equalsIgnoreCase(US_ASCII.name()) && isUtf8(bytes);
    return resolveLabel(UniversalDetector.detectCharsetFromBOM(bytes))
        .or(() -> isMislabeled ? Optional.empty() : resolveLabel(label))
        .or(() -> isUtf8(bytes) ? Optional.of(UTF_8) : Optional.empty())
        .or(() -> isHtml ? findMetaCharset(bytes) : Optional.empty())
        .or(() -> resolveLabel(detectLabel(bytes)))
        .orElse(DEFAULT_CHARSET);
  }

  /**
   * Decodes a header {@code value} that has one character per byte. A value that is not UTF-8 has
   * the charset {@code bodyLabel}, or is detected if that is empty.
   */
  static String decodeRawHeader(String value, String bodyLabel) {
    if (value.indexOf(ESCAPE) < 0 && value.getBytes(UTF_8).length == value.length()) {
      return value;
    }
    byte[] bytes = value.getBytes(ISO_8859_1);
    return new String(bytes, isUtf8(bytes) ? UTF_8 : selectCharset(bytes, bodyLabel, false));
  }

  /** Resolves a WHATWG label, or else any name that the JDK knows, such as {@code cp850}. */
  private static Optional<Charset> resolveLabel(@Nullable String label) {
    if (label == null || label.isEmpty()) {
      return Optional.empty();
    }
    String name = StandardEncodingTranslator.INSTANCE.encodingNameFromLabel(label);
    // Browsers refuse to decode the "replacement" encodings, but mail clients display them.
    if (name == null || name.equals(StandardEncodingTranslator.REPLACEMENT)) {
      name = LowerCase.toLowerCase(label);
    }
    return Optional.ofNullable(Charset.forName(JDK_NAMES.getOrDefault(name, name), null));
  }

  /** jsoup's own charset detection ignores the labels that the JDK lacks. */
  private static Optional<Charset> findMetaCharset(byte[] html) {
    String start = new String(html, 0, Math.min(html.length, MAX_META_OFFSET), ISO_8859_1);
    if (!LowerCase.toLowerCase(start).contains("<meta")) {
      return Optional.empty();
    }
    return META_LABEL
        .matcher(Jsoup.parse(start).getElementsByTag("meta").outerHtml())
        .results()
        .findFirst()
        .flatMap(match -> resolveLabel(match.group(1)))
        // A document whose markup is readable as ASCII is not UTF-16.
        .map(charset -> charset.name().startsWith("UTF-") ? UTF_8 : charset);
  }

  private static @Nullable String detectLabel(byte[] bytes) {
    int nonLatinIndex = findNonLatinText(bytes);
    if (nonLatinIndex < 0) {
      return null;
    }
    // Markup or padding can precede the text.
    int start = Math.max(0, nonLatinIndex - MAX_DETECTION_BYTES / 2);
    UniversalDetector detector = new UniversalDetector();
    detector.handleData(bytes, start, Math.min(bytes.length - start, MAX_DETECTION_BYTES));
    detector.dataEnd();
    return detector.getDetectedCharset();
  }

  /** Returns the index of the first escape character or run of 8-bit bytes, or -1. */
  private static int findNonLatinText(byte[] bytes) {
    int runLength = 0;
    for (int i = 0; i < bytes.length; i++) {
      runLength = bytes[i] < 0 ? runLength + 1 : 0;
      if (bytes[i] == ESCAPE) {
        return i;
      }
      if (runLength == MIN_NON_LATIN_RUN_BYTES) {
        return i + 1 - runLength;
      }
    }
    return -1;
  }

  /** ISO 2022 text is also well-formed UTF-8, but has escape sequences. */
  private static boolean isUtf8(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf(ESCAPE) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
  }
}
