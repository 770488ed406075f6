package mailsift.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognizes the headers and subject tags that other filters and mail clients add. Training on them
 * would be label leakage: messages in Junk carry them, but the messages that mailsift classifies
 * have passed those filters.
 */
public final class FilterHeaders {
  private static final List<String> FILTER_KEYWORDS = List.of("spam", "junk", "scanner", "virus");
  private static final Set<String> CLIENT_HEADERS =
      Set.of("status", "x-status", "content-length", "lines");

  /** Name prefixes of further filter and client headers, without the leading "x-". */
  private static final List<String> FILTER_OR_CLIENT_PREFIXES =
      List.of(
          """
          bogosity crm114 forefront microsoft- ms-exchange- message-delivery message-info
          ui-filterresults ui-out-filterresults icl- proofpoint barracuda amavis mozilla- keywords
          uid imap label gmail-labels gm-thrid evolution account-key tuid folder
          apple-action apple-movetofolder yahoofilteredbulk\
          """
              .split("\\s"));

  private static final Pattern SUBJECT_TAG =
      Pattern.compile(
          "^(\\s*(\\*+\\s*spam\\s*\\*+|[\\[{(]\\s*(possible |suspected )?spam\\b[^\\]})]{0,20}[\\]})])){1,5}\\s*",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern SPAM_FLAG_VALUE =
      Pattern.compile(
          "(yes|true|spam|add header|rewrite subject|reject)\\b", Pattern.CASE_INSENSITIVE);
  private static final Pattern MICROSOFT_SPAM_LEVEL = Pattern.compile("\\bSCL:[5-9]\\b");

  /**
   * Headers that the author writes, so that a relay's are above and none follows an appended one.
   */
  private static final Set<String> AUTHOR_HEADERS =
      Set.of("from", "to", "subject", "date", "message-id");

  private static final long MOZILLA_EXPUNGED = 0x8;
  private static final long MOZILLA_DELETED_ON_SERVER = 0x200000;

  private FilterHeaders() {}

  /**
   * Returns the headers of {@code message} without filter headers, client headers and subject tags.
   */
  public static List<Header> getOriginalHeaders(Message message) {
    List<Header> originalHeaders = new ArrayList<>();
    for (Header header : message.headers()) {
      if (!isFilterOrClientHeader(header.name())) {
        originalHeaders.add(removeSubjectTag(header));
      }
    }
    return originalHeaders;
  }

  /** Returns any other header than a tagged subject unchanged. */
  public static Header removeSubjectTag(Header header) {
    if (!header.name().equals("subject")) {
      return header;
    }
    Matcher tag = SUBJECT_TAG.matcher(header.value());
    return tag.lookingAt() ? new Header("subject", header.value().substring(tag.end())) : header;
  }

  /**
   * Returns whether Thunderbird has deleted {@code message} but not yet compacted its mbox file.
   */
  public static boolean isMarkedDeleted(Message message) {
    return hasBit(message.getHeader("x-mozilla-status"), MOZILLA_EXPUNGED)
        || hasBit(message.getHeader("x-mozilla-status2"), MOZILLA_DELETED_ON_SERVER);
  }

  /** Returns whether a server-side filter marked {@code message} as spam. */
  public static boolean isMarkedSpam(Message message) {
    return message.headers().stream().anyMatch(FilterHeaders::indicatesSpam);
  }

  /**
   * Returns whether the receiving server marked {@code message} as spam. Filters insert their
   * header above the sender's Received headers, or append it. One in between is an earlier relay's,
   * and a subject tag survives replies. A sender can imitate the verdict only on its own message,
   * and cannot cancel it.
   */
  public static boolean hasServerSpamVerdict(Message message) {
    List<Header> headers = message.headers();
    if (!isMarkedSpam(message)) {
      return false;
    }
    return Stream.concat(
            headers.stream().limit(TrustBoundary.find(headers).senderIndex()),
            headers.reversed().stream()
                .takeWhile(header -> !AUTHOR_HEADERS.contains(header.name())))
        .anyMatch(header -> !header.name().equals("subject") && indicatesSpam(header));
  }

  public static boolean isFilterOrClientHeader(String headerName) {
    for (String keyword : FILTER_KEYWORDS) {
      if (headerName.contains(keyword)) {
        return true;
      }
    }
    for (int i = 0; headerName.startsWith("x-") && i < FILTER_OR_CLIENT_PREFIXES.size(); i++) {
      if (headerName.startsWith(FILTER_OR_CLIENT_PREFIXES.get(i), 2)) {
        return true;
      }
    }
    return CLIENT_HEADERS.contains(headerName);
  }

  private static boolean hasBit(String hexValue, long bit) {
    return !hexValue.isEmpty()
        && hexValue.matches("\\p{XDigit}{4,8}")
        && (Long.parseLong(hexValue, 16) & bit) != 0;
  }

  private static boolean indicatesSpam(Header header) {
    return switch (header.name()) {
      case "subject" -> SUBJECT_TAG.matcher(header.value()).lookingAt();
      case "x-forefront-antispam-report" -> MICROSOFT_SPAM_LEVEL.matcher(header.value()).find();
      case "x-ms-exchange-organization-scl" -> header.value().matches("[5-9]");
      case "x-apple-movetofolder", "x-apple-action" ->
          LowerCase.toLowerCase(header.value()).startsWith("junk");
      case "x-yahoofilteredbulk" -> true;
      case "x-spam", "x-spam-flag", "x-spam-status", "x-rspamd-action", "x-bogosity" ->
          SPAM_FLAG_VALUE.matcher(header.value()).lookingAt();
      default -> false;
    };
  }
}
