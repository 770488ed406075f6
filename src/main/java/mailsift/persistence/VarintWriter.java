package mailsift.persistence;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Encodes integers as varints in zlib format, which adds the checksum that H2 lacks. */
final class VarintWriter {
  private static final int MAX_VARINT_BYTES = 10;

  private byte[] buffer = new byte[1024];
  private int length;

  /** Writes unsigned LEB128: 7 bits per byte, least significant first. */
  void writeVarint(long unsignedValue) {
    if (length + MAX_VARINT_BYTES > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * buffer.length);
    }
    long remainingBits = unsignedValue;
    for (; remainingBits >>> 7 != 0; remainingBits >>>= 7) {
      buffer[length++] = (byte) (remainingBits | 0x80);
    }
    buffer[length++] = (byte) remainingBits;
  }

  byte[] toCompressedBytes() {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        OutputStream out = new DeflaterOutputStream(compressed, deflater, 4096)) {
      // Gaps between sorted hashes or IDs rarely repeat, so searching for matches gains nothing.
      deflater.setStrategy(Deflater.HUFFMAN_ONLY);
      out.write(buffer, 0, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }
}
