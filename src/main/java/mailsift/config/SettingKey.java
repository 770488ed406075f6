package mailsift.config;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import mailsift.util.SettingReference;

/** All setting keys. Any other key is an error, so that a misspelling is not silently ignored. */
public enum SettingKey {
  IMAP_HOST("imap.host"),
  IMAP_PORT("imap.port"),
  IMAP_SECURITY("imap.security"),
  IMAP_USER("imap.user"),
  IMAP_PASSWORD("imap.password"),
  IMAP_PASSWORD_FILE("imap.password-file"),
  IMAP_PASSWORD_COMMAND("imap.password-command"),
  IMAP_MASTER_USER("imap.master-user"),
  IMAP_MASTER_SEPARATOR("imap.master-separator"),
  IMAP_CERTIFICATE("imap.certificate"),
  IMAP_TIMEOUT("imap.timeout"),
  OAUTH_CLIENT_ID("oauth.client-id"),
  OAUTH_CLIENT_SECRET("oauth.client-secret"),
  OAUTH_TENANT("oauth.tenant"),
  OAUTH_AUTHORIZATION_URL("oauth.authorization-url"),
  OAUTH_DEVICE_URL("oauth.device-url"),
  OAUTH_TOKEN_URL("oauth.token-url"),
  OAUTH_SCOPE("oauth.scope"),
  FOLDER_JUNK("folder.junk"),
  FOLDER_ARCHIVE("folder.archive"),
  FOLDER_TRASH("folder.trash"),
  FOLDER_SENT("folder.sent"),
  FOLDER_SORT("folder.sort"),
  FOLDER_LISTS("folder.lists"),
  FOLDER_NEWSLETTERS("folder.newsletters"),
  FOLDER_NOTIFICATIONS("folder.notifications"),
  FOLDER_WATCH("folder.watch"),
  FOLDER_LEARN("folder.learn"),
  FOLDER_IGNORE("folder.ignore"),
  FOLDER_UNSURE("folder.unsure"),
  SENDER_ALLOW("sender.allow"),
  SENDER_BLOCK("sender.block"),
  JUNK_THRESHOLD("junk.threshold"),
  JUNK_MARK_READ("junk.mark-read"),
  JUNK_RESCUE("junk.rescue"),
  JUNK_TRUST_SERVER("junk.trust-server"),
  DIGEST_INTERVAL("digest.interval"),
  ALERT_COMMAND("alert.command"),
  POLL_INTERVAL("poll.interval"),
  LEARN_AFTER("learn.after"),
  CLASSIFIER("classifier"),
  METRICS_LISTEN("metrics.listen"),
  DATA_DIR("data.dir");

  /** An account must set exactly one of these keys. */
  static final Set<SettingKey> CREDENTIAL_KEYS =
      Set.of(IMAP_PASSWORD, IMAP_PASSWORD_FILE, IMAP_PASSWORD_COMMAND, OAUTH_CLIENT_ID);

  /** The settings that all accounts share, and that take no account prefix. */
  static final Set<SettingKey> SHARED_KEYS = Set.of(DATA_DIR, METRICS_LISTEN);

  /** The settings that each name one starter folder: a sorted folder that needs no training. */
  static final List<SettingKey> STARTER_FOLDER_KEYS =
      List.of(FOLDER_LISTS, FOLDER_NEWSLETTERS, FOLDER_NOTIFICATIONS);

  /** The settings whose values are lists of folder names and patterns. */
  static final Set<SettingKey> FOLDER_LIST_KEYS =
      Set.of(FOLDER_SORT, FOLDER_WATCH, FOLDER_LEARN, FOLDER_IGNORE);

  /** The settings whose values are IMAP folder names. */
  static final List<SettingKey> FOLDER_KEYS =
      List.of(
          FOLDER_JUNK,
          FOLDER_ARCHIVE,
          FOLDER_TRASH,
          FOLDER_SENT,
          FOLDER_SORT,
          FOLDER_LISTS,
          FOLDER_NEWSLETTERS,
          FOLDER_NOTIFICATIONS,
          FOLDER_WATCH,
          FOLDER_LEARN,
          FOLDER_IGNORE,
          FOLDER_UNSURE);

  private final String propertyName;

  SettingKey(String propertyName) {
    this.propertyName = propertyName;
  }

  static Optional<SettingKey> findByName(String name) {
    return Arrays.stream(values()).filter(key -> key.propertyName.equalsIgnoreCase(name)).findAny();
  }

  /** Returns whether {@code name} ends with a dot followed by a valid key. */
  static boolean endsWithKey(String name) {
    return Arrays.stream(values())
        .anyMatch(key -> name.toLowerCase(Locale.ROOT).endsWith("." + key.propertyName));
  }

  /** Returns the key most similar to {@code name}, if the similarity is at least 0.5. */
  static Optional<SettingKey> findMostSimilar(String name) {
    String lowerCaseName = name.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .max(Comparator.comparingDouble(key -> key.computeSimilarity(lowerCaseName)))
        .filter(key -> key.computeSimilarity(lowerCaseName) >= 0.5);
  }

  /**
   * Returns the Dice coefficient of the character bigrams of this key and {@code lowerCaseName}.
   */
  private double computeSimilarity(String lowerCaseName) {
    long sharedBigramCount =
        IntStream.range(1, propertyName.length())
            .filter(end -> lowerCaseName.contains(propertyName.substring(end - 1, end + 1)))
            .count();
    return 2.0 * sharedBigramCount / (propertyName.length() + lowerCaseName.length() - 2);
  }

  public SettingReference toReference() {
    return new SettingReference(propertyName, null);
  }

  @Override
  public String toString() {
    return propertyName;
  }
}
