package mailsift.token;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.mail.FilterHeaders;
import mailsift.mail.Header;
import mailsift.mail.LowerCase;
import mailsift.mail.Message;
import mailsift.mail.MimePart;

/**
 * Produces a separate token set for each {@link TokenField}, so that a long body cannot outweigh
 * the headers.
 */
public final class FieldTokenizer implements Tokenizer {
  private static final int MAX_TEXT_WORDS = 1000;

  /** The limit for standard headers, and separately for the others. */
  private static final int MAX_HEADERS = 100;

  /** The limit per header. Signatures such as DKIM's contain hundreds of words that never recur. */
  private static final int MAX_HEADER_WORDS = 20;

  private static final int MAX_FIRST_WORDS = 60;
  private static final int MAX_RECIPIENT_WORDS = 100;
  private static final int MAX_NGRAMS = 300;
  private static final int MAX_PARTS = 20;
  private static final int MAX_LINKS = 50;
  private static final int MAX_NAME_WORDS = 8;

  /**
   * The hash context that separates the words of file names from the other tokens of their field.
   */
  private static final long FILE_NAME_CONTEXT = 2;

  /** Newsletters hide a preview line of up to about this many characters. Padding is longer. */
  private static final int MAX_PREVIEW_LENGTH = 300;

  @Override
  public String getVersion() {
    return "fields-3";
  }

  @Override
  public long[][] tokenize(Message message) {
    return extractTokens(new TokenSetBuilder(true, null), message);
  }

  @Override
  public long[][] tokenizeSpamFields(Message message) {
    return extractTokens(new TokenSetBuilder(false, null), message);
  }

  @Override
  public List<String> getFieldNames() {
    return TokenField.streamInIndexOrder()
        .map(field -> LowerCase.toLowerCase(field.getStoredName()).replace('_', ' '))
        .toList();
  }

  @Override
  public Map<Long, String> getTokenTexts(Message message) {
    Map<Long, String> tokenTexts = new HashMap<>();
    extractTokens(new TokenSetBuilder(true, tokenTexts), message);
    return tokenTexts;
  }

  private static long[][] extractTokens(TokenSetBuilder builder, Message message) {
    String subject = "";
    long previousNameHash = 1;
    int standardHeaderCount = 0;
    int extensionHeaderCount = 0;
    for (Header header : message.headers()) {
      boolean isSubject = header.name().equals("subject");
      if (!SpamFeatureHeaders.contains(header.name())) {
        if (builder.includesField(TokenField.HEADER_WORDS)
            && !FilterHeaders.isFilterOrClientHeader(header.name())
            && ++extensionHeaderCount <= MAX_HEADERS) {
          addExtensionHeader(builder, header);
        }
      } else if (++standardHeaderCount <= MAX_HEADERS
          || isSubject
          || header.name().equals("from")) {
        Header original = FilterHeaders.removeSubjectTag(header);
        previousNameHash = addHeader(builder, original, previousNameHash);
        subject = isSubject ? original.value() : subject;
      }
    }
    builder.tokenSource = "";
    if (!message.fromAddresses().isEmpty()) {
      builder.add(TokenField.SENDER, 0, message.fromAddresses().getFirst());
    }
    if (builder.includesField(TokenField.SUBJECT_PAIRS)) {
      builder.addBigrams(
          TokenField.SUBJECT_PAIRS,
          0,
          WordSequence.of(subject, MAX_HEADER_WORDS, TokenMask.HEADER));
    }
    if (builder.includesField(TokenField.RECIPIENTS)) {
      String recipients = message.getHeader("to") + " " + message.getHeader("cc");
      builder.addUnigrams(
          TokenField.RECIPIENTS,
          0,
          WordSequence.of(recipients, MAX_RECIPIENT_WORDS, TokenMask.NONE));
    }
    addText(builder, subject + "\n" + message.getDisplayedText());
    for (int i = 0; i < Math.min(MAX_PARTS, message.parts().size()); i++) {
      addPart(builder, message.parts().get(i));
    }
    addLinks(builder, message);
    return builder.toArrays();
  }

  /**
   * Adds features for the folder stage alone. The dates of past messages do not predict future
   * ones.
   */
  private static void addExtensionHeader(TokenSetBuilder builder, Header header) {
    if (!header.name().endsWith("date") && !header.name().endsWith("time")) {
      builder.tokenSource = header.name();
      builder.addUnigrams(
          TokenField.HEADER_WORDS,
          TokenHasher.hash(header.name()),
          WordSequence.of(header.value(), MAX_HEADER_WORDS, TokenMask.HEADER));
    }
  }

