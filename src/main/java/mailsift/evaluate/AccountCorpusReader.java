package mailsift.evaluate;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import mailsift.classifier.Label;
import mailsift.mail.DigestHeader;
import mailsift.mail.Message;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.ExampleAllocator;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MailStore.FolderStatus;
import mailsift.mailstore.UnreadableFolders;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.model.InMemoryExampleRepository;
import mailsift.model.MessageFeatures;
import mailsift.model.ModelConfig;
import mailsift.util.ProgressMonitor;

/**
 * Reads an account's folders as a corpus, and labels each message by its folder. The mail store is
 * not modified.
 */
public final class AccountCorpusReader {
  /** Bounds memory use, since the tokens of every entry are held in memory. */
  public static final int MAX_MESSAGE_COUNT = 10_000;

  private record ParsedMessage(long uid, Instant internalDate, MessageFeatures features) {}

  private record TimestampedEntry(Instant internalDate, long sequenceNumber, CorpusEntry entry) {}

  private static final Comparator<TimestampedEntry> BY_ARRIVAL =
      comparing(TimestampedEntry::internalDate).thenComparingLong(TimestampedEntry::sequenceNumber);

  private final MailStore mailStore;
  private final AccountModel model;

  private final ProgressMonitor progress;
  private final TreeSet<TimestampedEntry> newestEntries = new TreeSet<>(BY_ARRIVAL);
  private final Set<Long> fingerprints = new HashSet<>();

  private AccountCorpusReader(
      MailStore mailStore, ModelConfig modelConfig, ProgressMonitor progress) {
    this.mailStore = mailStore;
    this.model = InMemoryExampleRepository.createModel(modelConfig);

    this.progress = progress;
  }

  public static List<CorpusEntry> read(
      MailStore mailStore, ModelConfig modelConfig, int maxMessageCount, ProgressMonitor progress) {
    AccountCorpusReader corpusReader = new AccountCorpusReader(mailStore, modelConfig, progress);
    Map<String, FolderMapping> mappings = new LinkedHashMap<>(mailStore.listFolders());
    mappings.values().removeIf(mapping -> !mapping.yieldsExamples());
    List<FolderStatus> statuses = mailStore.fetchStatuses(mappings);
    Map<String, Long> shares =
        ExampleAllocator.allocateExamples(
            statuses.stream().map(FolderStatus::getSize).toList(), maxMessageCount);
    // Copies are deduplicated in order of role precedence. Otherwise a message would be classified
    // by a model that was trained on its copy.
    for (Folder folder :
        statuses.stream()
            .map(FolderStatus::folder)
            .sorted(Comparator.comparingInt(folder -> folder.getRole().getPrecedence()))
            .toList()) {
      int share = shares.getOrDefault(folder.name(), 0L).intValue();
      if (share > 0) {
        UnreadableFolders.runOrSkip(folder.getRole(), () -> corpusReader.readFolder(folder, share));
      }
    }
    return corpusReader.newestEntries.stream().map(TimestampedEntry::entry).toList();
  }

  private void readFolder(Folder folder, int newestCount) {
    Label label = requireNonNull(folder.getLabel());
    List<Long> uids = mailStore.findNewestUids(folder, newestCount);
    try (ProgressMonitor.Task task = progress.startTask("Reading " + folder.name(), uids.size())) {
      new BatchFetcher(mailStore, MimeReader::read)
          .fetchInBatches(
              folder,
              uids,
              MailStore.FetchScope.FULL,
              this::parseUnlessDigest,
              batch ->
                  batch.forEach(parsed -> {
                    parsed.ifPresent(message -> addEntry(message, folder, label));
                    task.advance(1);
                  }));
    }
  }

  private Optional<ParsedMessage> parseUnlessDigest(
      MailStore.FetchedMessage fetched, Message message) {
    return DigestHeader.findEndTime(message).isPresent()
        ? Optional.empty()
        : Optional.of(
            new ParsedMessage(
                fetched.uid(), fetched.internalDate(), model.extractFeatures(message)));
  }

  private void addEntry(ParsedMessage parsed, Folder folder, Label label) {
    if (fingerprints.add(parsed.features().fingerprint())) {
      String labelName = label.equals(Label.HAM) ? "INBOX" : label.name();
      CorpusEntry corpusEntry =
          new CorpusEntry(folder.name() + ":" + parsed.uid(), labelName, _ -> parsed.features());
      newestEntries.add(
          new TimestampedEntry(parsed.internalDate(), fingerprints.size(), corpusEntry));
    }
    if (newestEntries.size() > MAX_MESSAGE_COUNT) {
      newestEntries.pollFirst();
    }
  }
}
