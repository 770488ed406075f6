package mailsift.config;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.util.ByteOrderMark;
import mailsift.util.MailsiftException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Java properties file, but rejects what {@link Properties} accepts silently: unknown keys,
 * duplicate keys and backslashes that it would drop. Error messages never quote a line, because it
 * may contain a password. An error in an {@code account.NAME.KEY} line is recorded for that account
 * instead of being thrown.
 */
final class PropertiesFile {
  private static final Pattern COMMENT_OR_BLANK = Pattern.compile("\\s*([#!].*)?", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\ :=#!]|u\\p{XDigit}{4})");
  private static final Pattern ASSIGNMENT = Pattern.compile("[\\w.-]+\\s*[=:].*");

  private static final Pattern ACCOUNT_KEY = Pattern.compile("(?i)account\\.([^.]*)\\.(.*)");

  private static final Pattern ACCOUNT_LINE =
      Pattern.compile("(?is)account\\.(" + AccountsConfig.NAME_PATTERN + ")\\..*");

  /**
   * A comment, a blank line or an assignment with its continuation lines.
   *
   * @param text the original text, including line terminators
   * @param commonKey the key, if it has no account prefix
   */
  private record Entry(String text, @Nullable String accountName, @Nullable SettingKey commonKey) {}

  private final Path file;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<SettingKey, String> commonValues = new EnumMap<>(SettingKey.class);
  private final Map<String, Map<SettingKey, String>> valuesByAccount = new LinkedHashMap<>();
  private final Map<String, MailsiftException> errorsByAccount = new HashMap<>();
  private boolean afterEmptyPassword;

  private PropertiesFile(Path file, String text) {
    this.file = file;
    parseLines(List.of(text.split("(?<=\n)|(?<=\r)(?!\n)", -1)));
  }

  static PropertiesFile createEmpty(Path file) {
    return new PropertiesFile(file, "");
  }

  static PropertiesFile read(Path file) {
    try {
      return new PropertiesFile(file, ByteOrderMark.readStripped(file));
    } catch (IOException e) {
      throw MailsiftException.ofConfiguration(
          "Cannot read the settings in %s: %s. Name a UTF-8 properties file with --config."
              .formatted(file, MailsiftException.describeIoFailure(e)));
    }
  }

  String getText() {
    return joinEntries(_ -> true);
  }

  PropertiesFile withoutAccount(String name) {
    return new PropertiesFile(file, joinEntries(entry -> !name.equals(entry.accountName())));
  }

  PropertiesFile withoutCommonKey(SettingKey key) {
    return new PropertiesFile(file, joinEntries(entry -> entry.commonKey() != key));
  }

  private String joinEntries(Predicate<Entry> isIncluded) {
    return entries.stream().filter(isIncluded).map(Entry::text).collect(joining());
  }

  /** Returns the first error in the lines of the account {@code name}. */
  Optional<MailsiftException> findAccountError(String name) {
    return Optional.ofNullable(errorsByAccount.get(name));
  }

  Path getPath() {
    return file;
  }

  /** Returns the values of the keys without an account prefix. */
  Map<SettingKey, String> getCommonValues() {
    return commonValues;
  }

  /** Returns the values of the {@code account.NAME.KEY} keys, by account name. */
  Map<String, Map<SettingKey, String>> getValuesByAccount() {
    return valuesByAccount;
  }

  /** Each of {@code rawLines} ends with its line terminator, if it has one. */
  private void parseLines(List<String> rawLines) {
    List<String> lines = rawLines.stream().map(line -> line.replaceAll("[\r\n]", "")).toList();
    for (int i = 0; i < lines.size(); i++) {
      int startIndex = i;
      String line = lines.get(i).replaceFirst("^\\h+", "");
      // Text copied from a web page may contain no-break spaces.
      line = line.replaceFirst("^([\\w.-]+)\\h+([=:])", "$1 $2");
      if (COMMENT_OR_BLANK.matcher(line).matches()) {
        entries.add(new Entry(rawLines.get(i), null, null));
        continue;
      }
      while (removeEscapes(line).endsWith("\\")
          && hasNextLine(rawLines, i)
          && !isPasswordLine(line)) {
        line = line.substring(0, line.length() - 1) + lines.get(++i).stripLeading();
      }
      entries.add(
          parseEntry(startIndex + 1, line, String.join("", rawLines.subList(startIndex, i + 1))));
    }
  }

  /** The text after the last line terminator is no line if it is empty. */
  private static boolean hasNextLine(List<String> rawLines, int index) {
    return index + 1 < rawLines.size() && !rawLines.get(index + 1).isEmpty();
  }

  private Entry parseEntry(int lineNumber, String line, String text) {
    Matcher accountMatcher = ACCOUNT_LINE.matcher(line);
    if (!accountMatcher.matches()) {
      return new Entry(text, null, parseAssignment(lineNumber, line));
    }
    String accountName = accountMatcher.group(1).toLowerCase(Locale.ROOT);
    try {
      SettingKey _ = parseAssignment(lineNumber, line);
    } catch (MailsiftException e) {
      if (afterEmptyPassword) {
        // The line may be the password, which must not be shown as an account name.
        throw e;
      }
      valuesByAccount.putIfAbsent(accountName, new EnumMap<>(SettingKey.class));
      errorsByAccount.putIfAbsent(accountName, e);
      afterEmptyPassword = line.matches("(?i).*password\\s*[=:]\\s*");
    }
    return new Entry(text, accountName, null);
  }

  /** Returns the key that {@code line} sets, or null if it is empty after joining continuations. */
  private @Nullable SettingKey parseAssignment(int lineNumber, String line) {
    if (removeEscapes(line).contains("\\")) {
      throw createLineError(lineNumber, "a single backslash would be lost. Write it twice.");
    }
    // A password on its own line parses as an unknown key, which the error must not quote.
    boolean mayShowName = ASSIGNMENT.matcher(line).matches() && !afterEmptyPassword;
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return properties.stringPropertyNames().stream()
        .findFirst()
        .map(name -> addSetting(lineNumber, name, properties.getProperty(name, ""), mayShowName))
        .orElse(null);
  }

  private SettingKey addSetting(int lineNumber, String name, String value, boolean mayShowName) {
    Matcher accountKeyMatcher = ACCOUNT_KEY.matcher(name);
    String unprefixedName = accountKeyMatcher.matches() ? accountKeyMatcher.group(2) : name;
    String prefix = name.substring(0, name.length() - unprefixedName.length());
    SettingKey key =
        SettingKey.findByName(unprefixedName)
            .orElseThrow(
                () -> createUnknownKeyError(lineNumber, prefix, unprefixedName, mayShowName));
    Map<SettingKey, String> values =
        accountKeyMatcher.matches()
            ? getOrCreateAccountValues(lineNumber, accountKeyMatcher.group(1), key)
            : commonValues;
    if (values.put(key, value) != null) {
      throw createLineError(
          lineNumber, prefix + key + " is set for the second time. Remove one of the two.");
    }
    afterEmptyPassword = key == SettingKey.IMAP_PASSWORD && value.isEmpty();
    return key;
  }

  private Map<SettingKey, String> getOrCreateAccountValues(
      int lineNumber, String name, SettingKey key) {
    if (SettingKey.SHARED_KEYS.contains(key)) {
      throw createLineError(
          lineNumber,
          "all accounts share one %s. Set it without the account prefix.".formatted(key));
    }
    String accountName = name.toLowerCase(Locale.ROOT);
    if (!AccountsConfig.NAME_PATTERN.matcher(accountName).matches()) {
      throw createLineError(lineNumber, AccountsConfig.INVALID_NAME_MESSAGE);
    }
    return valuesByAccount.computeIfAbsent(accountName, _ -> new EnumMap<>(SettingKey.class));
  }

  private MailsiftException createUnknownKeyError(
      int lineNumber, String prefix, String name, boolean mayShowName) {
    if (mayShowName && SettingKey.endsWithKey(name)) {
      return createLineError(
          lineNumber,
          "%s%s is not a setting. Write KEY, or account.NAME.KEY with no dot in NAME."
              .formatted(prefix, name));
    }
    String remedy =
        SettingKey.findMostSimilar(name)
            .map(key -> "Did you mean " + (mayShowName ? prefix : "") + key + "?")
            .orElse(
                "The settings are "
                    + Arrays.toString(SettingKey.values()).replaceAll("[\\[\\]]", "")
                    + ".");
    return createLineError(
        lineNumber, (mayShowName ? prefix + name : "this") + " is not a setting. " + remedy);
  }

  private MailsiftException createLineError(int lineNumber, String text) {
    return MailsiftException.ofConfiguration("%s, line %d: %s".formatted(file, lineNumber, text));
  }

  /** A trailing backslash in a password must not be parsed as a line continuation. */
  private static boolean isPasswordLine(String line) {
    return line.matches("(?is)(account\\.[^.]*\\.)?imap\\.password[\\s=:].*");
  }

  private static String removeEscapes(String line) {
    return ESCAPE.matcher(line).replaceAll("");
  }
}
