package mailsift.config;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import mailsift.util.MailsiftException;
import mailsift.util.SuggestedCommand;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of a configuration file. Keys without an account prefix are common defaults. An
 * error that concerns one account is thrown only when its settings are requested.
 */
public final class AccountsConfig {
  public static final String DEFAULT_NAME = SuggestedCommand.DEFAULT_ACCOUNT;

  /**
   * The name is part of file names, including a Unix domain socket path, whose length is limited.
   */
  static final Pattern NAME_PATTERN = Pattern.compile("[a-z0-9_][a-z0-9_-]{0,31}");

  static final String INVALID_NAME_MESSAGE =
      "an account's name has up to 32 of the letters a to z, digits, _ and -. Choose another.";

  private final PropertiesFile file;
  private final EnvironmentPaths environment;
  private final List<ConfiguredAccount> accounts;

  AccountsConfig(PropertiesFile file, EnvironmentPaths environment) {
    this.file = file;
    this.environment = environment;
    ConfiguredAccount defaultAccount = createAccount(DEFAULT_NAME, Map.of());
    List<ConfiguredAccount> namedAccounts = new ArrayList<>();
    file.getValuesByAccount()
        .forEach((name, accountValues) -> namedAccounts.add(createAccount(name, accountValues)));
    Map<Optional<String>, List<String>> namesByMailStore =
        namedAccounts.stream()
            .filter(account -> account.getMailStoreId().isPresent())
            .collect(
                groupingBy(
                    ConfiguredAccount::getMailStoreId,
                    mapping(ConfiguredAccount::getName, toList())));
    List<ConfiguredAccount> candidates = new ArrayList<>();
    for (ConfiguredAccount account : namedAccounts) {
      candidates.add(
          file.findAccountError(account.getName())
              .or(() -> findReplacementError(account, defaultAccount))
              .or(() ->
                  findDuplicateError(
                      namesByMailStore.getOrDefault(account.getMailStoreId(), List.of())))
              .map(account::withError)
              .orElse(account));
    }
    // Unprefixed keys with a distinct mail store form the default account, so it remains
    // configured when a named account is added.
    boolean hasDistinctMailStore =
        defaultAccount.getMailStoreId().isPresent()
            && namedAccounts.stream()
                .filter(defaultAccount::hasSameMailStore)
                .allMatch(account -> findReplacementError(account, defaultAccount).isPresent());
    if (namedAccounts.isEmpty()
        || (hasDistinctMailStore && !file.getValuesByAccount().containsKey(DEFAULT_NAME))) {
      candidates.addFirst(defaultAccount);
    }
    accounts = List.copyOf(candidates);
  }

  /** Both accounts of a pair are invalid, because either may be the mistaken one. */
  private Optional<MailsiftException> findDuplicateError(List<String> names) {
    return names.size() < 2
        ? Optional.empty()
        : Optional.of(
            MailsiftException.ofConfiguration(
                "%s: the accounts %s refer to the same IMAP account. Give each its own imap.user or imap.host."
                    .formatted(file.getPath(), String.join(" and ", names))));
  }

  /**
   * Prevents {@code account} from replacing the existing default account through a misspelled name.
   */
  private Optional<MailsiftException> findReplacementError(
      ConfiguredAccount account, ConfiguredAccount defaultAccount) {
    Map<String, Map<SettingKey, String>> valuesByAccount = file.getValuesByAccount();
    if (!account.hasSameMailStore(defaultAccount)
        || valuesByAccount.containsKey(DEFAULT_NAME)
        || valuesByAccount
            .getOrDefault(account.getName(), Map.of())
            .containsKey(SettingKey.IMAP_USER)
        || Files.notExists(getDataDirectory().resolve(DEFAULT_NAME + ".mv.db"))
        || Files.exists(getDataDirectory().resolve(account.getName() + ".mv.db"))) {
      return Optional.empty();
    }
    return Optional.of(
        MailsiftException.ofConfiguration(
            "%s: the account %s has no imap.user of its own, and would replace the account named default. Correct its name, or set its imap.user."
                .formatted(file.getPath(), account.getName())));
  }

  /**
   * Reads {@code configFile}, else {@code $MAILSIFT_CONFIG}, else the user's or the system's
   * configuration file. If neither of the last two exists, all settings have their defaults.
   */
  public static AccountsConfig load(@Nullable Path configFile, Map<String, String> variables) {
    EnvironmentPaths environment = new EnvironmentPaths(variables);
    Optional<Path> explicitFile =
        Optional.ofNullable(configFile).or(environment::findExplicitConfigFile);
    Path file = explicitFile.orElseGet(environment::getDefaultConfigFile);
    AccountsConfig config =
        new AccountsConfig(
            explicitFile.isPresent() || Files.exists(file)
                ? PropertiesFile.read(file)
                : PropertiesFile.createEmpty(file),
            environment);
    Optional<InetSocketAddress> _ = config.findMetricsAddress();
    return config;
  }

  /** Reads the same file again. */
  public AccountsConfig readAgain() {
    return withProperties(PropertiesFile.read(getFile()));
  }

  AccountsConfig withProperties(PropertiesFile properties) {
    return new AccountsConfig(properties, environment);
  }

  PropertiesFile getProperties() {
    return file;
  }

