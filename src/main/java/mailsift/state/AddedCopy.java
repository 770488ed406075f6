package mailsift.state;

import mailsift.mailstore.MessageCopy;

/** A copy without {@code \Deleted} that the previous scan did not find. */
public record AddedCopy(MessageCopy copy, Kind kind) {
  /** How the copy was discovered. */
  public enum Kind {
    /** Found by the first scan of its folder. */
    INITIAL_SYNC,
    /** Found after a UIDVALIDITY change, when every UID of the folder is unknown. */
    UID_VALIDITY_CHANGED,
    /** It may have been delivered after the previous scan. */
    RECENT,
    /**
     * {@code ArrivalClassifier} found that it was moved or imported, or it lost {@code \Deleted}.
     */
    OLD
  }

  /** Whether the copy was added to a folder that was already synchronized. */
  public boolean isIncremental() {
    return kind == Kind.RECENT || kind == Kind.OLD;
  }
}
