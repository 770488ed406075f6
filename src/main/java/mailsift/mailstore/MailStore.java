package mailsift.mailstore;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import mailsift.classifier.Label;
import org.jspecify.annotations.Nullable;

/**
 * The folders and messages of one account on the server. A call fails without effect if the
 * UIDVALIDITY of its folder changed after its status was read. When a folder other than INBOX is
 * opened or read, a failure of kind {@code REJECTED} concerns that folder alone and has been
 * logged.
 */
public interface MailStore {
  /**
   * The current status of a folder.
   *
   * @param version changes whenever the folder changes; null if the server does not support that
   * @param coversAllFlags false if {@code version} reflects no flag except {@code \Seen}
   * @param uidNext 0 if the server does not report it
   */
  record FolderStatus(
      Folder folder,
      int messageCount,
      @Nullable String version,
      boolean coversAllFlags,
      long uidNext) {
    public FolderSize getSize() {
      return new FolderSize(folder.name(), folder.mapping(), messageCount);
    }
  }

  /** The bytes of a message, or a {@link mailsift.mail.MessageExcerpt}, and its INTERNALDATE. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record FetchedMessage(long uid, Instant internalDate, byte[] bytes) {}

  /**
   * The flags of every message in {@code ranges}. A UID in these ranges without an entry does not
   * exist.
   */
  record FlagListing(List<UidRange> ranges, Map<Long, MessageFlags> flagsByUid) {}

  /** The part of a message to fetch. {@code FULL} may omit the attachments of a large one. */
  enum FetchScope {
    HEADER,
    FULL
  }

  /**
   * The folders of the account, as the settings resolve them.
   *
   * @param mappings those of the watched folders by name, INBOX first
   */
  record FolderListing(Map<String, FolderMapping> mappings, List<MissingFolder> missingFolders) {}

  /**
   * Lists the folders. {@code knownDestinations} has the last known folder of each sorted label. It
   * applies to a label whose configured name matches no folder, so that filing follows a rename. A
   * starter folder is not created while its known folder is absent, as it may have been renamed.
   */
  FolderListing listFolders(Map<Label, String> knownDestinations);

  default Map<String, FolderMapping> listFolders() {
    return listFolders(Map.of()).mappings();
  }

  /**
   * Returns the destination folder for {@code label}, as of the last call of {@link #listFolders}.
   */
  Optional<String> findDestinationFolder(Label label);

  FolderStatus openFolder(String name, FolderMapping mapping);

  /**
   * Returns the status of each of {@code folders} in order, if possible without opening the sorted
   * and optional ones. Omits a folder that cannot be read.
   */
  default List<FolderStatus> fetchStatuses(Map<String, FolderMapping> folders) {
    return folders.entrySet().stream()
        .map(folder -> openFolder(folder.getKey(), folder.getValue()))
        .toList();
  }

  /** Returns the lowest UID of the newest {@code messageCount} messages. */
  long findMinUidOfNewest(Folder folder, int messageCount);

  /** Returns the flags of every message at or above {@code minUid}, in ascending UID order. */
  Map<Long, MessageFlags> fetchFlagsFrom(Folder folder, long minUid);

  /** Returns the UIDs of the newest {@code count} messages, except those with {@code \Deleted}. */
  default List<Long> findNewestUids(Folder folder, int count) {
    return fetchFlagsFrom(folder, findMinUidOfNewest(folder, count)).entrySet().stream()
        .filter(copy -> !copy.getValue().isDeleted())
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Returns a listing that covers all changes at or above {@code minUid} after {@code version}, or
   * empty if the server cannot report them.
   */
  Optional<FlagListing> fetchChangesSince(Folder folder, long minUid, String version);

  /** Returns the flags of those {@code uids} that exist. */
  Map<Long, MessageFlags> fetchFlags(Folder folder, Collection<Long> uids);

  /**
   * Returns the ascending UIDs of the messages that have no user flags except {@code ignoredFlags}
   * and were received at or after {@code since}. The result may include slightly older messages.
   */
  long[] searchWithoutUserActionFlags(Folder folder, MessageFlags ignoredFlags, Instant since);

  /**
   * Returns when each of {@code uids} was saved to {@code folder}, if the server records that. A
   * move changes this date, unlike the INTERNALDATE.
   */
  default Map<Long, Instant> fetchSaveDates(Folder folder, Collection<Long> uids) {
    return Map.of();
  }

  /** Whether a message that a client deletes appears in the archive folder, as on Gmail. */
  default boolean archivesOnDelete() {
    return false;
  }

  /** Whether {@link #moveMessages} leaves the source copy, because the server lacks MOVE. */
  boolean movesByCopy();

  /** Returns how many messages can be fetched without approaching the provider's download limit. */
  long getRemainingDownloadMessageCount();

  /**
   * Passes each message to {@code consumer}, omitting those that are expunged or cannot be fetched.
   * Sets no flag.
   */
  void fetchMessages(
      Folder folder, Collection<Long> uids, FetchScope scope, Consumer<FetchedMessage> consumer);

  /**
   * Moves those {@code uids} that have no user flags except {@code ignoredFlags}. A server without
   * MOVE only copies them.
   *
   * @return the UIDs that were moved or copied
   */
  Set<Long> moveMessages(
      Folder folder, Collection<Long> uids, MessageFlags ignoredFlags, String destinationFolder);

  /**
   * Sets {@code \Deleted} on {@code uids}, and expunges them if the server can expunge by UID.
   * Skips messages that have {@code \Seen}, {@code \Answered} or {@code \Flagged}, unless that flag
   * is in {@code ignoredFlags}.
   *
   * @return the UIDs that were removed
   */
  Set<Long> removeMessages(Folder folder, Collection<Long> uids, MessageFlags ignoredFlags);

  void setSeenFlag(Folder folder, Collection<Long> uids, boolean seen);
}
