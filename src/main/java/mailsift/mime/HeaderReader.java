package mailsift.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import mailsift.mail.Header;
import mailsift.mail.Message;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.util.ByteSequence;
import org.jspecify.annotations.Nullable;

/** Collects and decodes the top-level header fields of one message. */
final class HeaderReader {
  /**
   * One header can contain 30,000 addresses, and the recipients of hundreds of sent messages are in
   * memory at once.
   */
  private static final int MAX_RECIPIENTS = 500;

  /** The decoded header, and the addresses in it as {@link Message} defines them. */
  record Result(
      List<Header> headers, List<String> fromAddresses, Supplier<List<String>> recipients) {}

  /** {@code value} has one character per byte. */
  private record UndecodedField(String name, String value, boolean isReserved) {}

  private final HeaderBudget budget = new HeaderBudget();
  private final List<UndecodedField> fields = new ArrayList<>();

  private final List<RawField> rawFields = new ArrayList<>();
  private int rawLength;

  /** Returns all fields, or null if the header is longer than {@link Message#MAX_READ_BYTES}. */
  @Nullable List<RawField> getRawFields() {
    return rawLength <= Message.MAX_READ_BYTES ? rawFields : null;
  }

  void addField(RawField field) {
    String name = field.getNameLowerCase();
    String value = getUnfoldedValue(field);
    rawLength += name.length() + value.length();
    if (rawLength <= Message.MAX_READ_BYTES) {
      rawFields.add(field);
    }
    boolean isReserved = budget.isReserved(name);
    budget
        .allocate(name, value)
        .ifPresent(retained -> fields.add(new UndecodedField(name, retained, isReserved)));
  }

  /** {@code bodyLabel} is the charset of the message's text, which raw 8-bit values share. */
  Result decode(String bodyLabel) {
    List<Header> headers = new ArrayList<>(fields.size());
    List<String> fromAddresses = new ArrayList<>();
    List<String> recipientFields = new ArrayList<>();
    EncodedWordDecoder sharedDecoder = new EncodedWordDecoder();
    for (UndecodedField field : fields) {
      String value =
          (field.isReserved() ? new EncodedWordDecoder() : sharedDecoder)
              .truncateToLimit(TextDecoder.decodeRawHeader(field.value(), bodyLabel));
      // The server copies the sender's text into these, where a decoded word could forge a result.
      boolean isLiteral = field.name().endsWith("authentication-results");
      headers.add(
          new Header(field.name(), (isLiteral ? value : EncodedWordDecoder.decode(value)).strip()));
      switch (field.name()) {
        case "from" -> fromAddresses.addAll(parseAddresses(value));
        case "to", "cc", "bcc" -> recipientFields.add(value);
        default -> {}
      }
    }
    return new Result(
        headers,
        fromAddresses,
        () ->
            recipientFields.stream()
                .flatMap(value -> parseAddresses(value).stream())
                .limit(MAX_RECIPIENTS)
                .toList());
  }

  private static List<String> parseAddresses(String value) {
    try {
      return AddressParser.parseAddresses(value);
    } catch (RuntimeException _) {
      // A message with a malformed address must still be classified.
      return List.of();
    }
  }

  /**
   * Returns the unfolded value with one character per byte. Several times faster than {@link
   * RawField#getBody}, which copies one byte at a time.
   */
  static String getUnfoldedValue(RawField field) {
    ByteSequence rawBytes = field.getRaw();
    if (rawBytes == null) {
      return new String(field.getBody().getBytes(UTF_8), ISO_8859_1);
    }
    byte[] bytes = rawBytes.toByteArray();
    int length = 0;
    for (int i = field.getDelimiterIdx() + 1; i < bytes.length; i++) {
      if (bytes[i] != '\n' && bytes[i] != '\r') {
        bytes[length++] = bytes[i];
      }
    }
    return new String(bytes, 0, length, ISO_8859_1);
  }
}
