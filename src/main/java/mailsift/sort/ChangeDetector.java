package mailsift.sort;

import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mailsift.mailstore.ExampleAllocator;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.FolderSize;
import mailsift.mailstore.MailStore;
import mailsift.mailstore.MailStore.FolderStatus;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.UnreadableFolders;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.SkippedFolder;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/** Compares the folders on the server with the sync state, and modifies neither. */
final class ChangeDetector {

  /** How many folders whose version may hide a flag change are rescanned anyway, in rotation. */
  private static final int ROTATING_RESCAN_COUNT = 3;

  /**
   * The time and folder version of a scan. It is not persisted, so that a sync cycle without
   * changes writes nothing.
   */
  private record ScanRecord(Instant time, @Nullable String version, Instant lastFullScanTime) {}

  /**
   * The result of scanning all watched folders.
   *
   * @param removedFolders the saved folders that are no longer listed or were recreated, or whose
   *     UIDVALIDITY or mapping changed
   * @param excessCopies the added copies beyond their folder's share of the training examples
   * @param skippedFolders in the order of their names
   * @param spamCheckedFolders the names of the folders of {@code folder.watch}
   */
  record ScanResult(
      List<FolderChanges> changes,
      List<FolderSyncState> removedFolders,
      Set<MessageCopy> excessCopies,
      List<SkippedFolder> skippedFolders,
      Set<String> spamCheckedFolders) {}

  private final MailStore mailStore;
  private final SyncStateRepository syncState;
  private final FolderComparator comparator;
  private final InstantSource clock;
  private final LongSupplier hamExampleCount;
  private final UidValidityGuard uidValidityGuard;
  private final Set<String> unstableFolders = new HashSet<>();
  private final Set<Folder> recreatedFolders = new HashSet<>();
  private Set<String> spamCheckedFolders = Set.of();

  /**
   * Rescanned whatever their version. A version from counters can precede a delivery that the same
   * scan lists, and the move of that message then restores it.
   */
  private Set<String> pendingMoveFolders = Set.of();

  private Map<Folder, ScanRecord> savedScans = Map.of();
  private Map<Folder, ScanRecord> latestScans = new HashMap<>();
  private long rotationOffset;

  ChangeDetector(SortContext context, LongSupplier hamExampleCount) {
    mailStore = context.mailStore();
    syncState = context.syncState();
    comparator = new FolderComparator(context);
    clock = context.clock();
    uidValidityGuard = new UidValidityGuard(mailStore);
    this.hamExampleCount = hamExampleCount;
    // An arbitrary start, so that repeated runs of a single cycle also reach every folder.
    rotationOffset = clock.millis();
  }

