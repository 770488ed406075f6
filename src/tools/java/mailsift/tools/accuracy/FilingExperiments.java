package mailsift.tools.accuracy;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static mailsift.tools.accuracy.MarkdownTable.formatPercent;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import mailsift.tools.accuracy.Corpus.LabeledMessage;

/**
 * Files mail through the sync cycle, in one account whose INBOX already holds the first half of
 * each corpus, unread. The second half is then delivered.
 *
 * @param spam a corpus whose first half supplies the spam of the row that has any in Junk
 */
record FilingExperiments(
    Corpus listPosts, Corpus newsletters, Corpus notices, Corpus personal, Corpus spam) {
  private static final Map<String, String> STARTER_FOLDERS =
      Map.of(
          "folder.lists",
          "Lists",
          "folder.newsletters",
          "Newsletters",
          "folder.notifications",
          "Notifications");
  private static final String SORTED_FOLDER = "Reading";

  void printStarterTable() throws Exception {
    MarkdownTable.printHeader(
        "Starter folders: where new mail goes",
        "settings",
        getCorpora().stream().map(Corpus::name));
    printStarterRow("all three", STARTER_FOLDERS, List.of());
    printStarterRow(
        "all three, spam in Junk",
        STARTER_FOLDERS,
        getFirstHalf(spam).stream().filter(LabeledMessage::isSpam).toList());
    for (Map.Entry<String, String> setting : new TreeMap<>(STARTER_FOLDERS).entrySet()) {
      printStarterRow("`" + setting.getKey() + "`", Map.ofEntries(setting), List.of());
    }
  }

  void printOneMoveTable() throws Exception {
    MarkdownTable.printHeader(
        "One move for each list or sender",
        "corpus",
        Stream.of(
            "moves", "later mail that follows", "after one move back", "personal mail filed"));
    printOneMoveRow(listPosts, message -> message.features().sender().mailing().listKey());
    printOneMoveRow(newsletters, FilingExperiments::getSenderKey);
    printOneMoveRow(notices, FilingExperiments::getSenderKey);
  }

  private void printStarterRow(
      String title, Map<String, String> settings, List<LabeledMessage> junk) throws Exception {
    try (SimulatedAccount account = new SimulatedAccount(settings)) {
      account.createFolders(settings.values().toArray(String[]::new));
      seedAccount(account, junk);
      for (Corpus corpus : getCorpora()) {
        account.appendMessages("INBOX", getSecondHalf(corpus));
      }
      account.runSyncCycle();
      MarkdownTable.printRow(
          title,
          getCorpora().stream().map(corpus -> formatLocations(account, getSecondHalf(corpus))));
    }
  }

  /**
   * Moves the newest INBOX message of each source, and delivers the second half. Then moves one
   * filed message of each source back, and delivers the second half again.
   */
  private void printOneMoveRow(Corpus corpus, Function<LabeledMessage, String> sourceKey)
      throws Exception {
    Map<String, List<LabeledMessage>> backlogBySource =
        getFirstHalf(corpus).stream().collect(groupingBy(sourceKey, TreeMap::new, toList()));
    List<LabeledMessage> laterMessages =
        getSecondHalf(corpus).stream()
            .filter(message -> backlogBySource.containsKey(sourceKey.apply(message)))
            .toList();
    try (SimulatedAccount account = new SimulatedAccount(Map.of("folder.sort", SORTED_FOLDER))) {
      account.createFolders(SORTED_FOLDER);
      seedAccount(account, List.of());
      for (List<LabeledMessage> backlog : backlogBySource.values()) {
        account.moveMessage(backlog.getLast(), SORTED_FOLDER);
      }
      account.appendMessages("INBOX", getSecondHalf(personal));
      String followingRate = deliverAndFormatFiledRate(account, laterMessages);
      for (List<LabeledMessage> messages :
          laterMessages.stream()
              .filter(message -> account.getFolder(message).equals(SORTED_FOLDER))
              .collect(groupingBy(sourceKey))
              .values()) {
        account.moveMessage(messages.getFirst(), "INBOX");
      }
      MarkdownTable.printRow(
          corpus.name(),
          Stream.of(
              "" + backlogBySource.size(),
              followingRate,
              deliverAndFormatFiledRate(account, laterMessages),
              formatFiledRate(account, getSecondHalf(personal))));
    }
  }

  private void seedAccount(SimulatedAccount account, List<LabeledMessage> junk) throws Exception {
    account.createFolders("Junk");
    account.appendMessages("Junk", junk);
    for (Corpus corpus : getCorpora()) {
      account.appendMessages("INBOX", getFirstHalf(corpus));
    }
    account.runSyncCycle();
  }

  private static String deliverAndFormatFiledRate(
      SimulatedAccount account, List<LabeledMessage> messages) throws Exception {
    account.appendMessages("INBOX", messages);
    account.runSyncCycle();
    return formatFiledRate(account, messages);
  }

  private static String formatFiledRate(SimulatedAccount account, List<LabeledMessage> messages) {
    return formatPercent(account.countInFolder(messages, SORTED_FOLDER), messages.size(), 1)
        + " of "
        + messages.size();
  }

  private static String formatLocations(SimulatedAccount account, List<LabeledMessage> messages) {
    return messages.stream()
        .collect(groupingBy(account::getFolder, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .map(entry -> entry.getKey() + " " + formatPercent(entry.getValue(), messages.size(), 1))
        .collect(joining(", "));
  }

  private List<Corpus> getCorpora() {
    return List.of(listPosts, newsletters, notices, personal);
  }

  private static String getSenderKey(LabeledMessage message) {
    return message.features().sender().senderKey();
  }

  private static List<LabeledMessage> getFirstHalf(Corpus corpus) {
    return corpus.getRange(0, corpus.samples().size() / 2);
  }

  private static List<LabeledMessage> getSecondHalf(Corpus corpus) {
    return corpus.getRange(corpus.samples().size() / 2, Integer.MAX_VALUE);
  }
}
