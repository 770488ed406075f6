package mailsift.mail;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The header names that distinguish a message header from text that contains colons. */
public final class StandardHeaders {
  /** Unlike {@code Set.of}, a HashSet compares hash codes before it compares strings. */
  private static final Set<String> NAMES =
      new HashSet<>(
          List.of(
              """
              received return-path delivered-to from sender reply-to to cc bcc subject date message-id
              in-reply-to references list-id list-unsubscribe mime-version content-type
              content-transfer-encoding content-disposition content-id\
              """
                  .split("\\s")));

  private StandardHeaders() {}

  public static boolean contains(String lowerCaseName) {
    return NAMES.contains(lowerCaseName);
  }

  /** Returns whether {@code line} starts a field with one of these names. */
  public static boolean matchesLine(String line) {
    int colonIndex = line.indexOf(':');
    return colonIndex > 0 && contains(LowerCase.toLowerCase(line.substring(0, colonIndex)));
  }
}
