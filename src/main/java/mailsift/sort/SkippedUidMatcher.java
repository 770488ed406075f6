package mailsift.sort;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.UidRange;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/**
 * Finds the messages that entered and left INBOX or Junk between two scans, by the UIDs that those
 * folders skipped.
 */
final class SkippedUidMatcher {
  /** Timestamps are truncated to seconds, and concurrent deliveries may get UIDs out of order. */
  static final Duration TIMESTAMP_TOLERANCE = Duration.ofSeconds(1);

  /** The longer the interval between scans, the likelier it is that counts match by chance. */
  private static final Duration MAX_SHORT_SCAN_INTERVAL = Duration.ofHours(1);

  static final Set<FolderRole> DELIVERY_ROLES = Set.of(FolderRole.INBOX, FolderRole.JUNK);

  /**
   * An unknown copy, and the lower bounds of the delay between its receipt and its entering the
   * folder of {@code changes}.
   *
   * @param orderDelay the bound from the timestamps of lower UIDs and earlier scans
   * @param saveDelay the bound from SAVEDATE, or null without one
   * @param predatesPreviousScan whether it is too old to have been delivered after that scan
   */
  record Candidate(
      MessageCopy copy,
      FolderChanges changes,
      Duration orderDelay,
      @Nullable Duration saveDelay,
      boolean predatesPreviousScan) {
    Duration getDelay() {
      return requireNonNullElse(saveDelay, orderDelay);
    }

    boolean isDelayed() {
      return getDelay().compareTo(TIMESTAMP_TOLERANCE) > 0;
    }

    boolean isOutOfOrder() {
      return orderDelay.compareTo(TIMESTAMP_TOLERANCE) > 0;
    }
  }

  private final SyncStateRepository syncState;
  private final MailStore mailStore;

  /** A move during a scan may show its skipped UID one scan before its destination copy. */
  private final Map<FolderRole, Long> unmatchedSkipCounts = new EnumMap<>(FolderRole.class);

  private boolean previousScanHadMoves;

  SkippedUidMatcher(SortContext context) {
    syncState = context.syncState();
    mailStore = context.mailStore();
  }

  /** Returns the copies of {@code candidates} that were moved. Call it once for each scan. */
  List<MessageCopy> findMovedCopies(
      List<FolderChanges> scan, List<Candidate> candidates, Instant now) {
    List<MessageCopy> movedCopies = new ArrayList<>();
    for (FolderRole sourceRole : DELIVERY_ROLES) {
      movedCopies.addAll(matchSkippedUids(scan, sourceRole, candidates, now));
    }
    // Without MOVE, a second daemon may still add a duplicate and remove it again.
    previousScanHadMoves = mailStore.movesByCopy() && hasOtherMoves(scan, FolderRole.JUNK);
    return movedCopies;
  }

  /**
   * Returns the copies that passed through a folder with {@code sourceRole} between two scans. A
   * skipped UID may also be a deleted message, so it counts only for a delayed copy, or if the
   * counts match and nothing else explains it.
   */
  private List<MessageCopy> matchSkippedUids(
      List<FolderChanges> scan, FolderRole sourceRole, List<Candidate> allCandidates, Instant now) {
    List<Candidate> candidates =
        allCandidates.stream()
            .filter(candidate -> candidate.copy().getRole() != sourceRole)
            .toList();
    List<FolderChanges> sources =
        scan.stream()
            .filter(changes -> changes.getRole() == sourceRole && changes.skippedUidCount > 0)
            .filter(source ->
                candidates.stream()
                    .map(Candidate::changes)
                    .distinct()
                    .noneMatch(destination -> sharesUidCounter(source, destination)))
            .toList();
    long skipCount = sources.stream().mapToLong(changes -> changes.skippedUidCount).sum();
    long previousSkipCount = requireNonNullElse(unmatchedSkipCounts.remove(sourceRole), 0L);
    if (skipCount > 0
        && skipCount == candidates.size()
        && !previousScanHadMoves
        && !hasOtherMoves(scan, sourceRole)
        && !saveDatesOutweighCounts(sources, candidates, now)) {
      return candidates.stream().map(Candidate::copy).toList();
    }
    long unexplainedCount =
        Math.max(0, skipCount - countMovesToTrash(scan, sourceRole, candidates));
    boolean hasSaveDates = candidates.stream().anyMatch(candidate -> candidate.saveDelay() != null);
    List<MessageCopy> matches =
        candidates.stream()
            .filter(candidate -> candidate.isDelayed() && mayNeedSkippedUid(candidate))
            // UID order is the stronger evidence, since a maildir's SAVEDATE may be too late.
            .sorted(
                Comparator.comparing(Candidate::isOutOfOrder)
                    .thenComparing(Candidate::getDelay)
                    .reversed())
            // An earlier scan's skips are unchecked for a shared counter, so UID order is too weak.
            .limit(unexplainedCount + (hasSaveDates ? previousSkipCount : 0))
            .map(Candidate::copy)
            .toList();
    unmatchedSkipCounts.put(sourceRole, Math.max(0, unexplainedCount - matches.size()));
    return matches;
  }

