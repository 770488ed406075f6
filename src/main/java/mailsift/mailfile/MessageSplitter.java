package mailsift.mailfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.mail.Message;
import mailsift.mail.StandardHeaders;
import mailsift.mailfile.MessageFileReader.RawMessage;
import mailsift.mime.MessageReducer;
import org.jspecify.annotations.Nullable;

/**
 * Splits an mbox file into its messages and reverses mboxrd quoting, or extracts the message of an
 * {@code .emlx} file. Any other file is one message.
 */
final class MessageSplitter {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  /**
   * Not every program quotes "From " in a body, so a separator must have a time of day, or be just
   * "From " or "From -". {@link #isDatelessSeparator} has the stricter rule for other lines.
   */
  private static final Pattern SEPARATOR =
      Pattern.compile("From (-? ?|\\S.{0,300} \\d?\\d:\\d\\d.*)");

  private static final Pattern SENDER_ONLY_SEPARATOR =
      Pattern.compile("From ([^\\s@]*+@\\S*+|MAILER-DAEMON) *+");
  private static final Pattern QUOTED_SEPARATOR = Pattern.compile(">+From ");
  private static final Pattern HEADER_START = Pattern.compile(">From |[!-9;-~]+:|$");
  private static final Pattern FIELD_OR_CONTINUATION = Pattern.compile(">From |[!-9;-~]+:|[ \t]");

  /** An {@code .emlx} file has the message's length, the message, and a property list. */
  private static final Pattern EMLX_START =
      Pattern.compile("(\\d{1,10}) {0,9}\r?\n(?=[!-9;-~]+:|From )");

  private static final Pattern EMLX_FLAGS =
      Pattern.compile("<key>flags</key>\\s*+<integer>(\\d{1,18})</integer>");
  private static final long EMLX_DELETED_FLAG = 0x2;

  private final String fileName;
  private final BoundedLineReader lineReader;
  private final Consumer<RawMessage> consumer;

  /** The word count of the file's first separator if that has no time of day, and otherwise 0. */
  private int datelessWordCount;

  private boolean hasNextMessage;

  MessageSplitter(String fileName, BoundedLineReader lineReader, Consumer<RawMessage> consumer) {
    this.fileName = fileName;
    this.lineReader = lineReader;
    this.consumer = consumer;
  }

  /** Passes at most {@code maxCount} messages to the consumer. */
  void split(long maxCount) {
    String firstLine = lineReader.readLine();
    if (firstLine == null) {
      return;
    }
    Matcher emlxStart = EMLX_START.matcher(lineReader.getFirstChunk());
    if (emlxStart.lookingAt()) {
      readEmlx(Long.parseLong(emlxStart.group(1)));
      return;
    }
    String line =
        firstLine.startsWith(BYTE_ORDER_MARK)
            ? firstLine.substring(BYTE_ORDER_MARK.length())
            : firstLine;
    int blankLineCount = 0;
    for (; line != null && line.isEmpty(); line = lineReader.readLine()) {
      blankLineCount = Math.min(blankLineCount + 1, Message.MAX_READ_BYTES);
    }
    if (line != null && isFirstSeparator(line, blankLineCount > 0)) {
      datelessWordCount = SEPARATOR.matcher(line).matches() ? 0 : countWords(line);
      splitMbox(maxCount);
    } else {
      String start = "\n".repeat(blankLineCount) + (line == null ? "" : line + "\n");
      consumer.accept(new RawMessage(fileName, readMessage(start, this::readLines), false));
    }
  }

  /** Headerless text can also start with "From ", and a header with "From :". */
  private boolean isFirstSeparator(String line, boolean followsBlankLine) {
    if (!line.matches("From (?! *:).*")) {
      return false;
    }
    return SEPARATOR.matcher(line).matches()
        || (followsBlankLine ? isDatelessSeparator(line) : isFollowedByHeader());
  }

  private void readEmlx(long messageLength) {
    lineReader.setLimit(messageLength);
    byte[] bytes = readMessage("", this::readLines);
    lineReader.setLimit(Message.MAX_READ_BYTES);
    Matcher flags =
        EMLX_FLAGS.matcher(new String(readMessage("", lineReader::readLine), ISO_8859_1));
    boolean isDeleted = flags.find() && (Long.parseLong(flags.group(1)) & EMLX_DELETED_FLAG) != 0;
    consumer.accept(new RawMessage(fileName, bytes, isDeleted));
  }

  private void splitMbox(long maxCount) {
    int messageNumber = 0;
    do {
      hasNextMessage = false;
      byte[] bytes = readMessage("", this::readMboxLines);
      consumer.accept(new RawMessage(fileName + ":" + ++messageNumber, bytes, false));
    } while (hasNextMessage && messageNumber < maxCount);
  }

  /** Returns one line if it may be a separator or a quoted one, and otherwise one or more. */
  private @Nullable String readLines() {
    return lineReader.readLines("From ");
  }

  /** Returns the next unquoted lines, or null at a separator or the end of the file. */
  private @Nullable String readMboxLines() {
    String line = readLines();
    if (line == null) {
      return null;
    }
    if (line.startsWith("From ") && (isDatedSeparator(line) || isDatelessSeparator(line))) {
      hasNextMessage = true;
      return null;
    }
    boolean isQuoted = line.startsWith(">") && QUOTED_SEPARATOR.matcher(line).lookingAt();
    return isQuoted ? line.substring(1) : line;
  }

  private boolean isDatedSeparator(String line) {
    return SEPARATOR.matcher(line).matches() && isFollowedByHeader();
  }

  /** The header may be empty. */
  private boolean isFollowedByHeader() {
    String nextLine = lineReader.peekLine(0);
    return nextLine != null && HEADER_START.matcher(nextLine).lookingAt();
  }

  /**
   * Returns whether {@code line} has only a sender or resembles the file's first separator, and is
   * followed by a header with a standard field.
   */
  private boolean isDatelessSeparator(String line) {
    if (!SENDER_ONLY_SEPARATOR.matcher(line).matches() && countWords(line) > datelessWordCount) {
      return false;
    }
    for (int index = 0, length = 0; length < Message.MAX_READ_BYTES; index++) {
      String nextLine = lineReader.peekLine(index);
      if (nextLine == null || !FIELD_OR_CONTINUATION.matcher(nextLine).lookingAt()) {
        break;
      }
      if (StandardHeaders.matchesLine(nextLine)) {
        return true;
      }
      length += nextLine.length() + 1;
    }
    return false;
  }

  private static int countWords(String line) {
    return line.strip().split(" +", -1).length;
  }

  /** Reads {@code start} and then all of {@code lines} as one message. */
  private static byte[] readMessage(String start, Supplier<@Nullable String> lines) {
    LineInputStream input = new LineInputStream(start, lines);
    byte[] bytes = MessageReducer.reduce(input);
    while (input.advance()) {
      // The reducer stops early in a message whose remainder it does not need.
    }
    return bytes;
  }
}