  /** Adds the tokens of {@code header}, and returns the hash of its name. */
  private static long addHeader(TokenSetBuilder builder, Header header, long previousNameHash) {
    long nameHash = TokenHasher.hash(header.name());
    String value = header.value();
    if (header.name().equals("received") && value.contains(";")) {
      value = value.substring(0, value.lastIndexOf(';'));
    }
    builder.tokenSource = header.name();
    builder.add(TokenField.SHAPES, previousNameHash, nameHash, "(its position among the headers)");
    char[] shape = HeaderShape.compute(value);
    builder.add(TokenField.SHAPES, ~nameHash, shape, 0, shape.length);
    if (header.name().equals("subject")) {
      builder.addUnigrams(
          TokenField.SENDER_AND_SUBJECT,
          nameHash,
          WordSequence.ofProse(value, MAX_HEADER_WORDS, null));
    } else {
      WordSequence words = WordSequence.of(value, MAX_HEADER_WORDS, TokenMask.HEADER);
      builder.addBigrams(TokenField.HEADER_PAIRS, nameHash, words);
      builder.addUnigrams(
          header.name().equals("from") ? TokenField.SENDER_AND_SUBJECT : TokenField.HEADER_WORDS,
          nameHash,
          words);
    }
    return nameHash;
  }

  private static void addText(TokenSetBuilder builder, String text) {
    WordSequence words =
        WordSequence.ofProse(
            text,
            MAX_TEXT_WORDS,
            (number, from, to) -> builder.add(TokenField.NUMBERS, 0, number, from, to));
    builder.addUnigrams(TokenField.WORDS, 0, words);
    builder.addLeadingUnigrams(TokenField.FIRST_WORDS, 0, words, MAX_FIRST_WORDS);
    builder.addBigrams(TokenField.WORD_PAIRS, 0, words);
    builder.addNgrams(
        TokenField.CHARACTER_NGRAMS,
        words.getLeadingText(MAX_NGRAMS + TokenSetBuilder.NGRAM_LENGTH - 1));
  }

  private static void addPart(TokenSetBuilder builder, MimePart part) {
    builder.tokenSource = "part";
    builder.add(TokenField.SHAPES, 0, part.mediaType());
    builder.add(TokenField.SHAPES, 0, part.mediaType() + " " + part.encoding());
    builder.addUnigrams(
        TokenField.SHAPES,
        FILE_NAME_CONTEXT,
        WordSequence.of(part.fileName(), MAX_NAME_WORDS, TokenMask.TEXT));
    if (part.hiddenCharacterCount() > 0) {
      builder.add(
          TokenField.SHAPES,
          0,
          part.hiddenCharacterCount() > MAX_PREVIEW_LENGTH
              ? "long hidden text"
              : "short hidden text");
    }
  }

  private static void addLinks(TokenSetBuilder builder, Message message) {
    builder.tokenSource = "link";
    // The displayed parts come first, so that the links of other parts cannot displace theirs.
    List<MimePart> parts = new ArrayList<>(message.displayedParts());
    parts.addAll(message.parts());
    List<MimePart> addedParts = new ArrayList<>();
    int remainingCount = MAX_LINKS;
    for (MimePart part : parts) {
      int linkCount = Math.min(remainingCount, part.links().size());
      if (linkCount > 0 && !addedParts.contains(part)) {
        addedParts.add(part);
        remainingCount -= linkCount;
        for (String link : part.links().subList(0, linkCount)) {
          builder.addUnigrams(
              TokenField.HEADER_PAIRS,
              0,
              WordSequence.of(findHost(link), MAX_NAME_WORDS, TokenMask.HEADER));
        }
      }
    }
  }

  /** Returns the first authority in {@code link} that is not empty, or else the empty string. */
  private static String findHost(String link) {
    for (int index = link.indexOf("://"); index >= 0; index = link.indexOf("://", index + 1)) {
      int start = index + "://".length();
      int end = start;
      while (end < link.length()
          && link.charAt(end) != '/'
          && link.charAt(end) != '?'
          && link.charAt(end) != '#') {
        end++;
      }
      if (end > start) {
        return link.substring(start, end);
      }
    }
    return "";
  }
}
