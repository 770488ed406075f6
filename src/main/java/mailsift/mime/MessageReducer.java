package mailsift.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import mailsift.mail.MessageExcerpt;
import mailsift.mail.PartRole;
import mailsift.mail.ReadBudget;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.stream.RecursionMode;

/** Reduces a streamed message of any size to its headers and text parts, in bounded memory. */
public final class MessageReducer {
  /** Parsing a shorter message twice would cost more than holding it. */
  private static final int MAX_UNREDUCED_BYTES = 1024 * 1024;

  /** Exceeds the sum of the {@link ReadBudget}s, so only the headers of parts can reach it. */
  private static final int MAX_OUTPUT_BYTES = 4 * ReadBudget.MAX_PART_BYTES;

  private final BodyRecoveringFieldBuilder fieldBuilder = new BodyRecoveringFieldBuilder();
  private final MimeTokenStream stream = MimeStreams.create(fieldBuilder);
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final ReadBudget budget = new ReadBudget();
  private final EncodedWordDecoder fileNameDecoder = new EncodedWordDecoder();
  private final Deque<String> boundaries = new ArrayDeque<>();
  private HeaderBudget headerBudget = new HeaderBudget();
  private PartHeader partHeader = new PartHeader();

  private MessageReducer() {}

  /**
   * Returns the bytes of a short message, or the {@link MessageExcerpt} of a long one. {@code
   * input} may be left partly unread, and must report failures as {@link UncheckedIOException}.
   */
  public static byte[] reduce(InputStream input) {
    byte[] start;
    try {
      start = input.readNBytes(MAX_UNREDUCED_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (start.length < MAX_UNREDUCED_BYTES) {
      return start;
    }
    InputStream message =
        new SequenceInputStream(
            new ByteArrayInputStream(MimeReader.endHeaderAtBoundary(start)), input);
    return MessageExcerpt.encode(start, new MessageReducer().copyText(message));
  }

  private byte[] copyText(InputStream message) {
    stream.setRecursionMode(RecursionMode.M_NO_RECURSE);
    stream.parse(message);
    try {
      while (stream.next() != EntityState.T_END_OF_STREAM && output.size() < MAX_OUTPUT_BYTES) {
        handleToken();
      }
    } catch (UncheckedIOException readFailure) {
      throw readFailure;
    } catch (IOException | MimeException | RuntimeException _) {
      // MimeReader would stop at the same error.
    }
    return output.toByteArray();
  }

  private void handleToken() throws IOException {
    switch (stream.getState()) {
      case T_START_HEADER -> {
        headerBudget = new HeaderBudget();
        partHeader = new PartHeader();
      }
      case T_FIELD -> copyField((RawField) stream.getField());
      case T_END_HEADER -> {
        output.writeBytes(fieldBuilder.takeLeadingBody());
        write("\n");
      }
      case T_START_MULTIPART -> boundaries.push(stream.getBodyDescriptor().getBoundary());
      case T_START_BODYPART -> write("\n--" + boundaries.element() + "\n");
      case T_END_MULTIPART -> write("\n--" + boundaries.pop() + "--\n");
      case T_PREAMBLE -> copyBody(PartRole.ATTACHMENT);
      case T_BODY ->
          copyBody(
              partHeader.getRole(
                  stream.getBodyDescriptor().getMimeType(),
                  partHeader.decodeFileName(fileNameDecoder)));
      default -> {}
    }
  }

  private void copyField(RawField field) {
    partHeader.addField(field);
    String name = field.getNameLowerCase();
    if (boundaries.isEmpty() || name.startsWith("content-")) {
      headerBudget
          .allocate(name, HeaderReader.getUnfoldedValue(field))
          .ifPresent(value -> write(field.getName() + ":" + value + "\n"));
    }
  }

  private void copyBody(PartRole role) throws IOException {
    byte[] bytes = stream.getInputStream().readNBytes(budget.getLimit(role));
    budget.consume(role, bytes.length);
    output.writeBytes(bytes);
  }

  private void write(String text) {
    output.writeBytes(text.getBytes(ISO_8859_1));
  }
}
