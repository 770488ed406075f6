package mailsift.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.classifier.Label;
import mailsift.config.AccountSettings.FolderNames;
import mailsift.imap.ImapConventions;
import mailsift.mail.Message;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.MailStoreConnection;
import mailsift.mailstore.MessageFlags;
import mailsift.mailstore.UidRange;
import mailsift.mime.MessageReducer;
import mailsift.util.MailsiftException;

/**
 * One account in memory, with the semantics of an IMAP server whose hierarchy separator is a dot.
 * Call {@link #connect} before mailsift uses it. Not thread-safe.
 */
public class InMemoryMailStore implements MailStoreConnection {
  /** The IMAP extensions that change what mailsift observes. */
  public enum Capability {
    MOVE,
    UIDPLUS,
    CONDSTORE,
    SAVEDATE
  }

  private static final char SEPARATOR = '.';
  private static final Pattern HEADER_END = Pattern.compile("(?:^|\n)\r?\n");

  private final Set<Capability> capabilities;
  private final Map<String, InMemoryFolder> foldersByName = new TreeMap<>();
  private final Set<String> subscriptions = new TreeSet<>();
  private long nextUidValidity = 1;
  private Duration clockOffset = Duration.ZERO;
  private ImapConventions conventions;

  public InMemoryMailStore(Capability... capabilities) {
    this.capabilities = Set.of(capabilities);
    foldersByName.put("INBOX", new InMemoryFolder(nextUidValidity++, this::getServerTime));
  }

  /** Starts mailsift's connection, which replaces any earlier one. */
  public MailStoreConnection connect(FolderNames names, boolean mayCreateFolders) {
    conventions = new ImapConventions(names, mayCreateFolders);
    return this;
  }

  /** Sets the lead of the server's clock over the system clock. */
  public void setClockOffset(Duration offset) {
    clockOffset = offset;
  }

  public Instant getServerTime() {
    return Instant.now().plus(clockOffset);
  }

  public void createFolder(String name) {
    addFolder(name, new InMemoryFolder(nextUidValidity++, this::getServerTime));
  }

  /** Gives the next new folder the UIDVALIDITY of the folder {@code name}. */
  public void repeatUidValidity(String name) {
    nextUidValidity = getFolder(name).getUidValidity();
  }

  public void renameFolder(String name, String newName) {
    addFolder(newName, getFolder(name));
    deleteFolder(name);
  }

  public void deleteFolder(String name) {
    foldersByName.remove(name, getFolder(name));
  }

  public List<String> listFolderNames() {
    return List.copyOf(foldersByName.keySet());
  }

  public List<String> listSubscribedFolders() {
    return List.copyOf(subscriptions);
  }

  public InMemoryFolder getFolder(String name) {
    InMemoryFolder folder = foldersByName.get(name);
    if (folder == null) {
      throw new MailsiftException(
          MailsiftException.Kind.REJECTED, "Folder " + name + " does not exist.", null);
    }
    return folder;
  }

  @Override
  public FolderListing listFolders(Map<Label, String> knownDestinations) {
    return conventions.discoverFolders(
        knownDestinations, this::listFolderNames, SEPARATOR, this::createAndSubscribe);
  }

  @Override
  public Optional<String> findDestinationFolder(Label label) {
    return conventions.findDestinationFolder(label);
  }

  @Override
  public FolderStatus openFolder(String name, FolderMapping mapping) {
    InMemoryFolder folder = getFolder(name);
    return new FolderStatus(
        new Folder(name, mapping, folder.getUidValidity()),
        folder.getMessages().size(),
        capabilities.contains(Capability.CONDSTORE)
            ? String.valueOf(folder.getChangeCount())
            : null,
        true,
        folder.getNextUid());
  }

  @Override
  public long findMinUidOfNewest(Folder folder, int count) {
    List<Long> uids = List.copyOf(selectFolder(folder).getMessages().keySet());
    return uids.size() > count ? uids.get(uids.size() - count) : 1;
  }

  @Override
  public Map<Long, MessageFlags> fetchFlagsFrom(Folder folder, long minUid) {
    return fetchFlags(folder, selectFolder(folder).getMessages().tailMap(minUid).keySet());
  }

  @Override
  public Optional<FlagListing> fetchChangesSince(Folder folder, long minUid, String version) {
    if (!capabilities.contains(Capability.CONDSTORE)) {
      return Optional.empty();
    }
    Set<Long> uids =
        new TreeSet<>(selectFolder(folder).findChangedUids(Integer.parseInt(version)))
            .tailSet(minUid);
    return Optional.of(
        new FlagListing(
            uids.stream().map(uid -> new UidRange(uid, uid)).toList(), fetchFlags(folder, uids)));
  }

  @Override
  public Map<Long, MessageFlags> fetchFlags(Folder folder, Collection<Long> uids) {
    Map<Long, MessageFlags> flagsByUid = new TreeMap<>();
    findMessages(folder, uids)
        .forEach(
            (uid, message) -> flagsByUid.put(uid, ImapConventions.parseFlags(message.flags())));
    return flagsByUid;
  }

