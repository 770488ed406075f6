package mailsift.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import mailsift.mail.LowerCase;
import mailsift.mail.Message;
import mailsift.mail.MessageExcerpt;
import mailsift.mail.MimePart;
import mailsift.mail.PartRole;
import mailsift.mail.ReadBudget;
import mailsift.mime.PartTree.Container;
import mailsift.mime.PartTree.Leaf;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.stream.BodyDescriptor;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.util.MimeUtil;

/**
 * Parses any bytes as a message or a {@link MessageExcerpt}. It never throws: malformed input
 * yields the content before the error.
 */
public final class MimeReader {
  private final BodyRecoveringFieldBuilder fieldBuilder = new BodyRecoveringFieldBuilder();
  private final MimeTokenStream stream = MimeStreams.create(fieldBuilder);
  private final HeaderReader headerReader = new HeaderReader();
  private final PartDecoder partDecoder = new PartDecoder();
  private final EncodedWordDecoder fileNameDecoder = new EncodedWordDecoder();
  private final ReadBudget budget = new ReadBudget();
  private final List<MimePart> parts = new ArrayList<>();
  private final Container root = new Container("", "multipart/mixed", "", new ArrayList<>());

  /** The innermost container is first. */
  private final Deque<Container> openContainers = new ArrayDeque<>(List.of(root));

  private PartHeader partHeader = new PartHeader();
  private boolean inTopLevelHeader = true;
  private int attachedMessageDepth;
  private byte[] leadingBody = {};
  private byte[] preamble = {};

  private MimeReader() {}

  public static Message read(byte[] bytes) {
    return new MimeReader().parse(bytes, EntityState.T_END_OF_STREAM);
  }

  /** Parses only the top-level header. The result has no parts. */
  public static Message readHeader(byte[] bytes) {
    return new MimeReader().parse(bytes, EntityState.T_END_HEADER);
  }

  private Message parse(byte[] bytes, EntityState endState) {
    byte[] content = endHeaderAtBoundary(MessageExcerpt.getContent(bytes));
    stream.parse(new ByteArrayInputStream(content));
    boolean isComplete = false;
    try {
      while (stream.next() != endState) {
        handleToken();
      }
      isComplete = true;
    } catch (IOException | MimeException | RuntimeException _) {
      // Spam is often deliberately malformed, and must still be classified.
    }
    if (parts.isEmpty() && !isBlank(preamble)) {
      // If the boundary never occurs, the whole multipart is preamble, which mail clients display.
      MimePart part = partDecoder.decode("text/plain", "", "", new PartHeader(), preamble);
      parts.add(part);
      root.children().add(new Leaf("", PartRole.BODY, part));
    }

    boolean hasOriginalHeader = isComplete && Arrays.equals(content, bytes);
    HeaderReader.Result header = headerReader.decode(partDecoder.getLegacyCharsetName());
    return new Message(
        header.headers(),
        header.fromAddresses(),
        header.recipients(),
        parts,
        parts.size() == 1 && !parts.getFirst().isEmpty() ? parts : root.selectDisplayedParts(),
        new FingerprintInputReader(bytes, hasOriginalHeader ? headerReader.getRawFields() : null));
  }

  /** Inserts the blank line that is missing between the header and the first boundary, if any. */
  static byte[] endHeaderAtBoundary(byte[] bytes) {
    for (int i = 0; i + 2 < bytes.length; i++) {
      if (bytes[i] != '\n') {
        continue;
      }
      if (i == 0 || bytes[i + 1] == '\n' || bytes[i + 1] == '\r') {
        break;
      }
      if (bytes[i + 1] == '-' && bytes[i + 2] == '-') {
        if (!LowerCase.toLowerCase(new String(bytes, 0, i, ISO_8859_1)).contains("boundary=")) {
          break;
        }
        return ByteBuffer.allocate(bytes.length + 1)
            .put(bytes, 0, i + 1)
            .put(bytes, i, bytes.length - i)
            .array();
      }
    }
    return bytes;
  }

  private void handleToken() throws IOException {
    switch (stream.getState()) {
      case T_START_HEADER -> partHeader = new PartHeader();
      case T_FIELD -> {
        RawField field = (RawField) stream.getField();
        if (inTopLevelHeader) {
          headerReader.addField(field);
        }
        partHeader.addField(field);
      }
      case T_END_HEADER -> {
        inTopLevelHeader = false;
        leadingBody = fieldBuilder.takeLeadingBody();
      }
      case T_START_MULTIPART -> openContainer(stream.getBodyDescriptor().getMimeType());
      case T_END_MULTIPART -> openContainers.pop();
      case T_START_MESSAGE -> {
        attachedMessageDepth++;
        openContainer(Container.MESSAGE_TYPE);
      }
      case T_END_MESSAGE -> {
        attachedMessageDepth--;
        openContainers.pop();
      }
      case T_BODY -> readLeaf(stream.getBodyDescriptor());
      case T_PREAMBLE -> preamble = readContent(PartRole.ATTACHMENT, "");
      default -> {}
    }
  }

  private void openContainer(String mediaType) {
    Container container =
        new Container(
            partHeader.getContentId(),
            mediaType,
            partHeader.getTypeParameter("start"),
            new ArrayList<>());
    openContainers.element().children().add(container);
    openContainers.push(container);
  }

  private void readLeaf(BodyDescriptor body) throws IOException {
    String mediaType = body.getMimeType();
    String fileName = partHeader.decodeFileName(fileNameDecoder);
    PartRole role = partHeader.getRole(mediaType, fileName);
    boolean isAttachedText = attachedMessageDepth > 0 && role.hasText();
    byte[] content =
        readContent(isAttachedText ? PartRole.ATTACHMENT : role, body.getTransferEncoding());
    String encoding = LowerCase.toLowerCase(body.getCharset() + " " + body.getTransferEncoding());
    MimePart part = partDecoder.decode(mediaType, encoding, fileName, partHeader, content);
    parts.add(part);
    openContainers.element().children().add(new Leaf(partHeader.getContentId(), role, part));
  }

  /**
   * Reads the current body within the budget of {@code role}, and removes its transfer encoding.
   */
  private byte[] readContent(PartRole role, String transferEncoding) throws IOException {
    int limit = budget.getLimit(role);
    byte[] bytes = stream.getInputStream().readNBytes(limit);
    // Lines that are not base64 would corrupt a base64 body that follows a blank line.
    if (leadingBody.length > 0
        && limit > 0
        && (!MimeUtil.isBase64Encoding(transferEncoding) || isBlank(bytes))) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      joined.writeBytes(leadingBody);
      joined.writeBytes(bytes);
      bytes = joined.toByteArray();
    }
    budget.consume(role, bytes.length);
    return PartDecoder.removeTransferEncoding(bytes, transferEncoding);
  }

  private static boolean isBlank(byte[] bytes) {
    return new String(bytes, ISO_8859_1).isBlank();
  }
}