  /** Returns false for a copy in Trash, and for old mail that the user has only refiled. */
  private static boolean mayNeedSkippedUid(Candidate candidate) {
    FolderRole role = candidate.copy().getRole();
    return role == FolderRole.INBOX
        || (role != FolderRole.TRASH && !candidate.predatesPreviousScan());
  }

  /** Returns how many new messages in Trash can only be from a folder with {@code sourceRole}. */
  private static long countMovesToTrash(
      List<FolderChanges> scan, FolderRole sourceRole, List<Candidate> candidates) {
    long trashCount =
        candidates.stream()
            .filter(candidate ->
                candidate.copy().getRole() == FolderRole.TRASH && !candidate.predatesPreviousScan())
            .count();
    long otherSkipCount =
        scan.stream()
            .filter(changes ->
                changes.getRole() != sourceRole && changes.getRole() != FolderRole.ARCHIVE)
            .mapToLong(changes -> changes.skippedUidCount)
            .sum();
    return Math.max(0, trashCount - otherSkipCount);
  }

  /**
   * A SAVEDATE without delay indicates a delivery, but also results from a move by APPEND. It
   * prevails if there is any other reason to attribute the skipped UIDs to deletions.
   */
  private static boolean saveDatesOutweighCounts(
      List<FolderChanges> sources, List<Candidate> candidates, Instant now) {
    List<Candidate> dated =
        candidates.stream().filter(candidate -> candidate.saveDelay() != null).toList();
    return !dated.stream().allMatch(Candidate::isDelayed)
        && (dated.stream().anyMatch(Candidate::isDelayed)
            || sources.stream()
                .anyMatch(source ->
                    source.findDepartedCopies().findAny().isPresent()
                        || requireNonNull(source.previousScanTime)
                            .isBefore(now.minus(MAX_SHORT_SCAN_INTERVAL))));
  }

  /**
   * Whether the server seems to assign the UIDs of both folders from one counter, so that each
   * skips those of the other: their new UID ranges overlap, and no UID is in both.
   */
  private boolean sharesUidCounter(FolderChanges first, FolderChanges second) {
    return first.previousUidNext < second.folderState.uidNext()
        && second.previousUidNext < first.folderState.uidNext()
        && Collections.disjoint(collectUids(first), collectUids(second));
  }

  private Set<Long> collectUids(FolderChanges changes) {
    return Stream.concat(
            syncState
                .findCopiesInRange(changes.folderState.folder(), UidRange.startingAt(0))
                .stream(),
            changes.copiesToSave.stream())
        .map(MessageCopy::uid)
        .collect(toSet());
  }

  /** Whether a message from elsewhere may have passed through a folder with {@code sourceRole}. */
  private boolean hasOtherMoves(List<FolderChanges> scan, FolderRole sourceRole) {
    return scan.stream()
        .filter(changes -> changes.getRole() != sourceRole)
        .anyMatch(changes ->
            changes.findDepartedCopies().findAny().isPresent()
                || (changes.getRole() != FolderRole.ARCHIVE && changes.skippedUidCount > 0)
                || !changes.arrivals.stream().allMatch(arrival -> arrival.isUnknownTo(syncState)));
  }
}
