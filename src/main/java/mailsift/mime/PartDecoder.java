package mailsift.mime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.mail.Message;
import mailsift.mail.MimePart;
import mailsift.mail.PartRole;
import org.apache.james.mime4j.codec.Base64InputStream;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.codec.QuotedPrintableInputStream;
import org.apache.james.mime4j.util.MimeUtil;

/** Decodes the text and the links of the parts of one message. */
final class PartDecoder {
  private static final Pattern URL =
      Pattern.compile("https?://[^\\s<>\"]+", Pattern.CASE_INSENSITIVE);

  /** The end of a flowed line (RFC 3676), and the quote marks and stuffing of the next line. */
  private static final Pattern SOFT_LINE_BREAK =
      Pattern.compile("(?<!^--) \r?\n>*+ ?", Pattern.MULTILINE);

  private static final int MIN_BLANK_RUN_LENGTH = 8;
  private static final Pattern BLANK_RUN =
      Pattern.compile("[\\s\\p{Z}\\p{Cf}\\u034f]{" + MIN_BLANK_RUN_LENGTH + ",}+");

  /** Even a short HTML part can be slow to parse, so further ones are read as plain text. */
  private static final int MAX_HTML_PARTS = 50;

  private int htmlPartCount;
  private String legacyCharsetName = "";

  /** Returns the name of the first non-Unicode charset that a part had, or the empty string. */
  String getLegacyCharsetName() {
    return legacyCharsetName;
  }

  static byte[] removeTransferEncoding(byte[] bytes, String transferEncoding) throws IOException {
    InputStream input = new ByteArrayInputStream(bytes);
    if (MimeUtil.isBase64Encoding(transferEncoding)) {
      return new Base64InputStream(input, DecodeMonitor.SILENT).readAllBytes();
    }
    return MimeUtil.isQuotedPrintableEncoded(transferEncoding)
        ? new QuotedPrintableInputStream(input, DecodeMonitor.SILENT).readAllBytes()
        : bytes;
  }

  /** {@code content} has no transfer encoding, and is empty for a part that is not text. */
  MimePart decode(
      String mediaType, String encoding, String fileName, PartHeader header, byte[] content) {
    String contentType = PartRole.resolveContentType(mediaType, fileName);
    boolean isHtml = contentType.equals("text/html") && ++htmlPartCount <= MAX_HTML_PARTS;
    boolean isCalendar = contentType.equals("text/calendar");
    byte[] bytes = isCalendar ? CalendarTextExtractor.unfoldLines(content) : content;
    Charset charset = TextDecoder.selectCharset(bytes, header.getTypeParameter("charset"), isHtml);
    if (legacyCharsetName.isEmpty() && !charset.name().startsWith("UTF-")) {
      legacyCharsetName = charset.name();
    }
    String text = new String(bytes, charset);
    if (isHtml) {
      HtmlTextExtractor extractor = new HtmlTextExtractor(text);
      return new MimePart(
          mediaType,
          encoding,
          fileName,
          truncateText(extractor.getText()),
          extractor.getLinks(),
          extractor.hasImages(),
          extractor.getHiddenCharacterCount());
    }
    if (isCalendar) {
      text = CalendarTextExtractor.extractText(text, this::extractHtmlText);
    } else if (header.getTypeParameter("format").equalsIgnoreCase("flowed")
        && header.getTypeParameter("delsp").equalsIgnoreCase("yes")) {
      text = SOFT_LINE_BREAK.matcher(text).replaceAll("");
    }
    text = truncateText(text);
    return new MimePart(
        mediaType, encoding, fileName, text, findLinks(text), mediaType.startsWith("image/"), 0);
  }

  private String extractHtmlText(String html) {
    return ++htmlPartCount <= MAX_HTML_PARTS ? new HtmlTextExtractor(html).getText() : html;
  }

  /** Blank padding does not count towards {@link Message#MAX_TEXT_LENGTH}. */
  private static String truncateText(String text) {
    if (text.length() <= Message.MAX_TEXT_LENGTH) {
      return text;
    }
    StringBuilder compactText = new StringBuilder();
    Matcher blankRun = BLANK_RUN.matcher(text);
    for (int i = 0; i < text.length() && compactText.length() < Message.MAX_TEXT_LENGTH; ) {
      // Excluding visible ASCII first is much faster than Matcher.find.
      char character = text.charAt(i);
      int lastIndex = Math.min(i + MIN_BLANK_RUN_LENGTH, text.length()) - 1;
      boolean isBlankRun =
          !isVisibleAscii(character)
              && !isVisibleAscii(text.charAt(lastIndex))
              && blankRun.region(i, text.length()).lookingAt();
      compactText.append(isBlankRun ? ' ' : character);
      i = isBlankRun ? blankRun.end() : i + 1;
    }
    return compactText.toString();
  }

  private static boolean isVisibleAscii(char character) {
    return character > ' ' && character <= '~';
  }

  private static List<String> findLinks(String text) {
    List<String> links = new ArrayList<>();
    Matcher urlMatcher = URL.matcher(text);
    // indexOf is much faster than Matcher.find.
    for (int index = text.indexOf("://"); index >= 0; ) {
      boolean isSecure = text.regionMatches(true, index - 1, "s", 0, 1);
      int start = Math.max(0, index - (isSecure ? "https" : "http").length());
      boolean isUrl = urlMatcher.region(start, text.length()).lookingAt();
      if (isUrl) {
        links.add(urlMatcher.group());
      }
      index = text.indexOf("://", isUrl ? urlMatcher.end() : index + 1);
    }
    return links;
  }
}
