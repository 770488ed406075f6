package mailsift.mime;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.mail.HeaderSyntax;
import mailsift.mail.LowerCase;
import org.apache.james.mime4j.field.address.LenientAddressParser;

/**
 * Parses the address lists of From, To, Cc and Bcc. Display names often contain an unquoted comma
 * or at sign, so they are removed before the addresses are parsed.
 */
final class AddressParser {
  private static final Pattern LIST_ELEMENT = Pattern.compile("(?:[^,;<]++|<[^<>]*+>|<)++");
  private static final Pattern ANGLE_ADDRESS = Pattern.compile("<[^<>@]*+@[^<>]*+>");

  /** An address with a qualified domain that ends its list element. */
  private static final Pattern BARE_ADDRESS =
      Pattern.compile("(?<![^\\s:<])[^\\s:<>@]++@[^\\s<>@\".]++\\.[^\\s<>@\"]++(?=\\s*+$)");

  private static final String PLAIN_ADDRESS = "([\\w+=.-]++@[\\w-]++\\.[\\w.-]++)";

  /**
   * Nearly every From is {@code Name <address>} or {@code address (Name)}, with an optional name.
   */
  private static final Pattern SINGLE_MAILBOX =
      Pattern.compile(
          "\\s*+(?:(?:\"[^\"\\\\]*+\")?[^\"(<,;]*+<"
              + PLAIN_ADDRESS
              + ">|"
              + PLAIN_ADDRESS
              + "(?: ++\\([^()\\\\]*+\\))?)\\s*+");

  private AddressParser() {}

  /**
   * {@code value} must not be decoded yet, or an encoded display name could be parsed as an
   * address.
   */
  static List<String> parseAddresses(String value) {
    Matcher mailbox = SINGLE_MAILBOX.matcher(value);
    return mailbox.matches()
        ? List.of(LowerCase.toLowerCase(mailbox.group(mailbox.start(1) < 0 ? 2 : 1)))
        : parseAddressList(value);
  }

  /** Accepts any {@code value}, at several times the cost of {@link #SINGLE_MAILBOX}. */
  static List<String> parseAddressList(String value) {
    String masked = HeaderSyntax.maskCommentsAndQuotes(value);
    List<String> addresses = new ArrayList<>();
    for (Matcher element = LIST_ELEMENT.matcher(masked); element.find(); ) {
      List<MatchResult> matches = findMatches(ANGLE_ADDRESS, masked, element);
      for (MatchResult match :
          matches.isEmpty() ? findMatches(BARE_ADDRESS, masked, element) : matches) {
        addresses.addAll(parseLeniently(value.substring(match.start(), match.end())));
      }
    }
    // Local addresses such as "root" and obsolete syntax match neither pattern.
    return addresses.isEmpty() ? parseLeniently(value) : addresses;
  }

  private static List<MatchResult> findMatches(Pattern pattern, String text, MatchResult region) {
    return pattern.matcher(text).region(region.start(), region.end()).results().toList();
  }

  private static List<String> parseLeniently(String value) {
    return LenientAddressParser.DEFAULT.parseAddressList(value).flatten().stream()
        .map(mailbox -> LowerCase.toLowerCase(mailbox.getAddress()))
        .toList();
  }
}
