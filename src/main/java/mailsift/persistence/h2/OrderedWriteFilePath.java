package mailsift.persistence.h2;

import static mailsift.persistence.h2.ChunkLayout.BLOCK_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.List;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/**
 * An H2 file system whose writes reach the disk in order, so that a power failure has the same
 * effect as a killed process. H2 has no checksum over a chunk, and accepts one whose header and
 * footer match. A chunk is therefore synced before its last block, and again after it.
 */
public final class OrderedWriteFilePath extends FilePathWrapper {
  private static final String SCHEME = "ordered";

  /** Two copies of one block, of which either suffices. */
  private static final int FILE_HEADER_BYTES = 2 * BLOCK_BYTES;

  static {
    register(new OrderedWriteFilePath());
  }

  /** Returns the name under which H2 opens {@code h2FileName} through this file system. */
  public static String wrapFileName(String h2FileName) {
    return SCHEME + ":" + h2FileName;
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  /**
   * H2 lists the directory on each open and close, to delete temporary files that it does not
   * create there. That takes time in proportion to the number of accounts.
   */
  @Override
  public List<FilePath> newDirectoryStream() {
    return List.of();
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    return new FooterLastChannel(super.open(mode));
  }

  private static final class FooterLastChannel extends FileBaseDefault {
    private final FileChannel channel;

    FooterLastChannel(FileChannel channel) {
      this.channel = channel;
    }

    /**
     * Writes one block, and H2 calls again for the rest. Linux would cache a longer write as one
     * large folio, all of which a later small write makes dirty.
     */
    @Override
    public synchronized int write(ByteBuffer source, long position) throws IOException {
      boolean isLastBlock = source.remaining() <= BLOCK_BYTES;
      if (isLastBlock && position >= FILE_HEADER_BYTES) {
        channel.force(false);
      }
      ByteBuffer block = source.slice().limit(Math.min(source.remaining(), BLOCK_BYTES));
      channel.write(block, position);
      source.position(source.position() + block.position());
      if (isLastBlock) {
        channel.force(false);
      }
      return block.position();
    }

    @Override
    public synchronized int read(ByteBuffer destination, long position) throws IOException {
      return channel.read(destination, position);
    }

    @Override
    public long size() throws IOException {
      return channel.size();
    }

    @Override
    public void force(boolean includeMetadata) throws IOException {
      channel.force(includeMetadata);
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
      return channel.tryLock(position, size, shared);
    }

    @Override
    protected void implTruncate(long size) throws IOException {
      channel.truncate(size);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      channel.close();
    }
  }
}
