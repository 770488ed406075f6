package mailsift.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The parsed content of a message, within the limits of {@link ReadBudget}.
 *
 * @param fromAddresses the addresses in From, in lower case
 * @param recipients the addresses in To, Cc and Bcc, in lower case; parsed lazily, because they are
 *     needed only for sent messages
 * @param parts the leaves of the MIME tree
 * @param displayedParts the parts that the recipient sees, the body first
 * @param fingerprintInput parsed lazily, because classifying a file needs no fingerprint
 */
public record Message(
    List<Header> headers,
    List<String> fromAddresses,
    Supplier<List<String>> recipients,
    List<MimePart> parts,
    List<MimePart> displayedParts,
    Supplier<Fingerprint.Input> fingerprintInput) {
  /**
   * The length of the prefix that is read of every message. It determines the fingerprint, so it
   * must never change. Further bytes are fetched only if they contain headers or text.
   */
  public static final int MAX_READ_BYTES = 64 * 1024;

  /** The limit for the text of one part, and for the displayed text of a message. */
  public static final int MAX_TEXT_LENGTH = 64 * 1024;

  private static final Pattern REPLY_OR_FORWARD_SUBJECT = Pattern.compile("(?i)(re|fwd?):");

  /** Returns the text of {@link #displayedParts}, truncated to {@link #MAX_TEXT_LENGTH}. */
  public String getDisplayedText() {
    List<String> texts = new ArrayList<>();
    for (MimePart part : displayedParts) {
      if (!part.text().isBlank()) {
        texts.add(part.text());
      }
    }
    String text = texts.size() == 1 ? texts.getFirst() : String.join("\n", texts);
    return text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH));
  }

  /**
   * Returns the value of the topmost header with the lower-case {@code name}, or the empty string.
   */
  public String getHeader(String name) {
    for (Header header : headers) {
      if (header.name().equals(name)) {
        return header.value();
      }
    }
    return "";
  }

  /**
   * Returns whether {@code train} may use this message: it is neither marked deleted nor a mailsift
   * digest.
   */
  public boolean isTrainable() {
    return !FilterHeaders.isMarkedDeleted(this) && DigestHeader.findEndTime(this).isEmpty();
  }

  /** Returns whether this message is neither auto-submitted (RFC 3834) nor resent. */
  public boolean isManuallySent() {
    return !isAutoSubmitted() && getHeader("resent-from").isEmpty();
  }

  boolean isReplyOrForward() {
    return !getHeader("in-reply-to").isEmpty()
        || REPLY_OR_FORWARD_SUBJECT.matcher(getHeader("subject")).lookingAt();
  }

  boolean isAutoSubmitted() {
    return getHeader("auto-submitted").regionMatches(true, 0, "auto", 0, 4);
  }
}