  ScanResult scanFolders(Map<String, FolderMapping> listedMappings) {
    latestScans = new HashMap<>();
    unstableFolders.clear();
    recreatedFolders.clear();
    pendingMoveFolders =
        syncState.getPendingMoves().findAll().stream()
            .flatMap(move -> Stream.of(move.getSourceFolder().name(), move.getDestinationFolder()))
            .collect(toSet());
    Map<String, FolderSyncState> savedStates = new HashMap<>();
    syncState
        .findFolderStates()
        .forEach(folderState -> savedStates.put(folderState.folder().name(), folderState));
    Map<String, FolderMapping> mappings = new LinkedHashMap<>(listedMappings);
    spamCheckedFolders =
        mappings.entrySet().stream()
            .filter(entry -> entry.getValue().isWatchedForSpam())
            .map(Map.Entry::getKey)
            .collect(toSet());
    mappings.replaceAll((_, mapping) -> mapping.withWatchedForSpam(false));
    List<FolderChanges> folderChanges = new ArrayList<>();
    List<FolderSize> sizes = new ArrayList<>();
    Map<String, FolderMapping> optionalFolders = new LinkedHashMap<>();
    Map<String, FolderMapping> sortedFolders = new LinkedHashMap<>();
    Consumer<FolderStatus> scanner =
        status -> {
          FolderSyncState savedState = savedStates.get(status.folder().name());
          Optional<FolderChanges> changes =
              scanFolder(
                  status, savedState, status.folder().getRole().getInitialSyncLimit(), false);
          changes.ifPresent(folderChanges::add);
          sizes.add(estimateDemand(status, changes, savedState));
        };
    mappings.forEach((name, mapping) -> {
      if (mapping.role().isOptional()) {
        optionalFolders.put(name, mapping);
      } else if (mapping.role() == FolderRole.SORTED) {
        sortedFolders.put(name, mapping);
      } else {
        UnreadableFolders.runOrSkip(
            mapping.role(), () -> scanner.accept(mailStore.openFolder(name, mapping)));
      }
    });
    for (FolderStatus status : mailStore.fetchStatuses(sortedFolders)) {
      UnreadableFolders.runOrSkip(FolderRole.SORTED, () -> scanner.accept(status));
    }
    // These statuses are read last, so that they reflect every delivery and move seen above.
    List<FolderStatus> statuses = mailStore.fetchStatuses(optionalFolders);
    statuses.forEach(status -> sizes.add(status.getSize()));
    Map<String, Long> shares = ExampleAllocator.allocateExamples(sizes, ExampleAllocator.CAPACITY);
    scanOptionalFolders(statuses, savedStates, shares, folderChanges);
    Map<String, FolderMapping> skippedMappings = new TreeMap<>(mappings);
    latestScans.keySet().forEach(folder -> skippedMappings.remove(folder.name()));
    return new ScanResult(
        folderChanges,
        savedStates.values().stream()
            .filter(saved ->
                !latestScans.containsKey(saved.folder())
                    || recreatedFolders.contains(saved.folder()))
            // A skipped folder keeps its state.
            .filter(saved ->
                !saved.folder().mapping().equals(skippedMappings.get(saved.folder().name())))
            .toList(),
        folderChanges.stream()
            .flatMap(changes ->
                changes.findCopiesBeforeNewest(
                    shares.getOrDefault(changes.folderState.folder().name(), 0L)))
            .collect(toSet()),
        skippedMappings.keySet().stream()
            .map(name ->
                new SkippedFolder(
                    name,
                    unstableFolders.contains(name)
                        ? SkippedFolder.Reason.UNSTABLE_UID_VALIDITY
                        : SkippedFolder.Reason.UNREADABLE))
            .toList(),
        spamCheckedFolders);
  }

  /** Makes the latest scan the baseline of the next. Call it after its result is committed. */
  void confirmScanSaved() {
    savedScans = latestScans;
  }

  /** Returns the number of examples that the folder of {@code status} could supply. */
  private FolderSize estimateDemand(
      FolderStatus status, Optional<FolderChanges> changes, @Nullable FolderSyncState savedState) {
    Folder folder = status.folder();
    long addedCount = changes.map(found -> found.addedCopies.size()).orElse(0);
    // The first scan gives the exact count, which for Gmail's All Mail is below that of its status.
    long demand =
        isKnown(status, savedState) ? Math.max(addedCount, status.messageCount()) : addedCount;
    // INBOX claims its share for the existing examples too, whose messages may be deleted.
    return new FolderSize(
        folder.name(),
        folder.mapping(),
        folder.getRole() == FolderRole.INBOX
            ? Math.max(demand, hamExampleCount.getAsLong())
            : demand);
  }

  private void scanOptionalFolders(
      List<FolderStatus> statuses,
      Map<String, FolderSyncState> savedStates,
      Map<String, Long> shares,
      List<FolderChanges> folderChanges) {
    long newFolderCount =
        statuses.stream()
            .filter(status -> !isKnown(status, savedStates.get(status.folder().name())))
            .count();
    // After the account's first scan, a new folder may hold corrections beyond its share.
    long minWatchedCount =
        savedStates.isEmpty()
            ? 1
            : Math.ceilDiv(ExampleAllocator.CAPACITY, Math.max(1, newFolderCount));
    Set<FolderStatus> forcedRescans = selectRotatingRescans(statuses);
    for (FolderStatus status : statuses) {
      String name = status.folder().name();
      int watchedCount = (int) Math.max(minWatchedCount, shares.getOrDefault(name, 0L));
      UnreadableFolders.runOrSkip(
          status.folder().getRole(),
          () ->
              scanFolder(
                      status, savedStates.get(name), watchedCount, forcedRescans.contains(status))
                  .ifPresent(folderChanges::add));
    }
  }

