package mailsift.sort;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore.FolderListing;
import mailsift.mailstore.MessageCopy;
import mailsift.mailstore.MissingFolder;
import mailsift.model.AccountModel;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.LocationLabels;
import mailsift.state.MessageState;
import mailsift.state.SyncStateRepository;
import org.jspecify.annotations.Nullable;

/** Follows the sorted folders as the user creates, renames and deletes them in a mail client. */
final class SortedFolderTracker {
  /** Bounds the corrections that the import of a whole folder causes. */
  private static final int MAX_MOVES_TO_NEW_FOLDER = 20;

  /** Forces a rescan, because a rename need not preserve UIDs. */
  private static final long UNKNOWN_UID_VALIDITY = -1;

  private final SortContext context;
  private final SyncStateRepository syncState;
  private final AccountModel model;
  private List<MissingFolder> reportedMissingFolders = List.of();

  SortedFolderTracker(SortContext context, AccountModel model) {
    this.context = context;
    this.syncState = context.syncState();
    this.model = model;
  }

  /** Lists the folders, and updates the sync state and the model for renames before any scan. */
  Map<String, FolderMapping> listFolders() {
    FolderListing listing = listFoldersFollowingRenames();
    syncState.runInTransaction(() -> {
      renameLabels(listing.mappings());
      model.setMatchedFolders(
          listing.mappings().values().stream()
              .filter(mapping -> mapping.role() == FolderRole.SORTED)
              .map(mapping -> requireNonNull(mapping.label()))
              .toList());
      if (!syncState.getFolderSettings().findMissingFolders().equals(listing.missingFolders())) {
        syncState.getFolderSettings().saveMissingFolders(listing.missingFolders());
      }
    });
    listing.missingFolders().stream()
        .filter(folder -> !reportedMissingFolders.contains(folder))
        .forEach(context.listener()::onMissingFolder);
    reportedMissingFolders = listing.missingFolders();
    return listing.mappings();
  }

  /**
   * Marks the newest messages of each sorted folder that appeared after the account's initial sync
   * as user moves. Call it before {@code folderChanges} are saved.
   */
  void markMovesToNewFolders(List<FolderChanges> folderChanges) {
    List<String> savedNames = findSavedFolders().stream().map(Folder::name).toList();
    for (FolderChanges changes : folderChanges) {
      Folder folder = changes.folderState.folder();
      if (folder.getRole() == FolderRole.SORTED
          && !savedNames.isEmpty()
          && !savedNames.contains(folder.name())) {
        Set<MessageCopy> olderCopies =
            changes.findCopiesBeforeNewest(MAX_MOVES_TO_NEW_FOLDER).collect(toSet());
        changes.addedCopies.replaceAll(added ->
            olderCopies.contains(added.copy()) || isFromJunkOrUnsure(added.copy())
                ? added
                : new AddedCopy(added.copy(), AddedCopy.Kind.OLD));
      }
    }
  }

  /** The rules for such a message distinguish a correction from a rename of its whole folder. */
  private boolean isFromJunkOrUnsure(MessageCopy copy) {
    MessageState state = syncState.findMessageState(copy.fingerprint());
    return state != null && (state.isInJunk() || LocationLabels.isUnsure(state.location()));
  }

  private FolderListing listFoldersFollowingRenames() {
    List<FolderSyncState> sortedStates = syncState.findSortedFolderStates();
    Map<Label, String> destinations = new HashMap<>(syncState.findSortedFolderNames());
    FolderListing listing = context.mailStore().listFolders(destinations);
    List<FolderSyncState> absentStates =
        sortedStates.stream()
            .filter(state -> !listing.mappings().containsKey(state.folder().name()))
            .toList();
    if (absentStates.isEmpty()) {
      return listing;
    }
    FolderRenameDetector detector =
        new FolderRenameDetector(context, findSavedFolders(), listing.mappings());
    for (FolderSyncState state : absentStates) {
      destinations.remove(getLabel(state));
      detector
          .findNewName(state.folder())
          .ifPresent(newName -> {
            renameFolder(state, newName);
            destinations.put(getLabel(state), newName);
          });
    }
    return context.mailStore().listFolders(destinations);
  }

  private void renameFolder(FolderSyncState state, String newName) {
    Folder renamedFolder = new Folder(newName, state.folder().mapping(), UNKNOWN_UID_VALIDITY);
    syncState.runInTransaction(() -> {
      syncState.delete(state);
      syncState.save(new FolderSyncState(renamedFolder, 0, state.lastChangeTime(), null));
    });
    context.listener().onFolderRenamed(state.folder().name(), newName);
  }

  /** The label of a folder changes with its path, or with the name that the settings give it. */
  private void renameLabels(Map<String, FolderMapping> mappings) {
    List<@Nullable Label> labels = mappings.values().stream().map(FolderMapping::label).toList();
    for (FolderSyncState state : syncState.findSortedFolderStates()) {
      FolderMapping mapping = mappings.get(state.folder().name());
      if (mapping != null
          && mapping.role() == FolderRole.SORTED
          && !labels.contains(getLabel(state))) {
        Label newLabel = requireNonNull(mapping.label());
        syncState.getFolderSettings().renameLabel(getLabel(state), newLabel);
        model.getTrainer().renameLabel(getLabel(state), newLabel);
      }
    }
  }

  private List<Folder> findSavedFolders() {
    return syncState.findFolderStates().stream().map(FolderSyncState::folder).toList();
  }

  private static Label getLabel(FolderSyncState state) {
    return requireNonNull(state.folder().getLabel());
  }
}
