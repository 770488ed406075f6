package mailsift.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import mailsift.mail.Fingerprint;
import mailsift.mail.Message;
import mailsift.mail.MessageExcerpt;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.field.address.LenientAddressParser;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.util.ByteSequence;
import org.jspecify.annotations.Nullable;

/**
 * Reads the input of a message's {@link Fingerprint} on first use. Fingerprints are stored, so this
 * decoding is frozen: the prefix only, raw bytes as UTF-8, the JDK's charset labels, and no field
 * after one that fails to parse.
 */
final class FingerprintInputReader implements Supplier<Fingerprint.Input> {
  private final byte[] prefix;
  private Fingerprint.@Nullable Input input;
  private @Nullable List<RawField> parsedFields;

  /** {@code parsedFields} is the whole header of {@code bytes}, if the caller has parsed it. */
  FingerprintInputReader(byte[] bytes, @Nullable List<RawField> parsedFields) {
    prefix = MessageExcerpt.getPrefix(bytes);
    this.parsedFields = parsedFields;
  }

  @Override
  public synchronized Fingerprint.Input get() {
    if (input == null) {
      input = readInput();
      parsedFields = null;
    }
    return input;
  }

  private Fingerprint.Input readInput() {
    String rawMessage = new String(prefix, ISO_8859_1);
    Optional<String> rawBody = findTextAfterBlankLine(rawMessage);
    boolean hasWholeHeader = rawBody.isPresent() || prefix.length < Message.MAX_READ_BYTES;
    List<RawField> fields = parsedFields != null && hasWholeHeader ? parsedFields : parseFields();
    return new Fingerprint.Input(
        decodeHashedHeaders(fields), rawBody.orElse(fields.isEmpty() ? rawMessage : ""));
  }

  private List<RawField> parseFields() {
    List<RawField> fields = new ArrayList<>();
    MimeTokenStream stream = MimeStreams.create(new TruncatingFieldBuilder());
    stream.parse(new ByteArrayInputStream(prefix));
    try {
      while (stream.next() != EntityState.T_END_HEADER) {
        if (stream.getState() == EntityState.T_FIELD) {
          fields.add((RawField) stream.getField());
        }
      }
    } catch (IOException | MimeException | RuntimeException _) {
      // The fields before the error identify the message.
    }
    return fields;
  }

  private static Map<String, String> decodeHashedHeaders(List<RawField> fields) {
    Map<String, String> headerValues = new HashMap<>();
    EncodedWordDecoder decoder = new EncodedWordDecoder();
    PartHeader partHeader = new PartHeader();
    try {
      for (RawField field : fields) {
        String name = field.getNameLowerCase();
        boolean isHashed = Fingerprint.HASHED_HEADERS.contains(name);
        // Other fields only count towards the limit on encoded words, which needs no decoding.
        String value =
            decoder.truncateToLimit(
                isHashed ? decodeAndUnfold(field) : HeaderReader.getUnfoldedValue(field));
        if (isHashed) {
          headerValues.putIfAbsent(name, EncodedWordDecoder.decodeWithJdkCharsets(value).strip());
        }
        // These two calls are made only for their exceptions, which end the header.
        if (name.equals("from")) {
          LenientAddressParser.DEFAULT.parseAddressList(value);
        }
        partHeader.readFileName(field);
      }
    } catch (RuntimeException _) {
      // The fields before the error identify the message.
    }
    return headerValues;
  }

  /** Unfolding first could join the halves of a malformed UTF-8 sequence. */
  private static String decodeAndUnfold(RawField field) {
    ByteSequence rawBytes = field.getRaw();
    if (rawBytes == null) {
      return field.getBody();
    }
    int start = field.getDelimiterIdx() + 1;
    return new String(rawBytes.toByteArray(), start, rawBytes.length() - start, UTF_8)
        .replace("\n", "")
        .replace("\r", "");
  }

  private static Optional<String> findTextAfterBlankLine(String rawMessage) {
    for (int start = 0, end; (end = rawMessage.indexOf('\n', start)) >= 0; start = end + 1) {
      if (end == start || (end == start + 1 && rawMessage.charAt(start) == '\r')) {
        return Optional.of(rawMessage.substring(end + 1));
      }
    }
    return Optional.empty();
  }
}
