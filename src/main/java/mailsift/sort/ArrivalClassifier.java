package mailsift.sort;

import static java.util.stream.Collectors.toSet;
import static mailsift.sort.SkippedUidMatcher.DELIVERY_ROLES;
import static mailsift.sort.SkippedUidMatcher.TIMESTAMP_TOLERANCE;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.sort.FolderChanges.Arrival;
import mailsift.sort.SkippedUidMatcher.Candidate;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.ServerClock;
import mailsift.state.SyncStateRepository;

/**
 * Tells deliveries from moves of messages that no scan has seen before. The evidence is the
 * server's: INTERNALDATE against SAVEDATE or UID order, and the UIDs that {@link SkippedUidMatcher}
 * counts.
 */
final class ArrivalClassifier {
  /** The margin for delay in a delivery queue, or in a tool that fetches from another account. */
  private static final Duration MAX_DELIVERY_DELAY = Duration.ofDays(1);

  private final SyncStateRepository syncState;
  private final SkippedUidMatcher skippedUidMatcher;

  ArrivalClassifier(SortContext context) {
    syncState = context.syncState();
    skippedUidMatcher = new SkippedUidMatcher(context);
  }

  /**
   * Marks as recent the unknown copies that a new folder of {@code folder.watch} received after the
   * last saved scan, since a server rule creates its folder on the first delivery. Call it before
   * {@link #markMovedCopies}, which then examines those copies alone.
   */
  void markDeliveriesToNewFolders(ChangeDetector.ScanResult scanResult, ServerClock serverClock) {
    for (FolderChanges changes : scanResult.changes()) {
      String name = changes.folderState.folder().name();
      if (changes.previousScanTime == null && scanResult.spamCheckedFolders().contains(name)) {
        List<FolderSyncState> savedStates = syncState.findFolderStates();
        if (savedStates.stream().noneMatch(state -> state.folder().name().equals(name))) {
          savedStates.stream()
              // A restore makes UIDVALIDITY negative, and no mail is new in the scan after it.
              .filter(state -> state.folder().uidValidity() >= 0)
              .map(FolderSyncState::lastChangeTime)
              .max(Comparator.naturalOrder())
              .ifPresent(scanTime -> markDeliveriesSince(scanTime, changes, serverClock));
        }
      }
    }
  }

  private void markDeliveriesSince(
      Instant scanTime, FolderChanges changes, ServerClock serverClock) {
    Instant minInternalDate = scanTime.minus(serverClock.skew()).minus(TIMESTAMP_TOLERANCE);
    changes.arrivals.removeIf(arrival ->
        arrival.internalDate().isBefore(minInternalDate) || !arrival.isUnknownTo(syncState));
    changes.markCopies(
        changes.arrivals.stream().map(Arrival::copy).collect(toSet()), AddedCopy.Kind.RECENT);
    changes.previousScanTime = scanTime;
  }

  /** Marks the added copies in {@code scan} that were moved or imported. */
  void markMovedCopies(List<FolderChanges> scan, ServerClock serverClock, Instant now) {
    Set<MessageCopy> movedCopies = new HashSet<>();
    List<Candidate> candidates = new ArrayList<>();
    for (FolderChanges changes : scan) {
      if (changes.previousScanTime != null && changes.getRole() != FolderRole.SENT) {
        Instant scanTime = Collections.min(List.of(changes.previousScanTime, now));
        Instant serverScanTime = serverClock.estimateTimeOfScan(scanTime);
        // A lower bound of the server time at which the next UID was assigned.
        Instant minArrivalTime = serverScanTime;
        for (Arrival arrival : changes.arrivals) {
          Instant internalDate = arrival.internalDate();
          Instant saveDate = arrival.saveDate();
          // A maildir's SAVEDATE may be the time of a later rename, so it counts up to the scan.
          Instant referenceTime =
              saveDate == null
                  ? minArrivalTime
                  : Collections.min(
                      List.of(saveDate, Collections.max(List.of(minArrivalTime, scanTime))));
          boolean isOld = internalDate.isBefore(referenceTime.minus(MAX_DELIVERY_DELAY));
          if (isOld) {
            movedCopies.add(arrival.copy());
          }
          if (arrival.isUnknownTo(syncState)) {
            candidates.add(
                new Candidate(
                    arrival.copy(),
                    changes,
                    Duration.between(internalDate, minArrivalTime),
                    saveDate == null ? null : Duration.between(internalDate, saveDate),
                    isOld && internalDate.isBefore(serverScanTime)));
          }
          if (internalDate.isAfter(minArrivalTime) && !internalDate.isAfter(now)) {
            minArrivalTime = internalDate;
          }
        }
      }
    }
    movedCopies.addAll(skippedUidMatcher.findMovedCopies(scan, candidates, now));
    scan.forEach(changes -> changes.markCopies(movedCopies, AddedCopy.Kind.OLD));
  }

  /**
   * Returns {@code serverClock} updated from INBOX and Junk. The timestamps in other folders are
   * often set by a client.
   */
  ServerClock updateServerClock(List<FolderChanges> scan, ServerClock serverClock, Instant now) {
    ServerClock updatedClock = serverClock;
    Instant newestTime = serverClock.latestTime();
    for (FolderChanges changes : scan) {
      for (Arrival arrival :
          DELIVERY_ROLES.contains(changes.getRole()) ? changes.arrivals : List.<Arrival>of()) {
        Instant time = arrival.getArrivalTime();
        updatedClock = updatedClock.withTimestamp(time, now);
        if (changes.previousScanTime != null
            && !time.isBefore(newestTime)
            && (arrival.saveDate() != null || arrival.isUnknownTo(syncState))) {
          newestTime = time;
          updatedClock = updatedClock.withSkewOfArrival(time, changes.previousScanTime, now);
        }
      }
    }
    return updatedClock;
  }
}
