package mailsift.mailfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import mailsift.mail.ReadBudget;
import mailsift.util.ProgressMonitor;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines as ISO-8859-1, one character per byte. Unlike {@code BufferedReader}, it truncates a
 * line once it reaches {@link ReadBudget#MAX_PART_BYTES}, so that no file can exhaust memory, and
 * CR ends a line only in a file that uses it so throughout. Failures are {@link
 * UncheckedIOException}s.
 */
final class BoundedLineReader {
  private final InputStream input;
  private final ProgressMonitor.Task progress;
  private final byte[] buffer = new byte[16 * 1024];
  private final String firstChunk;
  private final List<String> peekedLines = new ArrayList<>();
  private boolean linesEndInCr;
  private boolean chunkEndsInCr;
  private String chunk = "";
  private int position;
  private long remainingBytes = Long.MAX_VALUE;

  BoundedLineReader(InputStream input, ProgressMonitor.Task progress) {
    this.input = input;
    this.progress = progress;
    readChunk();
    firstChunk = chunk;
    linesEndInCr = hasCrLineEndings(chunk);
    convertLineEndings();
  }

  /** Returns the first bytes of the input, from which its format can be detected. */
  String getFirstChunk() {
    return firstChunk;
  }

  /**
   * Makes the input appear to end {@code byteCount} bytes after the last line that was read or
   * peeked. Another call extends it again.
   */
  void setLimit(long byteCount) {
    remainingBytes = byteCount;
  }

  /** Returns the next line without its line ending, or null at the end of the input. */
  @Nullable String readLine() {
    return peekedLines.isEmpty() ? scanLine() : peekedLines.removeFirst();
  }

  /**
   * Like {@link #readLine}, but may return several lines joined with LF, if none of them contains
   * {@code marker}. Copying a block is much faster than copying each line.
   */
  @Nullable String readLines(String marker) {
    int limit = getChunkLimit();
    int markerIndex = peekedLines.isEmpty() ? chunk.indexOf(marker, position, limit) : position;
    int end = chunk.lastIndexOf('\n', (markerIndex < 0 ? limit : markerIndex) - 1);
    if (end < position) {
      return readLine();
    }
    String lines = chunk.substring(position, end);
    remainingBytes -= end + 1 - position;
    position = end + 1;
    return lines.indexOf('\r') < 0 ? lines : removeTrailingCr(lines).replace("\r\n", "\n");
  }

  /** Returns the line that {@link #readLine} would return after {@code index} other calls. */
  @Nullable String peekLine(int index) {
    while (peekedLines.size() <= index) {
      String line = scanLine();
      if (line == null) {
        return null;
      }
      peekedLines.add(line);
    }
    return peekedLines.get(index);
  }

  private @Nullable String scanLine() {
    String line = null;
    while (remainingBytes > 0 && (position < chunk.length() || readChunk())) {
      int limit = getChunkLimit();
      int newlineIndex = chunk.indexOf('\n', position, limit);
      int end = newlineIndex < 0 ? limit : newlineIndex;
      if (line == null || line.length() < ReadBudget.MAX_PART_BYTES) {
        String segment = chunk.substring(position, end);
        line = line == null ? segment : line + segment;
      }
      int nextPosition = newlineIndex < 0 ? end : end + 1;
      remainingBytes -= nextPosition - position;
      position = nextPosition;
      if (newlineIndex >= 0) {
        break;
      }
    }
    return line == null ? null : removeTrailingCr(line);
  }

  private int getChunkLimit() {
    return position + (int) Math.min(chunk.length() - position, remainingBytes);
  }

  private static String removeTrailingCr(String text) {
    return text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
  }

  private boolean readChunk() {
    int length;
    try {
      length = input.readNBytes(buffer, 0, buffer.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    chunk = new String(buffer, 0, length, ISO_8859_1);
    position = 0;
    progress.advance(length);
    convertLineEndings();
    return position < chunk.length();
  }

  private void convertLineEndings() {
    if (linesEndInCr) {
      position = chunkEndsInCr && chunk.startsWith("\n") ? 1 : 0;
      chunkEndsInCr = chunk.endsWith("\r");
      chunk = chunk.replace("\r\n", "\n").replace('\r', '\n');
    }
  }

  /** Returns whether the first line of {@code text} ends in CR alone, and most other lines too. */
  private static boolean hasCrLineEndings(String text) {
    int crIndex = text.indexOf('\r');
    int lfIndex = text.indexOf('\n');
    return crIndex >= 0
        && (lfIndex < 0
            || (crIndex + 1 < lfIndex
                && countOccurrences(text, '\r') > 2 * countOccurrences(text, '\n') + 2));
  }

  private static long countOccurrences(String text, char character) {
    return text.chars().filter(each -> each == character).count();
  }
}
