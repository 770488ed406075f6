package mailsift.config;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.util.MailsiftException;
import mailsift.util.OptionValue;
import mailsift.util.SuggestedCommand;

/** Typed access to the setting values of one account. An empty value is treated as unset. */
final class SettingValues {
  private static final Pattern ADDRESS_PATTERN =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):([1-9]\\d{0,4})");

  private final Path file;
  private final String accountName;
  private final EnvironmentPaths environment;
  private final Map<SettingKey, String> values;

  SettingValues(
      Path file, String accountName, EnvironmentPaths environment, Map<SettingKey, String> values) {
    this.file = file;
    this.accountName = accountName;
    this.environment = environment;
    this.values = values;
  }

  String getAccountName() {
    return accountName;
  }

  Path getFile() {
    return file;
  }

  EnvironmentPaths getEnvironment() {
    return environment;
  }

  /** Returns the value of {@code key} with trailing spaces, which are significant in a password. */
  Optional<String> findRawString(SettingKey key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  Optional<String> findString(SettingKey key) {
    return findRawString(key)
        .map(value -> value.replaceAll("^\\h+|\\h+$", ""))
        .filter(value -> !value.isEmpty());
  }

  /** Returns the nonempty comma-separated items of {@code key}. */
  List<String> getList(SettingKey key) {
    return findString(key).stream()
        .flatMap(Pattern.compile("\\h*,\\h*")::splitAsStream)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** Returns the folder names or patterns of {@code key}. */
  List<String> getFolderList(SettingKey key) {
    return SettingKey.FOLDER_LIST_KEYS.contains(key)
        ? FolderNameSyntax.parseList(findString(key).orElse(""))
        : findString(key).stream().toList();
  }

  String requireString(SettingKey key) {
    if (values.isEmpty() && Files.notExists(file)) {
      throw MailsiftException.ofConfiguration(
          "There are no settings in %s yet. Run \"mailsift init\", or name a file with --config."
              .formatted(file));
    }
    return findString(key).orElseThrow(() -> createError(key + " is missing. Add it."));
  }

  /** Returns the base of relative paths, which is also the working directory of commands. */
  Path getConfigDirectory() {
    return file.toAbsolutePath().resolveSibling("");
  }

  Optional<Path> findPath(SettingKey key) {
    try {
      return findString(key)
          .map(value ->
              value.matches("~(/.*)?")
                  ? environment.getHomeDirectory() + value.substring(1)
                  : value)
          .map(value -> getConfigDirectory().resolve(value).normalize());
    } catch (InvalidPathException e) {
      throw createInvalidValueError(key, "a valid path on this system");
    }
  }

  Optional<Integer> findPort(SettingKey key) {
    return findString(key)
        .map(value -> {
          int port = value.matches("\\d{1,5}") ? Integer.parseInt(value) : 0;
          if (port < 1 || port > 65535) {
            throw createInvalidValueError(key, "a number from 1 to 65535");
          }
          return port;
        });
  }

  /** Returns an unresolved address. */
  Optional<InetSocketAddress> findAddress(SettingKey key) {
    return findString(key)
        .map(value -> {
          Matcher matcher = ADDRESS_PATTERN.matcher(value);
          if (!matcher.matches() || Integer.parseInt(matcher.group(2)) > 65535) {
            throw createInvalidValueError(key, "HOST:PORT, such as 127.0.0.1:9464");
          }
          return InetSocketAddress.createUnresolved(
              matcher.group(1), Integer.parseInt(matcher.group(2)));
        });
  }

  Optional<Duration> findDuration(SettingKey key) {
    return findString(key)
        .map(value ->
            DurationParser.parse(value)
                .orElseThrow(() ->
                    createInvalidValueError(
                        key, "a whole number and one of ms, s, m, h or d, such as 90s")));
  }

  boolean getBoolean(SettingKey key) {
    String value = findString(key).orElse("false").toLowerCase(Locale.ROOT);
    if (!value.matches("true|yes|on|false|no|off")) {
      throw createInvalidValueError(key, "true or false");
    }
    return value.matches("true|yes|on");
  }

  <E extends Enum<E> & OptionValue> E getEnum(SettingKey key, E defaultValue) {
    Class<E> type = defaultValue.getDeclaringClass();
    return OptionValue.parse(type, findString(key).orElse(defaultValue.getOptionValue()))
        .orElseThrow(() -> createInvalidValueError(key, "one of " + OptionValue.listValues(type)));
  }

  String formatCommand(String name) {
    return new SuggestedCommand(name, accountName).toString();
  }

  MailsiftException createInvalidValueError(SettingKey key, String expected) {
    return createError(
        "%s is \"%s\", but must be %s.".formatted(key, findString(key).orElse(""), expected));
  }

  MailsiftException createError(String text) {
    String accountSuffix =
        accountName.equals(AccountsConfig.DEFAULT_NAME) ? "" : ", account " + accountName;
    return MailsiftException.ofConfiguration(file + accountSuffix + ": " + text);
  }
}
