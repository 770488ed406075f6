package mailsift.config;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import mailsift.util.MailsiftException;
import mailsift.util.PrivateFiles;
import org.jspecify.annotations.Nullable;

/** Collects the settings of a new account, so that they can be tested before they are saved. */
public final class NewAccountBuilder {
  /** Leaves room for a numeric suffix within the limit of an account name. */
  private static final int MAX_DERIVED_NAME_LENGTH = 28;

  private final Path file;
  private final PropertiesFile existingProperties;
  private final AccountsConfig accounts;
  private final Map<SettingKey, String> accountValues = new EnumMap<>(SettingKey.class);
  private final BiPredicate<AccountSettings, String> hasDataOfOtherUser;
  private @Nullable String name;

  /**
   * True if the user's default configuration file exists and is not {@link #file}. Its default
   * account would share a database with a default account created here.
   */
  private final boolean hasSeparateUserConfig;

  /**
   * {@code configFile} need not exist. If {@code name} is null, it is derived from {@code
   * imap.user}.
   *
   * @param hasDataOfOtherUser whether a database exists for the settings, and is not the user's
   */
  public NewAccountBuilder(
      @Nullable Path configFile,
      @Nullable String name,
      Map<String, String> variables,
      BiPredicate<AccountSettings, String> hasDataOfOtherUser) {
    this.hasDataOfOtherUser = hasDataOfOtherUser;
    EnvironmentPaths environment = new EnvironmentPaths(variables);
    file =
        Optional.ofNullable(configFile)
            .or(environment::findExplicitConfigFile)
            .orElseGet(environment::getUserConfigFile);
    existingProperties =
        Files.exists(file) ? PropertiesFile.read(file) : PropertiesFile.createEmpty(file);
    accounts = new AccountsConfig(existingProperties, environment);
    Path userConfigFile = environment.getUserConfigFile();
    hasSeparateUserConfig =
        Files.exists(userConfigFile) && !userConfigFile.equals(file.toAbsolutePath().normalize());
    this.name = name == null ? null : requireAvailableName(name.toLowerCase(Locale.ROOT));
    // Empty values prevent inheriting another account's server, folder and digest settings.
    existingProperties.getCommonValues().keySet().stream()
        .filter(key -> key.toString().matches("(imap|oauth|folder|digest)\\..*"))
        .filter(key -> !SettingKey.CREDENTIAL_KEYS.contains(key) && key != SettingKey.IMAP_TIMEOUT)
        .forEach(key -> accountValues.put(key, ""));
  }

  private String requireAvailableName(String requestedName) {
    if (!AccountsConfig.NAME_PATTERN.matcher(requestedName).matches()) {
      throw MailsiftException.ofConfiguration(
          "--account is \"%s\", but %s"
              .formatted(requestedName, AccountsConfig.INVALID_NAME_MESSAGE));
    } else if (isNameInUse(requestedName)) {
      throw MailsiftException.ofConfiguration(
          "%s already has an account named %s. Choose another name."
              .formatted(file, requestedName));
    }
    return requestedName;
  }

  private boolean isNameInUse(String requestedName) {
    return existingProperties.getValuesByAccount().containsKey(requestedName)
        || accounts
            .findByName(requestedName)
            .flatMap(ConfiguredAccount::getMailStoreId)
            .isPresent();
  }

  public Path getFile() {
    return file;
  }

  /** Returns only the storage settings, so that an invalid account does not prevent adding one. */
  public List<AccountSettings> getOtherAccounts() {
    return accounts.getConfiguredAccounts().stream()
        .filter(account -> account.getMailStoreId().isPresent())
        .map(account -> accounts.getStorageSettings(account.getName()))
        .toList();
  }

  public boolean hasOtherAccounts() {
    return !getOtherAccounts().isEmpty();
  }

