package mailsift.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sender of a message and the messages that it replies to. Addresses are in lower case.
 *
 * @param fromAddresses the distinct addresses in From
 * @param senderKey {@link #getFromAddress}, or the display name and domain if the address is
 *     generated per message, as by some newsletters
 * @param messageId empty if the message has none
 * @param referencedIds the Message-IDs in In-Reply-To and References
 * @param bouncedIds the Message-IDs that a bounce quotes; empty for any other message
 * @param verifiedDomain the registrable domain of From if it has an aligned pass and is not one of
 *     the {@link SharedDomains}; otherwise empty
 * @param linksToVerifiedDomain whether the body links to a host in {@code verifiedDomain}
 */
public record SenderMetadata(
    List<String> fromAddresses,
    String senderKey,
    String messageId,
    List<String> referencedIds,
    List<String> bouncedIds,
    SenderAuthentication authentication,
    String verifiedDomain,
    boolean linksToVerifiedDomain,
    Mailing mailing) {
  static final String MESSAGE_ID_SYNTAX = "<[^<>\\s]{1,998}>";

  private static final Pattern MESSAGE_ID = Pattern.compile(MESSAGE_ID_SYNTAX);
  private static final int MAX_REFERENCED_IDS = 50;

  /** A local part of at least 24 characters with a digit is assumed to be machine-generated. */
  private static final Pattern GENERATED_ADDRESS =
      Pattern.compile("(?=[^@]*\\d)[^@]{24,}+(@[^@]+)");

  /**
   * Captures the host, which follows any user information. Browsers read a backslash as a slash.
   */
  private static final Pattern URL_HOST =
      Pattern.compile("https?://(?:[^/\\\\?#]*@)?+([\\p{L}\\d._-]++)", Pattern.CASE_INSENSITIVE);

  public static SenderMetadata of(Message message) {
    return create(message, true);
  }

  /** Omits {@link #mailing}, which only filing and training need, and which scans the text. */
  public static SenderMetadata ofWithoutMailing(Message message) {
    return create(message, false);
  }

  private static SenderMetadata create(Message message, boolean includesMailing) {
    List<String> addresses =
        message.fromAddresses().stream().map(SenderMetadata::removeTrailingDot).distinct().toList();
    String address = selectSingleAddress(addresses);
    SenderAuthentication authentication = AuthenticationResults.evaluate(message, address);
    String alignedDomain =
        authentication == SenderAuthentication.ALIGNED_PASS
            ? DomainNames.findRegistrableDomain(address)
            : "";
    boolean hasOwnDomain = !alignedDomain.isEmpty() && !SharedDomains.contains(alignedDomain);
    Matcher idMatcher = MESSAGE_ID.matcher(message.getHeader("message-id"));
    return new SenderMetadata(
        addresses,
        computeSenderKey(address, message.getHeader("from")),
        idMatcher.find() ? idMatcher.group() : "",
        parseMessageIds(message.getHeader("in-reply-to") + message.getHeader("references")),
        Bounces.findQuotedIds(message, address),
        authentication,
        hasOwnDomain ? alignedDomain : "",
        hasOwnDomain && linksToDomain(message, alignedDomain),
        includesMailing ? Mailing.of(message, address) : Mailing.NONE);
  }

  /** Returns the address in From, or the empty string unless there is exactly one. */
  public String getFromAddress() {
    return selectSingleAddress(fromAddresses);
  }

  /** Whether the receiving system confirmed the From address. */
  public boolean isVerified() {
    return authentication.isAtLeast(SenderAuthentication.ARC_PASS);
  }

  private static String selectSingleAddress(List<String> addresses) {
    return addresses.size() == 1 ? addresses.getFirst() : "";
  }

  /** A trailing dot does not change a domain. */
  private static String removeTrailingDot(String name) {
    return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
  }

  private static boolean linksToDomain(Message message, String domain) {
    return message.parts().stream()
        .flatMap(part -> part.links().stream())
        .map(URL_HOST::matcher)
        .filter(Matcher::lookingAt)
        .map(matcher -> "." + removeTrailingDot(LowerCase.toLowerCase(matcher.group(1))))
        .anyMatch(host -> host.endsWith("." + domain));
  }

  private static String computeSenderKey(String address, String fromHeader) {
    Matcher generatedMatcher = GENERATED_ADDRESS.matcher(address);
    String displayName = fromHeader.substring(0, Math.max(0, fromHeader.lastIndexOf('<'))).strip();
    return generatedMatcher.matches() && !displayName.isEmpty()
        ? displayName + " " + generatedMatcher.group(1)
        : address;
  }

  private static List<String> parseMessageIds(String text) {
    List<String> messageIds = new ArrayList<>();
    for (Matcher idMatcher = MESSAGE_ID.matcher(text);
        messageIds.size() < MAX_REFERENCED_IDS && idMatcher.find(); ) {
      messageIds.add(idMatcher.group());
    }
    return messageIds;
  }
}
