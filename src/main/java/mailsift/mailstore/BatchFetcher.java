package mailsift.mailstore;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import mailsift.mail.Message;
import mailsift.mailstore.MailStore.FetchScope;
import mailsift.mailstore.MailStore.FetchedMessage;
import mailsift.util.AccountMemory;
import mailsift.util.ParallelTasks;

/**
 * Fetches and parses messages in batches, so that memory use is independent of the message count.
 */
public final class BatchFetcher {
  /** Only messages longer than {@link Message#MAX_READ_BYTES} can end a batch early. */
  private static final long MAX_BATCH_BYTES =
      (long) AccountMemory.MAX_BATCH_SIZE * Message.MAX_READ_BYTES / 2;

  private final MailStore mailStore;
  private final Function<byte[], Message> parser;

  public BatchFetcher(MailStore mailStore, Function<byte[], Message> parser) {
    this.mailStore = mailStore;
    this.parser = parser;
  }

  /**
   * Applies {@code mapper} to each message, on any thread, and passes each batch of results to
   * {@code batchConsumer}. Omits messages that are expunged or cannot be fetched. It reserves
   * {@link AccountMemory}, so it must not be called within a transaction.
   */
  public <T> void fetchInBatches(
      Folder folder,
      List<Long> uids,
      FetchScope scope,
      BiFunction<FetchedMessage, Message, T> mapper,
      Consumer<Stream<T>> batchConsumer) {
    ParallelTasks.IncrementalMapper<FetchedMessage, T> results =
        new ParallelTasks.IncrementalMapper<>(
            message -> mapper.apply(message, parser.apply(message.bytes())));
    for (List<Long> batch :
        uids.stream().gather(Gatherers.windowFixed(AccountMemory.MAX_BATCH_SIZE)).toList()) {
      AccountMemory.reserveForMessages(uids.size());
      AtomicLong batchBytes = new AtomicLong();
      mailStore.fetchMessages(
          folder,
          batch,
          scope,
          message -> {
            results.addItem(message);
            if (batchBytes.addAndGet(message.bytes().length) > MAX_BATCH_BYTES
                && message.bytes().length > Message.MAX_READ_BYTES) {
              batchBytes.set(0);
              batchConsumer.accept(results.drainResults());
            }
          });
      batchConsumer.accept(results.drainResults());
    }
  }

  public void fetchEach(
      Folder folder,
      List<Long> uids,
      FetchScope scope,
      BiConsumer<FetchedMessage, Message> consumer) {
    fetchInBatches(
        folder,
        uids,
        scope,
        Map::entry,
        batch -> batch.forEach(entry -> consumer.accept(entry.getKey(), entry.getValue())));
  }
}
