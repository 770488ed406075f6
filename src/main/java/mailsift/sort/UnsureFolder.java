package mailsift.sort;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mailsift.classifier.Label;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import mailsift.state.AddedCopy;
import mailsift.state.FolderSyncState;
import mailsift.state.LocationLabels;

/** Moves into and out of the folder of {@code folder.unsure}. */
final class UnsureFolder {
  private UnsureFolder() {}

  /** Returns the destination folder for {@code location}, which is a class or unsure. */
  static Optional<String> findDestinationFolder(SortContext context, Label location) {
    return LocationLabels.isUnsure(location)
        ? context.syncState().findFolderStates().stream()
            .map(FolderSyncState::folder)
            .filter(folder -> folder.getRole() == FolderRole.UNSURE)
            .findAny()
            .map(Folder::name)
        : context.mailStore().findDestinationFolder(location);
  }

  /**
   * Marks the added copies of each message that left the unsure folder in this scan as incremental,
   * so that a move to a newly created folder is a correction. Renaming the unsure folder or
   * changing its role removes the whole folder instead, and marks nothing.
   */
  static void markUserMoves(
      List<FolderChanges> folderChanges, Map<Long, List<AddedCopy>> addedByFingerprint) {
    folderChanges.stream()
        .filter(changes -> changes.getRole() == FolderRole.UNSURE)
        .flatMap(FolderChanges::findDepartedCopies)
        .map(MessageCopy::fingerprint)
        .filter(addedByFingerprint::containsKey)
        .forEach(fingerprint ->
            requireNonNull(addedByFingerprint.get(fingerprint))
                .replaceAll(added -> new AddedCopy(added.copy(), AddedCopy.Kind.OLD)));
  }
}
