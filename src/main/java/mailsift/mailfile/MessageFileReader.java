package mailsift.mailfile;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mailsift.util.MailsiftException;
import mailsift.util.ParallelTasks;
import mailsift.util.ProgressMonitor;
import mailsift.util.TextSanitizer;

/**
 * Reads the messages in {@code .eml} and {@code .emlx} files, directories of them, Maildirs, mbox
 * files, Apple Mail's mailboxes and standard input.
 */
public final class MessageFileReader {
  private static final Path STANDARD_INPUT = Path.of("-");
  private static final int BATCH_SIZE = 500;

  /** Up to three batches are in memory at once, and one must fit in a control request. */
  private static final int MAX_BATCH_BYTES = 16 * 1024 * 1024;

  /**
   * One message, as {@link mailsift.mime.MessageReducer} returns it.
   *
   * @param name the file's path, followed by {@code :N} for message N of an mbox file
   * @param isFlaggedDeleted whether the metadata of an {@code .emlx} file marks it deleted
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record RawMessage(String name, byte[] bytes, boolean isFlaggedDeleted) {
    /**
     * Returns whether {@code isFlaggedDeleted}, or {@code name} ends in Maildir flags that include
     * T. A Maildir file that starts with "From " is read as an mbox file, so its name has the
     * suffix {@code :1}.
     */
    public boolean isTrashed() {
      return isFlaggedDeleted
          || (name.contains(":2,") && name.matches(".*:2,[A-Z]*T[a-zA-Z]*(:1)?"));
    }
  }

  /** How a file was selected, which decides what happens if it is not mail. */
  private enum Origin {
    /** The command fails. */
    ARGUMENT,
    /** The file is skipped. */
    DIRECTORY,
    /** Only a file of a known format is skipped, because a server serves any file as a message. */
    MAILDIR
  }

  private record InputFile(Path path, Origin origin) {}

  private final List<InputFile> files = new ArrayList<>();
  private final Set<Path> skippedFiles = new LinkedHashSet<>();
  private long totalBytes;

  /**
   * Expands {@code paths} eagerly, so that an invalid path fails before any message is processed.
   */
  public MessageFileReader(List<Path> paths) {
    paths.forEach(this::addPath);
    if (files.isEmpty()) {
      throw new MailsiftException(
          "There is no mail file in %s. Subdirectories are not searched, so specify each one."
              .formatted(paths.getFirst()));
    }
  }

  /** Returns false if any input is standard input or a pipe. */
  public boolean hasOnlyRegularFiles() {
    return files.stream()
        .map(InputFile::path)
        .allMatch(file -> !file.equals(STANDARD_INPUT) && Files.isRegularFile(file));
  }

  /** Reads no further than is needed to decide. It would consume a stream. */
  public boolean hasMoreMessagesThan(long maxCount) {
    AtomicLong messageCount = new AtomicLong();
    for (InputFile file : files) {
      readFile(
          file, _ -> {}, maxCount + 1 - messageCount.get(), _ -> messageCount.incrementAndGet());
      if (messageCount.get() > maxCount) {
        return true;
      }
    }
    return false;
  }

  /** Passes the messages to {@code consumer} in order, in batches of bounded count and size. */
  public void readInBatches(
      ProgressMonitor progress, String taskName, Consumer<List<RawMessage>> consumer) {
    try (ProgressMonitor.Task progressTask = progress.startTask(taskName, totalBytes)) {
      ParallelTasks.runPipeline(
          batchConsumer -> {
            Batcher batcher = new Batcher(batchConsumer);
            for (InputFile file : files) {
              if (!readFile(file, progressTask, Long.MAX_VALUE, batcher::add)) {
                skippedFiles.add(file.path());
              }
            }
            batcher.flush();
          },
          consumer);
    }
    if (files.stream().map(InputFile::path).allMatch(skippedFiles::contains)) {
      // Reading it as an argument reports the format and the remedy.
      readFirstMessage(files.getFirst().path());
    }
  }

  /** Collects messages until they reach {@link #BATCH_SIZE} or {@link #MAX_BATCH_BYTES}. */
  private static final class Batcher {
    private final Consumer<List<RawMessage>> consumer;
    private final List<RawMessage> messages = new ArrayList<>();
    private int byteCount;

    Batcher(Consumer<List<RawMessage>> consumer) {
      this.consumer = consumer;
    }

    void add(RawMessage message) {
      messages.add(message);
      byteCount += message.bytes().length;
      if (messages.size() == BATCH_SIZE || byteCount >= MAX_BATCH_BYTES) {
        flush();
      }
    }

    void flush() {
      if (!messages.isEmpty()) {
        consumer.accept(List.copyOf(messages));
      }
      messages.clear();
      byteCount = 0;
    }
  }

  /** Returns a notice about the files that {@link #readInBatches} skipped, if there are any. */
  public Optional<String> describeSkippedFiles() {
    return skippedFiles.stream()
        .findFirst()
        .map(file ->
            skippedFiles.size() == 1
                ? "Skipped 1 file that is not mail: %s"
                    .formatted(TextSanitizer.sanitize(file.toString()))
                : "Skipped %s files that are not mail, such as %s"
                    .formatted(skippedFiles.size(), TextSanitizer.sanitize(file.toString())));
  }

  /** Returns the first message in {@code file}, or an empty array if the file is empty. */
  public static byte[] readFirstMessage(Path file) {
    List<RawMessage> messages = new ArrayList<>();
    readFile(new InputFile(file, Origin.ARGUMENT), _ -> {}, 1, messages::add);
    return messages.isEmpty() ? new byte[0] : messages.getFirst().bytes();
  }

  public static List<byte[]> getBytes(List<RawMessage> messages) {
    return messages.stream().map(RawMessage::bytes).toList();
  }

  /** Returns false if {@code file} is skipped because it is not mail. */
  private static boolean readFile(
      InputFile file,
      ProgressMonitor.Task progressTask,
      long maxCount,
      Consumer<RawMessage> consumer) {
    Path path = file.path();
    try (InputStream input = path.equals(STANDARD_INPUT) ? System.in : Files.newInputStream(path)) {
      BoundedLineReader lineReader = new BoundedLineReader(input, progressTask);
      if (!checkFormat(file, lineReader.getFirstChunk())) {
        return false;
      }
      new MessageSplitter(path.toString(), lineReader, consumer).split(maxCount);
      return true;
    } catch (IOException e) {
      throw createReadException(path, e);
    } catch (UncheckedIOException e) {
      throw createReadException(path, requireNonNull(e.getCause()));
    }
  }

  /**
   * Returns whether {@code file}, which starts with {@code firstChunk}, is mail. Throws instead of
   * returning false for an {@link Origin#ARGUMENT}.
   */
  private static boolean checkFormat(InputFile file, String firstChunk) {
    Optional<NonMailFormat> format =
        NonMailFormat.detect(firstChunk)
            .filter(found -> found != NonMailFormat.BINARY || file.origin() != Origin.MAILDIR);
    if (format.isPresent() && file.origin() == Origin.ARGUMENT) {
      throw new MailsiftException(
          "%s is not mail: %s"
              .formatted(
                  TextSanitizer.sanitize(file.path().toString()), format.get().getExplanation()));
    }
    return format.isEmpty();
  }

  private void addPath(Path path) {
    try {
      if (path.equals(STANDARD_INPUT)) {
        files.add(new InputFile(path, Origin.ARGUMENT));
      } else if (Files.isDirectory(path)) {
        addDirectory(path);
      } else {
        addFiles(List.of(path), Origin.ARGUMENT);
        if (Files.isRegularFile(path)) {
          try (InputStream input = Files.newInputStream(path)) {
            checkFormat(files.getLast(), new BoundedLineReader(input, _ -> {}).getFirstChunk());
          }
        }
      }
    } catch (IOException e) {
      throw createReadException(path, e);
    }
  }

  private void addFiles(List<Path> paths, Origin origin) {
    for (Path path : paths) {
      try {
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
        totalBytes += Files.size(path);
      } catch (IOException e) {
        throw createReadException(path, e);
      }
      files.add(new InputFile(path, origin));
    }
  }

  /**
   * Skips subdirectories, because they often contain another class of mail, such as a Maildir's
   * Junk.
   */
  private void addDirectory(Path directory) throws IOException {
    List<Path> maildirDirectories =
        Stream.of("cur", "new").map(directory::resolve).filter(Files::isDirectory).toList();
    for (Path messageDirectory : maildirDirectories) {
      addFiles(listFiles(messageDirectory), Origin.MAILDIR);
    }
    if (maildirDirectories.isEmpty()) {
      List<Path> appleFiles = AppleMailbox.listMessageFiles(directory);
      boolean isInMaildir = directory.endsWith("cur") || directory.endsWith("new");
      addFiles(
          appleFiles.isEmpty() ? listFiles(directory) : appleFiles,
          isInMaildir ? Origin.MAILDIR : Origin.DIRECTORY);
    }
  }

  private static List<Path> listFiles(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.filter(MessageFileReader::isCandidateFile).sorted().toList();
    }
  }

  /**
   * Excludes hidden files, Thunderbird's {@code .msf} indexes and Apple Mail's {@code .emlxpart}
   * attachments, which share directories with mail files.
   */
  private static boolean isCandidateFile(Path file) {
    String name = file.getFileName().toString();
    return Files.isRegularFile(file)
        && !name.startsWith(".")
        && !name.endsWith(".msf")
        && !name.endsWith(".emlxpart");
  }

  private static MailsiftException createReadException(Path path, IOException cause) {
    return new MailsiftException(
        "Cannot read %s: %s. Specify an .eml file, a directory of them, a Maildir or an mbox file."
            .formatted(path, MailsiftException.describeIoFailure(cause)),
        cause);
  }
}