  public void set(SettingKey key, String value) {
    if (value.matches("(?s).*\\p{Cntrl}.*") && key != SettingKey.IMAP_PASSWORD) {
      throw MailsiftException.ofConfiguration(
          "The value for " + key + " contains a control character. Remove it.");
    }
    accountValues.put(key, value);
  }

  public void set(String key, String value) {
    SettingKey settingKey =
        SettingKey.findByName(key.strip())
            .filter(candidate -> !SettingKey.SHARED_KEYS.contains(candidate) || !Files.exists(file))
            .orElseThrow(() ->
                MailsiftException.ofConfiguration(
                    key + " is not a setting that a new account can have. See docs/settings.md."));
    set(settingKey, value.strip());
  }

  public boolean hasValue(SettingKey key) {
    String inheritedValue = isFolderKey(key) ? getCommonValue(key) : "";
    return !accountValues.getOrDefault(key, inheritedValue).isEmpty();
  }

  private static boolean isFolderKey(SettingKey key) {
    return key.toString().startsWith("folder.");
  }

  private String getCommonValue(SettingKey key) {
    return existingProperties.getCommonValues().getOrDefault(key, "").strip();
  }

  private boolean hasMasterLogin() {
    return !getCommonValue(SettingKey.IMAP_MASTER_USER).isEmpty();
  }

  /**
   * Inherits the common imap settings if they have a master login, and returns whether they do. The
   * common folder settings are then inherited too, unless they are those of the default account.
   */
  public boolean inheritMasterLogin() {
    if (!hasMasterLogin()) {
      return false;
    }
    Set<SettingKey> overriddenKeys = accountValues.keySet();
    overriddenKeys.removeIf(
        key -> key != SettingKey.IMAP_USER && key.toString().startsWith("imap."));
    if (getCommonValue(SettingKey.IMAP_USER).isEmpty()) {
      overriddenKeys.removeIf(NewAccountBuilder::isFolderKey);
    }
    return true;
  }

  public void copyPassword(Path source) {
    Map<SettingKey, String> sourceSetting =
        Map.of(SettingKey.IMAP_PASSWORD_FILE, source.toAbsolutePath().toString());
    SettingValues values =
        new SettingValues(file, resolveName(), new EnvironmentPaths(Map.of()), sourceSetting);
    set(
        SettingKey.IMAP_PASSWORD,
        new PasswordCredentials(values, SettingKey.IMAP_PASSWORD_FILE).readPassword());
  }

  public void trustCertificate(String pem) {
    try {
      Path temporaryFile = Files.writeString(Files.createTempFile("mailsift", ".pem"), pem);
      temporaryFile.toFile().deleteOnExit();
      set(SettingKey.IMAP_CERTIFICATE, temporaryFile.toString());
    } catch (IOException e) {
      throw new MailsiftException(
          "Cannot write a temporary file: " + MailsiftException.describeIoFailure(e) + ".", e);
    }
  }

  /**
   * Returns the settings collected so far. Throws if an existing account has the same mail store.
   */
  public AccountSettings buildSettings() {
    AccountSettings settings = accounts.mergeSettings(resolveName(), accountValues);
    Optional<InetSocketAddress> _ =
        accounts.createValues(resolveName(), accountValues).findAddress(SettingKey.METRICS_LISTEN);
    for (ConfiguredAccount other : accounts.getConfiguredAccounts()) {
      if (other.getMailStoreId().isPresent()
          && other.getMailStoreId().equals(settings.getMailStoreId())) {
        throw new MailsiftException(
            "%s already contains this IMAP account, under the name %s. Nothing was changed; \"%s\" tests it."
                .formatted(
                    file,
                    other.getName(),
                    accounts.getStorageSettings(other.getName()).formatCommand("check")));
      }
    }
    return settings;
  }

  private String resolveName() {
    if (name == null) {
      name =
          hasOtherAccounts() || hasSeparateUserConfig || hasMasterLogin()
              ? deriveNameFromUser()
              : AccountsConfig.DEFAULT_NAME;
    }
    return name;
  }

