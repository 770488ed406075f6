package mailsift.mailfile;

import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins lines with LF, up to the first null. */
final class LineInputStream extends InputStream {
  private final Supplier<@Nullable String> lines;

  private String chunk;
  private int position;
  private boolean hasEnded;

  LineInputStream(String start, Supplier<@Nullable String> lines) {
    this.lines = lines;
    chunk = start;
  }

  /** Replaces the current chunk by the next lines. Returns false if there are none. */
  boolean advance() {
    String text = hasEnded ? null : lines.get();
    hasEnded = text == null;
    chunk = text == null ? "" : text + "\n";
    position = 0;
    return !hasEnded;
  }

  @Override
  public int read() {
    return position < chunk.length() || advance() ? chunk.charAt(position++) : -1;
  }

  // The deprecated getBytes is exact for ISO-8859-1, and needs no intermediate array.
  @Override
  @SuppressWarnings("deprecation")
  public int read(byte[] destination, int offset, int maxLength) {
    if (maxLength > 0 && position == chunk.length() && !advance()) {
      return -1;
    }
    int length = Math.min(maxLength, chunk.length() - position);
    chunk.getBytes(position, position + length, destination, offset);
    position += length;
    return length;
  }
}
