package mailsift.persistence;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FileUtils;
import org.h2.store.fs.retry.FilePathRetryOnInterrupt;

/** Replaces H2's {@code retry:} file system by one that reports the writes to chosen files. */
public final class RecordingFilePath extends FilePathRetryOnInterrupt {
  /** Is called before each operation. */
  interface Listener {
    void beforeWrite(long position, int length) throws IOException;

    void beforeTruncation() throws IOException;

    void beforeSync() throws IOException;
  }

  private static final Map<String, Listener> LISTENERS = new ConcurrentHashMap<>();

  /** Applies to channels that are opened until the result is closed. */
  static AutoCloseable listen(Path file, Listener listener) {
    FilePath.register(new RecordingFilePath());
    LISTENERS.put(file.toString(), listener);
    return () -> LISTENERS.remove(file.toString());
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    String fileName = getBase().name;
    Listener listener = LISTENERS.get(fileName);
    return listener == null
        ? super.open(mode)
        : new RecordingChannel(FileUtils.open(fileName, mode), listener);
  }

  private static final class RecordingChannel extends FileBaseDefault {
    private final FileChannel channel;
    private final Listener listener;

    RecordingChannel(FileChannel channel, Listener listener) {
      this.channel = channel;
      this.listener = listener;
    }

    @Override
    public synchronized int write(ByteBuffer source, long position) throws IOException {
      listener.beforeWrite(position, source.remaining());
      return channel.write(source, position);
    }

    @Override
    protected void implTruncate(long size) throws IOException {
      listener.beforeTruncation();
      channel.truncate(size);
    }

    /** The test needs the order of the writes, but not the wait for the disk. */
    @Override
    public void force(boolean includeMetadata) throws IOException {
      listener.beforeSync();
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
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
      return channel.tryLock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      channel.close();
    }
  }
}
