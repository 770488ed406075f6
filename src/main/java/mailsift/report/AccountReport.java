package mailsift.report;

import static java.util.Objects.requireNonNullElse;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import mailsift.evaluate.FolderMetrics.Confusion;
import mailsift.mail.MessageSummary;
import mailsift.report.HtmlPage.Section;
import mailsift.report.HtmlPage.Statistic;
import mailsift.report.Table.Cell;
import mailsift.state.FolderMoveCounts;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryRepository;
import mailsift.util.SuggestedCommand;

/** Builds the report on one account's moves and the user's corrections, from its history. */
public final class AccountReport {
  private static final DateTimeFormatter TIMESTAMP_FORMAT =
      DateTimeFormatter.ofPattern("d MMMM yyyy, HH:mm", Locale.ENGLISH);

  private static final String PERIOD_TEXT =
      "in the last " + HistoryStatistics.RECENT_PERIOD.toDays() + " days.";

  private final HistoryStatistics statistics;
  private final WeekRange weeks;
  private final String accountName;

  public AccountReport(
      String accountName,
      Function<HistoryRepository.Filter, List<HistoryEvent>> historyQuery,
      double threshold,
      ZonedDateTime now) {
    this.accountName = accountName;
    weeks = new WeekRange(now);
    statistics = new HistoryStatistics(historyQuery, threshold, weeks);
  }

  public HtmlPage.Part createPart(String title, String extraDescription) {
    String description =
        "The %s weeks to %s. %s"
            .formatted(
                WeekRange.WEEK_COUNT, TIMESTAMP_FORMAT.format(weeks.now()), extraDescription);
    if (statistics.dryRunMoveCount > 0) {
      description +=
          " Messages that a dry run would have moved (%s) count as moved."
              .formatted(NumberFormats.formatCount(statistics.dryRunMoveCount));
    }
    List<Section> sections =
        new ArrayList<>(
            List.of(
                createWeeklySection(
                    "Mail by week",
                    "New messages by destination.",
                    statistics.newMessages,
                    "No new mail has arrived yet."),
                createWeeklySection(
                    "Corrections by week",
                    "Messages that you moved to the correct folder.",
                    statistics.corrections,
                    "You have made no corrections."),
                createScoreSection(),
                createConfusionSection(),
                createLeastCertainSection()));
    if (!statistics.filedMessages.isEmpty()) {
      sections.add(2, createFolderSection());
    }
    if (!statistics.providerFalsePositives.isEmpty()) {
      sections.addFirst(
          createJunkedSection(
              "Your provider's false positives",
              "Probably ham, but put in Junk by your provider",
              statistics.providerFalsePositives));
    }
    return new HtmlPage.Part(title, description, createStatistics(), sections);
  }

  private List<Statistic> createStatistics() {
    BarChartData newMessages = statistics.newMessages;
    long unsure = newMessages.getTotal(Series.MOVED_TO_UNSURE);
    long junked = newMessages.getTotal(Series.JUNKED);
    return List.of(
        new Statistic(
            NumberFormats.formatCount(newMessages.getTotal()),
            "new messages",
            NumberFormats.formatCount(newMessages.getTotal(Series.MOVED_TO_FOLDER))
                + " moved to sorted folders"
                + (unsure == 0 ? "" : ", " + NumberFormats.formatCount(unsure) + " as unsure")),
        new Statistic(
            NumberFormats.formatCount(junked),
            "moved to Junk",
            junked == 0
                ? ""
                : NumberFormats.formatRatio(junked, newMessages.getTotal()) + " of new mail"),
        new Statistic(
            NumberFormats.formatCount(statistics.corrections.getTotal(Series.CORRECTED_FROM_SPAM)),
            "false positives",
            "you moved out of Junk"),
        new Statistic(
            NumberFormats.formatCount(statistics.corrections.getTotal(Series.CORRECTED_TO_SPAM)),
            "false negatives",
            "you moved into Junk"));
  }

  private Section createWeeklySection(
      String title, String note, BarChartData data, String emptyNote) {
    Axis axis =
        weeks.createAxis(
            Math.min(
                statistics.newMessages.findFirstNonEmptyColumn(),
                statistics.corrections.findFirstNonEmptyColumn()));
    return data.getTotal() == 0
        ? Section.ofNote(title, emptyNote)
        : Section.of(title, note, data.createStackedChart(axis, weeks::formatWeek));
  }

  private Section createFolderSection() {
    return Section.of(
        "Mail by folder",
        "Messages moved to each sorted folder, without those that you corrected or restored.",
        Table.ofFolderCounts(
            FolderMoveCounts.countMoves(statistics.filedMessages, event -> event.label().name())));
  }

  private Section createScoreSection() {
    String title = "Scores against the threshold";
    return statistics.scoreHistogram.isEmpty()
        ? Section.ofNote(title, "No message has been classified yet.")
        : Section.of(
            title,
            "The line is the current threshold. An earlier threshold or a sender rule may have decided differently.",
            statistics.scoreHistogram.createChart());
  }

  private Section createConfusionSection() {
    String title = "Folder confusions";
    List<Confusion> confusions = Confusion.rankByCount(statistics.confusionCounts);
    return confusions.isEmpty()
        ? Section.ofNote(title, "You have corrected no prediction.")
        : Section.of(
            title,
            "Predictions that you corrected." + Table.describeTruncation(confusions),
            Table.ofConfusions(confusions));
  }

  private Section createLeastCertainSection() {
    String title = "Least certain moves";
    return statistics.recentlyJunked.isEmpty()
        ? Section.ofNote(title, "No message was moved to Junk because of its score " + PERIOD_TEXT)
        : createJunkedSection(title, "Moved to Junk", statistics.recentlyJunked);
  }

  private Section createJunkedSection(
      String title, String description, List<HistoryStatistics.JunkedMessage> messages) {
    return Section.of(
        title,
        "%s %s%s “%s ID” shows why, and “%s ID” restores a message."
            .formatted(
                description,
                PERIOD_TEXT,
                Table.describeTruncation(messages),
                new SuggestedCommand("explain", accountName),
                new SuggestedCommand("undo", accountName)),
        new Table(
            List.of(Cell.ofText("Message"), Cell.ofNumber("Spam"), Cell.ofNumber("ID")),
            messages.stream().limit(Table.MAX_ROWS).map(this::createRow).toList()));
  }

  private List<Cell> createRow(HistoryStatistics.JunkedMessage junked) {
    HistoryEvent event = junked.event();
    MessageSummary summary =
        requireNonNullElse(event.summary(), new MessageSummary("", "(expired)"));
    Double probability = event.spamProbability();
    String outcome =
        event.kind() == HistoryEvent.Kind.WOULD_MOVE
            ? "dry run"
            : junked.reverted() ? "restored" : "";
    return List.of(
        new Cell("text", summary.subject(), summary.sender()),
        new Cell(
            "number",
            probability == null ? "-" : NumberFormats.formatPercent(probability),
            outcome),
        new Cell("number id", event.getShortFingerprint(), weeks.formatDay(event.time())));
  }
}
