package mailsift.mail;

import java.util.regex.Pattern;

/** The sender and subject that identify a message to the user. Both are untrusted text. */
public record MessageSummary(String sender, String subject) {
  private static final int MAX_VALUE_LENGTH = 80;
  private static final int MAX_DISPLAY_NAME_LENGTH = 20;
  private static final Pattern WHITESPACE = Pattern.compile("\\s+");

  public static MessageSummary of(Message message) {
    return new MessageSummary(
        formatSender(message), formatHeader(message.getHeader("subject"), "(no subject)"));
  }

  /**
   * Truncates the display name rather than the address, so that a long name cannot hide the
   * address.
   */
  private static String formatSender(Message message) {
    String formattedFrom = formatHeader(message.getHeader("from"), "nobody");
    String address = message.fromAddresses().stream().findFirst().orElse("");
    if (!formattedFrom.endsWith("...") || address.isEmpty()) {
      return formattedFrom;
    }
    return formattedFrom.substring(
            0,
            formattedFrom.offsetByCodePoints(
                0,
                Math.min(
                    MAX_DISPLAY_NAME_LENGTH,
                    formattedFrom.codePointCount(0, formattedFrom.length()))))
        + "... <"
        + address.substring(Math.max(0, address.length() - MAX_VALUE_LENGTH))
        + ">";
  }

  private static String formatHeader(String headerValue, String placeholder) {
    String value = WHITESPACE.matcher(headerValue).replaceAll(" ");
    if (value.codePointCount(0, value.length()) > MAX_VALUE_LENGTH) {
      return value.substring(0, value.offsetByCodePoints(0, MAX_VALUE_LENGTH)) + "...";
    }
    return value.isEmpty() ? placeholder : value;
  }

  @Override
  public String toString() {
    return "\"%s\" from %s".formatted(subject, sender);
  }
}
