package mailsift.report;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.DoubleStream;
import mailsift.state.HistoryRepository;

/**
 * The weeks within the history's retention period. A week starts on Monday; index 0 is the oldest,
 * and the last contains {@code now}.
 */
record WeekRange(ZonedDateTime now) {
  static final int WEEK_COUNT = (int) (HistoryRepository.EVENT_RETENTION.toDays() / 7);

  private static final int MIN_DISPLAYED_WEEKS = 8;
  private static final int MAX_TICKS = 4;
  private static final DateTimeFormatter DAY_FORMAT =
      DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

  /**
   * Returns the last millisecond before the week, since a history filter excludes its lower bound.
   */
  Instant getExclusiveStart(int weekIndex) {
    return getMonday(weekIndex).atStartOfDay(now.getZone()).toInstant().minusMillis(1);
  }

  String formatWeek(int weekIndex) {
    return "Week of " + DAY_FORMAT.format(getMonday(weekIndex));
  }

  String formatDay(Instant time) {
    return DAY_FORMAT.format(time.atZone(now.getZone()));
  }

  Axis createAxis(int firstNonEmptyWeek) {
    int firstWeek = Math.min(firstNonEmptyWeek, WEEK_COUNT - MIN_DISPLAYED_WEEKS);
    int tickStep = Math.ceilDiv(WEEK_COUNT - firstWeek, MAX_TICKS);
    return Axis.createLinear(
        "week",
        firstWeek,
        WEEK_COUNT,
        DoubleStream.iterate(
            WEEK_COUNT - 0.5,
            weekCenter -> weekCenter > firstWeek,
            weekCenter -> weekCenter - tickStep),
        weekCenter -> DAY_FORMAT.format(getMonday((int) weekCenter)));
  }

  private LocalDate getMonday(int weekIndex) {
    return now.toLocalDate().with(DayOfWeek.MONDAY).minusWeeks(WEEK_COUNT - 1L - weekIndex);
  }
}