  /**
   * For ann@work.example, tries ann, then ann-work, then ann-work-2 and so on. It skips a name
   * whose database remains from another user, because that has the user's history and examples.
   */
  private String deriveNameFromUser() {
    String user = accountValues.getOrDefault(SettingKey.IMAP_USER, "");
    String localName = toAccountName(user.replaceFirst("@.*", ""));
    Predicate<String> isReserved =
        candidate ->
            candidate.equals(AccountsConfig.DEFAULT_NAME)
                || isNameInUse(candidate)
                || hasDataOfOtherUser.test(accounts.getStorageSettings(candidate), user);
    return isReserved.test(localName)
        ? findUnusedName(toAccountName(user.replaceFirst("(@[^.]*)\\..*", "$1")), isReserved)
        : localName;
  }

  private static String toAccountName(String text) {
    String words =
        Normalizer.normalize(text, Normalizer.Form.NFD)
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^a-z0-9_]+", "-");
    String accountName =
        words
            .substring(0, Math.min(words.length(), MAX_DERIVED_NAME_LENGTH))
            .replaceAll("^-|-$", "");
    return accountName.isEmpty() ? "mail" : accountName;
  }

  /**
   * Appends the account to the configuration file, and writes the password and certificate to new
   * files under its directory.
   */
  public void save() {
    try {
      String password = accountValues.remove(SettingKey.IMAP_PASSWORD);
      if (password != null) {
        accountValues.put(
            SettingKey.IMAP_PASSWORD_FILE,
            createUniqueFile("secrets/" + resolveName(), "", password + "\n"));
      }
      if (hasValue(SettingKey.IMAP_CERTIFICATE)) {
        String pem =
            Files.readString(file.resolveSibling(accountValues.get(SettingKey.IMAP_CERTIFICATE)));
        accountValues.put(
            SettingKey.IMAP_CERTIFICATE, createUniqueFile(resolveName(), ".pem", pem));
      }
      if (Files.exists(file)) {
        if (hasValue(SettingKey.OAUTH_CLIENT_SECRET)) {
          Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(file);
          permissions.remove(PosixFilePermission.OTHERS_READ);
          Files.setPosixFilePermissions(file, permissions);
        }
        PrivateFiles.append(file, "\n\n" + formatProperties("account." + resolveName() + "."));
      } else {
        PrivateFiles.create(
            file,
            "# mailsift's settings. \"man mailsift\" and docs/settings.md list the other keys.\n"
                + formatProperties(
                    resolveName().equals(AccountsConfig.DEFAULT_NAME)
                        ? ""
                        : "account." + resolveName() + "."));
      }
    } catch (IOException e) {
      throw new MailsiftException(
          "Cannot write %s: %s. Name another file with --config."
              .formatted(file, MailsiftException.describeIoFailure(e)),
          e);
    }
  }

  private String formatProperties(String prefix) {
    return accountValues.entrySet().stream()
        .map(entry ->
            ((SettingKey.SHARED_KEYS.contains(entry.getKey()) ? "" : prefix)
                    + entry.getKey()
                    + " = "
                    + entry.getValue().replace("\\", "\\\\"))
                .strip())
        .collect(joining("\n", "", "\n"));
  }

  private String createUniqueFile(String baseName, String extension, String text)
      throws IOException {
    String fileName =
        findUnusedName(
                baseName, candidate -> Files.exists(file.resolveSibling(candidate + extension)))
            + extension;
    PrivateFiles.create(file.resolveSibling(fileName), text);
    return fileName;
  }

  private static String findUnusedName(String baseName, Predicate<String> isInUse) {
    String candidate = baseName;
    for (int suffix = 2; isInUse.test(candidate); suffix++) {
      candidate = baseName + "-" + suffix;
    }
    return candidate;
  }
}