  private Set<FolderStatus> selectRotatingRescans(List<FolderStatus> statuses) {
    List<FolderStatus> candidates =
        statuses.stream()
            .filter(status -> !status.coversAllFlags() && status.messageCount() > 0)
            .toList();
    rotationOffset += ROTATING_RESCAN_COUNT;
    return IntStream.range(0, Math.min(ROTATING_RESCAN_COUNT, candidates.size()))
        .mapToObj(index -> candidates.get(Math.floorMod(rotationOffset + index, candidates.size())))
        .collect(toSet());
  }

  /**
   * Returns the changes of a folder, or empty if there are none or the folder is skipped.
   *
   * @param watchedCount how many of the newest messages to read if the folder is new
   * @param forceRescan whether to read the folder even if its version is unchanged
   */
  private Optional<FolderChanges> scanFolder(
      FolderStatus status,
      @Nullable FolderSyncState savedState,
      int watchedCount,
      boolean forceRescan) {
    Instant now = clock.instant();
    Folder folder = status.folder();
    String version = status.version();
    if (uidValidityGuard.isUnstable(folder, savedState)) {
      unstableFolders.add(folder.name());
      return Optional.empty();
    }
    if (savedState == null || !isKnown(status, savedState)) {
      AddedCopy.Kind kind =
          savedState != null && savedState.folder().mapping().equals(folder.mapping())
              ? AddedCopy.Kind.UID_VALIDITY_CHANGED
              : AddedCopy.Kind.INITIAL_SYNC;
      long minUid = mailStore.findMinUidOfNewest(folder, watchedCount);
      FolderSyncState newState =
          new FolderSyncState(folder, minUid, now, version, status.uidNext());
      FolderChanges changes = comparator.computeChanges(newState, null, 0, kind);
      if (savedState != null && savedState.folder().equals(folder)) {
        recreatedFolders.add(folder);
      }
      return Optional.of(recordScan(changes, now));
    }
    ScanRecord previousScan =
        savedScans.getOrDefault(
            folder,
            new ScanRecord(
                savedState.lastChangeTime(), savedState.version(), savedState.lastChangeTime()));
    if (!forceRescan
        && !pendingMoveFolders.contains(folder.name())
        && version != null
        && version.equals(previousScan.version())) {
      latestScans.put(folder, new ScanRecord(now, version, previousScan.lastFullScanTime()));
      return Optional.empty();
    }
    // One full scan per day finds changes that the server omitted from incremental results.
    boolean isIncrementalScan =
        now.truncatedTo(ChronoUnit.DAYS)
            .equals(previousScan.lastFullScanTime().truncatedTo(ChronoUnit.DAYS));
    FolderChanges changes =
        comparator.computeChanges(
            new FolderSyncState(folder, savedState.minUid(), now, version, status.uidNext()),
            isIncrementalScan ? previousScan.version() : null,
            savedState.uidNext(),
            AddedCopy.Kind.RECENT);
    changes.previousScanTime = previousScan.time();
    if (folder.getRole() == FolderRole.INBOX
        || folder.getRole() == FolderRole.JUNK
        || spamCheckedFolders.contains(folder.name())) {
      comparator.loadSaveDates(changes);
    }
    return Optional.of(
            recordScan(changes, isIncrementalScan ? previousScan.lastFullScanTime() : now))
        .filter(found -> !found.isEmpty());
  }

  private FolderChanges recordScan(FolderChanges changes, Instant lastFullScanTime) {
    FolderSyncState state = changes.folderState;
    latestScans.put(
        state.folder(), new ScanRecord(state.lastChangeTime(), state.version(), lastFullScanTime));
    return changes;
  }

  private static boolean isKnown(FolderStatus status, @Nullable FolderSyncState savedState) {
    return savedState != null
        && savedState.folder().equals(status.folder())
        && !isRecreated(status.uidNext(), savedState);
  }

  /**
   * A server that takes UIDVALIDITY from its clock repeats it for a folder that is replaced at
   * once.
   */
  private static boolean isRecreated(long uidNext, FolderSyncState savedState) {
    return uidNext == 1 && savedState.uidNext() > 1;
  }
}
