package mailsift.mail;

import java.util.Set;
import java.util.regex.Pattern;

/** How a mail client presents a MIME part that is not a multipart. */
public enum PartRole {
  /** Text that is displayed as the message. */
  BODY,
  /** Text that is read after the body: HTML files, inline text files and calendar invitations. */
  SUPPLEMENT,
  /** A text file or an attached message. It is read only if nothing else is displayed. */
  ATTACHMENT,
  /** An image that is displayed within the message. */
  IMAGE,
  /** Any other file. */
  BINARY;

  private static final Set<String> PLAIN_TYPES =
      Set.of("text/plain", "text/enriched", "text/richtext");
  private static final Set<String> CALENDAR_TYPES = Set.of("application/ics", "text/x-vcalendar");
  private static final Pattern HTML_FILE_NAME =
      Pattern.compile("\\.[sx]?html?\\s*+$", Pattern.CASE_INSENSITIVE);
  private static final Pattern CALENDAR_FILE_NAME =
      Pattern.compile("\\.ics\\s*+$", Pattern.CASE_INSENSITIVE);

  /**
   * Returns the role of a part. {@code mediaType} and {@code disposition} are in lower case; {@code
   * disposition} and {@code fileName} are empty if the part has none.
   */
  public static PartRole of(String mediaType, String disposition, String fileName) {
    boolean isAttached =
        disposition.equals("attachment") || (!fileName.isEmpty() && !disposition.equals("inline"));
    String contentType = resolveContentType(mediaType, fileName);
    if (contentType.equals("text/calendar")) {
      return SUPPLEMENT;
    }
    if (contentType.equals("text/html") || (PLAIN_TYPES.contains(contentType) && !isAttached)) {
      return isAttached || !fileName.isEmpty() ? SUPPLEMENT : BODY;
    }
    if (contentType.startsWith("text/") || contentType.equals("message/rfc822")) {
      return ATTACHMENT;
    }
    return contentType.startsWith("image/") && !disposition.equals("attachment") ? IMAGE : BINARY;
  }

  public boolean hasText() {
    return this != IMAGE && this != BINARY;
  }

  /** Returns the media type that a part opens as. A saved file opens by its name. */
  public static String resolveContentType(String mediaType, String fileName) {
    if (mediaType.equals("application/xhtml+xml") || hasExtension(fileName, HTML_FILE_NAME)) {
      return "text/html";
    }
    return CALENDAR_TYPES.contains(mediaType) || hasExtension(fileName, CALENDAR_FILE_NAME)
        ? "text/calendar"
        : mediaType;
  }

  private static boolean hasExtension(String fileName, Pattern extension) {
    return !fileName.isEmpty() && extension.matcher(fileName).find();
  }
}
