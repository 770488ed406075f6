package mailsift.digest;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.state.HistoryEvent;
import mailsift.state.HistoryEvent.Kind;
import mailsift.state.HistoryRepository;
import mailsift.state.MessageState;
import mailsift.state.MoveEligibility;
import mailsift.state.SyncStateRepository;

/**
 * The messages that were junked after the previous digest, and that the user has not moved since.
 *
 * @param falsePositives the provider's false positives that are still in Junk
 * @param rescues the provider's false positives that mailsift moved to INBOX
 * @param junkMoves the moves by mailsift, in ascending order of spam probability
 */
public record Digest(
    Instant endTime,
    List<HistoryEvent> falsePositives,
    List<HistoryEvent> rescues,
    List<HistoryEvent> junkMoves) {
  private static final Set<Kind> LISTED_KINDS =
      Set.of(Kind.MOVED, Kind.SWEPT, Kind.PROVIDER_JUNKED, Kind.RESCUED);

  /** Returns a digest if the oldest unlisted event is at least {@code interval} old. */
  public static Optional<Digest> findDue(
      SyncStateRepository syncState, Instant now, Duration interval) {
    Instant lastDigestTime = syncState.getPlausibleDigestTime(now);
    if (findJunkEvents(syncState, lastDigestTime, now.minus(interval), 1).isEmpty()) {
      return Optional.empty();
    }
    // A message with two copies has two move events.
    Set<Long> listedFingerprints = new HashSet<>();
    List<HistoryEvent> events =
        findJunkEvents(syncState, lastDigestTime, now, Integer.MAX_VALUE).stream()
            .filter(event -> isCurrent(event, syncState))
            .filter(event -> listedFingerprints.add(event.fingerprint()))
            .toList();
    return Optional.of(
        new Digest(
            now,
            events.stream().filter(event -> event.kind() == Kind.PROVIDER_JUNKED).toList(),
            events.stream().filter(event -> event.kind() == Kind.RESCUED).toList(),
            events.stream()
                .filter(HistoryEvent::isMove)
                .sorted(Comparator.comparing(move -> requireNonNull(move.spamProbability())))
                .toList()));
  }

  public int countMessages() {
    return falsePositives.size() + rescues.size() + junkMoves.size();
  }

  /** Whether the message is still where {@code event} left it. */
  private static boolean isCurrent(HistoryEvent event, SyncStateRepository syncState) {
    MessageState state = syncState.findMessageState(event.fingerprint());
    return event.kind() == Kind.RESCUED
        ? MoveEligibility.isRescued(state)
        : !MoveEligibility.findCopiesAtDestination(state, syncState.findCopies(event.fingerprint()))
            .isEmpty();
  }

  /** The filter matches the events with Junk as their source or destination. */
  private static List<HistoryEvent> findJunkEvents(
      SyncStateRepository syncState, Instant after, Instant until, int limit) {
    return syncState
        .getHistory()
        .find(
            new HistoryRepository.Filter(after, until, LISTED_KINDS, Label.SPAM.name(), "", limit));
  }
}