  @Override
  public long[] searchWithoutUserActionFlags(
      Folder folder, MessageFlags ignoredFlags, Instant since) {
    NavigableMap<Long, InMemoryMessage> messages = selectFolder(folder).getMessages();
    return filterUids(
            folder, messages.keySet(), flags -> !flags.hasUserActionFlagsExcept(ignoredFlags))
        .stream()
        .filter(uid -> !messages.get(uid).internalDate().isBefore(since))
        .mapToLong(uid -> uid)
        .toArray();
  }

  @Override
  public Map<Long, Instant> fetchSaveDates(Folder folder, Collection<Long> uids) {
    return capabilities.contains(Capability.SAVEDATE)
        ? uids.stream().collect(toMap(uid -> uid, selectFolder(folder)::getSaveDate))
        : Map.of();
  }

  @Override
  public boolean movesByCopy() {
    return !capabilities.contains(Capability.MOVE);
  }

  @Override
  public long getRemainingDownloadMessageCount() {
    return Long.MAX_VALUE;
  }

  @Override
  public void fetchMessages(
      Folder folder, Collection<Long> uids, FetchScope scope, Consumer<FetchedMessage> consumer) {
    findMessages(folder, uids)
        .forEach((uid, message) ->
            consumer.accept(
                new FetchedMessage(uid, message.internalDate(), readContent(message, scope))));
  }

  @Override
  public Set<Long> moveMessages(
      Folder folder, Collection<Long> uids, MessageFlags ignoredFlags, String target) {
    InMemoryFolder source = selectFolder(folder);
    Set<Long> movedUids =
        filterUids(folder, uids, flags -> !flags.hasUserActionFlagsExcept(ignoredFlags));
    for (long uid : movedUids) {
      source.copyMessage(uid, getFolder(target));
      if (!movesByCopy()) {
        source.removeMessage(uid);
      }
    }
    return movedUids;
  }

  @Override
  public Set<Long> removeMessages(Folder folder, Collection<Long> uids, MessageFlags ignoredFlags) {
    InMemoryFolder source = selectFolder(folder);
    Set<Long> removedUids =
        filterUids(
            folder,
            uids,
            flags -> flags.isDeleted() || !flags.hasUserActionFlagsExcept(ignoredFlags));
    for (long uid : removedUids) {
      source.setFlag(uid, "\\Deleted", true);
      if (capabilities.contains(Capability.UIDPLUS)) {
        source.removeMessage(uid);
      }
    }
    return removedUids;
  }

  @Override
  public void setSeenFlag(Folder folder, Collection<Long> uids, boolean read) {
    uids.forEach(uid -> selectFolder(folder).setFlag(uid, "\\Seen", read));
  }

  @Override
  public void appendToInbox(byte[] message) {
    getFolder("INBOX").appendMessage(new InMemoryMessage(() -> message, Instant.now(), Set.of()));
  }

  /** The store has no credentials. */
  @Override
  public void authenticate() {}

  @Override
  public void close() {
    conventions = null;
  }

  private void addFolder(String name, InMemoryFolder folder) {
    if (foldersByName.putIfAbsent(name, folder) != null) {
      throw new MailsiftException(
          MailsiftException.Kind.REJECTED, "Folder " + name + " already exists.", null);
    }
  }

  private String createAndSubscribe(String name) {
    String fullName = name.replace('/', SEPARATOR);
    createFolder(fullName);
    subscriptions.add(fullName);
    return fullName;
  }

  private InMemoryFolder selectFolder(Folder folder) {
    InMemoryFolder selected = getFolder(folder.name());
    if (selected.getUidValidity() != folder.uidValidity()) {
      throw new MailsiftException(
          "UIDVALIDITY of folder %s changed from %d to %d."
              .formatted(folder.name(), folder.uidValidity(), selected.getUidValidity()));
    }
    return selected;
  }

  private Map<Long, InMemoryMessage> findMessages(Folder folder, Collection<Long> uids) {
    Map<Long, InMemoryMessage> messages = selectFolder(folder).getMessages();
    Map<Long, InMemoryMessage> found = new TreeMap<>();
    uids.stream().filter(messages::containsKey).forEach(uid -> found.put(uid, messages.get(uid)));
    return found;
  }

  private Set<Long> filterUids(
      Folder folder, Collection<Long> uids, Predicate<MessageFlags> condition) {
    Map<Long, MessageFlags> flagsByUid = fetchFlags(folder, uids);
    flagsByUid.values().removeIf(condition.negate());
    return flagsByUid.keySet();
  }

  private static byte[] readContent(InMemoryMessage message, FetchScope scope) {
    byte[] content = message.content().get();
    if (scope == FetchScope.FULL) {
      return MessageReducer.reduce(new ByteArrayInputStream(content));
    }
    int length = Math.min(content.length, Message.MAX_READ_BYTES);
    Matcher headerEnd = HEADER_END.matcher(new String(content, 0, length, ISO_8859_1));
    return Arrays.copyOf(content, headerEnd.find() ? headerEnd.end() : length);
  }
}
