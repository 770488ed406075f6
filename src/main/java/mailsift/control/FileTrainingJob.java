package mailsift.control;

import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.Optional;
import mailsift.classifier.Label;
import mailsift.mail.Fingerprint;
import mailsift.mailfile.MessageFileReader;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.util.ParallelTasks;
import mailsift.util.ProgressMonitor;

/**
 * Trains on message files. A class retains the tokens of only its newest {@link
 * AccountModel#MAX_EXAMPLES_PER_BINARY_CLASS} examples, so a header scan identifies those first,
 * and older messages are stored as evicted without being tokenized.
 */
public final class FileTrainingJob {
  private static final int EVICTED_BATCH_SIZE = 50_000;

  /** The number of messages read, and the number of those that were not already trained. */
  public record Outcome(long readCount, long trainedCount) {}

  private final ControlClient client;
  private final Label label;

  /** The input index of each retained message, by fingerprint, oldest first. */
  private final Long2LongLinkedOpenHashMap retainedIndexByFingerprint =
      new Long2LongLinkedOpenHashMap();

  private final LongArrayList evictedFingerprints = new LongArrayList();
  private long readCount;
  private long trainedCount;

  private FileTrainingJob(ControlClient client, Label label) {
    this.client = client;
    this.label = label;
  }

  public static Outcome run(
      ControlClient client, Label label, MessageFileReader fileReader, ProgressMonitor progress) {
    FileTrainingJob job = new FileTrainingJob(client, label);
    long firstRetainedIndex =
        fileReader.hasOnlyRegularFiles()
                && fileReader.hasMoreMessagesThan(AccountModel.MAX_EXAMPLES_PER_BINARY_CLASS)
            ? job.scanHeaders(fileReader, progress)
            : 0;
    job.readCount = 0;
    fileReader.readInBatches(
        progress, "Training", batch -> job.trainBatch(batch, firstRetainedIndex));
    return new Outcome(job.readCount, job.trainedCount);
  }

  /** Trains the evicted messages, and returns the input index of the first retained message. */
  private long scanHeaders(MessageFileReader fileReader, ProgressMonitor progress) {
    fileReader.readInBatches(
        progress,
        "Reading",
        batch ->
            ParallelTasks.map(batch, FileTrainingJob::computeFingerprintIfTrainable)
                .forEach(this::recordFingerprint));
    trainEvicted();
    return retainedIndexByFingerprint.isEmpty()
        ? 0
        : retainedIndexByFingerprint.get(retainedIndexByFingerprint.firstLongKey());
  }

  private static Optional<Long> computeFingerprintIfTrainable(
      MessageFileReader.RawMessage rawMessage) {
    return Optional.of(MimeReader.readHeader(rawMessage.bytes()))
        .filter(message -> !rawMessage.isTrashed() && message.isTrainable())
        .map(Fingerprint::compute);
  }

  private void recordFingerprint(Optional<Long> fingerprint) {
    fingerprint.ifPresent(key -> retainedIndexByFingerprint.putAndMoveToLast(key, readCount));
    readCount++;
    if (retainedIndexByFingerprint.size() > AccountModel.MAX_EXAMPLES_PER_BINARY_CLASS) {
      evictedFingerprints.add(retainedIndexByFingerprint.firstLongKey());
      retainedIndexByFingerprint.removeFirstLong();
    }
  }

  private void trainEvicted() {
    // A later duplicate of an evicted message may be retained.
    evictedFingerprints.removeIf(retainedIndexByFingerprint::containsKey);
    for (int startIndex = 0;
        startIndex < evictedFingerprints.size();
        startIndex += EVICTED_BATCH_SIZE) {
      long[] fingerprints =
          evictedFingerprints
              .subList(
                  startIndex, Math.min(startIndex + EVICTED_BATCH_SIZE, evictedFingerprints.size()))
              .toLongArray();
      trainedCount += client.send(new Request.TrainEvicted(label, fingerprints));
    }
  }

  private void trainBatch(List<MessageFileReader.RawMessage> batch, long firstRetainedIndex) {
    List<MessageFileReader.RawMessage> retained =
        batch.stream()
            .skip(Math.max(0, firstRetainedIndex - readCount))
            .filter(rawMessage -> !rawMessage.isTrashed())
            .toList();
    readCount += batch.size();
    if (!retained.isEmpty()) {
      trainedCount += client.send(new Request.Train(label, MessageFileReader.getBytes(retained)));
    }
  }
}
