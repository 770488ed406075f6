package mailsift.state;

import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MessageCopy;
import org.jspecify.annotations.Nullable;

/** The labels of message locations: the classes, and {@link #UNSURE}. */
public final class LocationLabels {
  /**
   * The location of unsure mail. It is not a class, so no example has it. The asterisk, a wildcard
   * in settings, distinguishes it from the label of a sorted folder.
   */
  public static final Label UNSURE = new Label("*unsure");

  private LocationLabels() {}

  public static boolean isUnsure(@Nullable Label location) {
    return UNSURE.equals(location);
  }

  public static boolean isSortedFolder(Label location) {
    return location.isFolder() && !isUnsure(location);
  }

  /** Returns null for Trash and Sent, which do not change the location of a message. */
  public static @Nullable Label ofFolder(Folder folder) {
    return folder.getRole() == FolderRole.UNSURE ? UNSURE : folder.getLabel();
  }

  /** Whether {@code copy} is in a folder of {@code location}, and lacks {@code \Deleted}. */
  public static boolean containsCopy(@Nullable Label location, MessageCopy copy) {
    return location != null && copy.isNotDeleted() && location.equals(ofFolder(copy.folder()));
  }

  public static Label ofPrediction(Prediction prediction) {
    return prediction.unsure() ? UNSURE : prediction.getLabel();
  }
}