  EnvironmentPaths getEnvironment() {
    return environment;
  }

  public Path getFile() {
    return file.getPath();
  }

  public Path getDataDirectory() {
    return getStorageSettings(DEFAULT_NAME).getDataDirectory();
  }

  /**
   * Returns settings with only the name and {@code data.dir}, which locate the files of an account
   * even if its other settings are invalid.
   */
  public AccountSettings getStorageSettings(String name) {
    String directory = file.getCommonValues().getOrDefault(SettingKey.DATA_DIR, "");
    return new AccountSettings(createValues(name, Map.of(SettingKey.DATA_DIR, directory)));
  }

  /** Returns {@code metrics.listen} as an unresolved address, or throws if it is invalid. */
  public Optional<InetSocketAddress> findMetricsAddress() {
    return createValues(DEFAULT_NAME, file.getCommonValues())
        .findAddress(SettingKey.METRICS_LISTEN);
  }

  public List<ConfiguredAccount> getConfiguredAccounts() {
    return accounts;
  }

  /** Returns the account that {@code selector} names, or all accounts if it is null. */
  public List<ConfiguredAccount> selectAccounts(@Nullable String selector) {
    return selector == null ? accounts : List.of(getConfiguredAccount(selector));
  }

  /** Returns the {@code candidates} that have no error. If all have one, throws the first. */
  public static List<ConfiguredAccount> selectValidAccounts(
      List<ConfiguredAccount> candidates,
      Function<ConfiguredAccount, Optional<MailsiftException>> errorFinder) {
    List<ConfiguredAccount> validAccounts =
        candidates.stream().filter(account -> errorFinder.apply(account).isEmpty()).toList();
    if (validAccounts.isEmpty()) {
      throw errorFinder.apply(candidates.getFirst()).orElseThrow();
    }
    return validAccounts;
  }

  /** Returns the account named {@code selector}, or else the one with that {@code imap.user}. */
  public ConfiguredAccount getConfiguredAccount(String selector) {
    List<ConfiguredAccount> matches =
        findByName(selector)
            .map(List::of)
            .orElseGet(() ->
                accounts.stream()
                    .filter(account ->
                        account.findUser().filter(selector.strip()::equalsIgnoreCase).isPresent())
                    .toList());
    if (matches.size() != 1) {
      throw MailsiftException.ofConfiguration(
          matches.isEmpty()
              ? "There is no account named %s, and none with that user. Choose one of: %s."
                  .formatted(selector, formatNames(accounts))
              : "Several accounts have the user %s. Choose one by name: %s."
                  .formatted(selector, formatNames(matches)));
    }
    return matches.getFirst();
  }

  public AccountSettings getAccount(String selector) {
    return getConfiguredAccount(selector).getSettings();
  }

  /** Returns the account to use when {@code --account} is absent. */
  public AccountSettings getDefaultAccount() {
    return findByName(accounts.size() == 1 ? accounts.getFirst().getName() : DEFAULT_NAME)
        .map(ConfiguredAccount::getSettings)
        .orElseThrow(() ->
            MailsiftException.ofConfiguration(
                "There are several accounts. Name one with --account: "
                    + formatNames(accounts)
                    + "."));
  }

  Optional<ConfiguredAccount> findByName(String name) {
    return accounts.stream()
        .filter(account -> account.getName().equalsIgnoreCase(name.strip()))
        .findAny();
  }

  AccountSettings mergeSettings(String name, Map<SettingKey, String> accountValues) {
    return createAccount(name, accountValues).getSettings();
  }

  private ConfiguredAccount createAccount(String name, Map<SettingKey, String> accountValues) {
    Map<SettingKey, String> merged = new EnumMap<>(SettingKey.class);
    merged.putAll(file.getCommonValues());
    // Credentials are not inherited across hosts, so a password is never sent to another server.
    String commonHost = merged.getOrDefault(SettingKey.IMAP_HOST, "").strip();
    boolean hasDifferentHost =
        !commonHost.isEmpty()
            && !(merged.getOrDefault(SettingKey.IMAP_USER, "").isBlank()
                && merged.getOrDefault(SettingKey.IMAP_MASTER_USER, "").isBlank())
            && !accountValues
                .getOrDefault(SettingKey.IMAP_HOST, commonHost)
                .strip()
                .equalsIgnoreCase(commonHost);
    if (hasDifferentHost
        || !Collections.disjoint(accountValues.keySet(), SettingKey.CREDENTIAL_KEYS)) {
      merged.keySet().removeAll(SettingKey.CREDENTIAL_KEYS);
      merged.remove(SettingKey.IMAP_MASTER_USER);
    }
    merged.putAll(accountValues);
    // It belongs to the daemon, so changing it restarts no account.
    merged.remove(SettingKey.METRICS_LISTEN);
    SettingValues values = createValues(name, merged);
    return new ConfiguredAccount(values, merged, () -> new AccountSettings(values));
  }

  SettingValues createValues(String name, Map<SettingKey, String> values) {
    return new SettingValues(file.getPath(), name, environment, values);
  }

  private static String formatNames(List<ConfiguredAccount> accounts) {
    return accounts.stream().map(ConfiguredAccount::getName).collect(joining(", "));
  }
}
