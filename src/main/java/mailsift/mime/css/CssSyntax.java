package mailsift.mime.css;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.select.Selector;

/** Scans CSS text in linear time, skipping strings, escapes and bracketed blocks. */
final class CssSyntax {
  static final String WHITESPACE = " \t\r\n\f";

  /** Limits the recursion into nested rules, selectors, conditions and variables. */
  static final int MAX_NESTING_DEPTH = 8;

  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\p{XDigit}{1,6}\\s?|.)");

  private CssSyntax() {}

  /**
   * Returns the index of the first top-level delimiter, or the length of {@code text}. No delimiter
   * may be a letter.
   */
  static int findDelimiter(String text, int start, String delimiters) {
    int index = start;
    while (index < text.length()) {
      char character = text.charAt(index);
      if (character >= 'a' && character <= 'z') {
        index++;
      } else if (delimiters.indexOf(character) < 0) {
        index = skipComponent(text, index);
      } else {
        break;
      }
    }
    return index;
  }

  /** Splits at top-level delimiters, and returns the trimmed parts that are not empty. */
  static List<String> split(String text, String delimiters) {
    List<String> parts = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int end = findDelimiter(text, start, delimiters);
      String part = text.substring(start, end).trim();
      if (!part.isEmpty()) {
        parts.add(part);
      }
      start = end + 1;
    }
    return parts;
  }

  /** Returns the index after the character, escape, string or block at index {@code start}. */
  static int skipComponent(String text, int start) {
    if ("([{".indexOf(text.charAt(start)) < 0) {
      return skipLiteral(text, start);
    }
    StringBuilder closingBrackets = new StringBuilder();
    int index = start;
    do {
      char character = text.charAt(index);
      int bracketIndex = "([{".indexOf(character);
      if (bracketIndex >= 0) {
        closingBrackets.append(")]}".charAt(bracketIndex));
      } else if (character == closingBrackets.charAt(closingBrackets.length() - 1)) {
        closingBrackets.setLength(closingBrackets.length() - 1);
      }
      index = skipLiteral(text, index);
    } while (index < text.length() && !closingBrackets.isEmpty());
    return index;
  }

  private static int skipLiteral(String text, int start) {
    char first = text.charAt(start);
    if (first != '"' && first != '\'') {
      return first == '\\' ? skipEscape(text, start) : start + 1;
    }
    int index = start + 1;
    while (index < text.length() && text.charAt(index) != first && text.charAt(index) != '\n') {
      index += text.charAt(index) == '\\' ? 2 : 1;
    }
    return Math.min(index + 1, text.length());
  }

  private static int skipEscape(String text, int start) {
    Matcher escape = ESCAPE.matcher(text).region(start, text.length());
    return escape.lookingAt() ? escape.end() : start + 1;
  }

  static int skipIdentifier(String text, int start) {
    int index = start;
    while (index < text.length() && isIdentifierPart(text.charAt(index))) {
      index = skipLiteral(text, index);
    }
    return index;
  }

  private static boolean isIdentifierPart(char character) {
    return character >= 0x80
        || Character.isLetterOrDigit(character)
        || "-_\\".indexOf(character) >= 0;
  }

  /** Returns the text between the first parenthesis of {@code function} and its last character. */
  static String getArguments(String function) {
    return function
        .substring(function.indexOf('(') + 1, function.length() - (function.endsWith(")") ? 1 : 0))
        .trim();
  }

  /**
   * In a shorthand, an omitted side has the value of the opposite side, or else the first value.
   */
  static <T> T getSideValue(List<T> values, int sideIndex) {
    return values.get(
        sideIndex < values.size() ? sideIndex : sideIndex == 3 && values.size() > 1 ? 1 : 0);
  }

  /** Replaces comments by spaces, and empties unquoted URLs, which may contain any character. */
  static String removeCommentsAndUrls(String text) {
    if (!text.contains("/*") && text.indexOf('(') < 0) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    int copiedLength = 0;
    for (int index = 0; index < text.length(); ) {
      char character = text.charAt(index);
      boolean isComment = character == '/' && text.startsWith("*", index + 1);
      if (isComment || (character == '(' && isUnquotedUrl(text, index))) {
        String terminator = isComment ? "*/" : ")";
        int end = text.indexOf(terminator, index + terminator.length());
        result.append(text, copiedLength, index).append(isComment ? " " : "()");
        index = end < 0 ? text.length() : end + terminator.length();
        copiedLength = index;
      } else {
        index = skipLiteral(text, index);
      }
    }
    return result.append(text, copiedLength, text.length()).toString();
  }

  private static boolean isUnquotedUrl(String text, int parenthesisIndex) {
    return text.regionMatches(true, parenthesisIndex - 3, "url", 0, 3)
        && !text.startsWith("'", parenthesisIndex + 1)
        && !text.startsWith("\"", parenthesisIndex + 1);
  }

  static String unescape(String text) {
    return text.indexOf('\\') < 0
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                escape -> Matcher.quoteReplacement(Selector.unescapeCssIdentifier(escape.group())));
  }
}
