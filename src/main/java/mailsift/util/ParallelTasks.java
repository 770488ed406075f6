package mailsift.util;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Parallelizes the work within a bulk job. */
public final class ParallelTasks {
  /** Fewer items are mapped on the calling thread. */
  private static final int ITEMS_PER_TASK = 25;

  private static final int CORE_COUNT = Runtime.getRuntime().availableProcessors();

  /** Platform threads, so that parsing fetched mail occupies no carrier of virtual threads. */
  private static final ExecutorService MAPPER_POOL =
      Executors.newFixedThreadPool(
          CORE_COUNT, Thread.ofPlatform().daemon().name("mapper-", 0).factory());

  /** Maps items in the background while they are added, and retains only the results. */
  public static final class IncrementalMapper<T, R> {
    private final Function<T, R> mapper;
    private List<Future<List<R>>> futures = new ArrayList<>();
    private List<T> unsubmittedItems = new ArrayList<>();

    public IncrementalMapper(Function<T, R> mapper) {
      this.mapper = mapper;
    }

    public void addItem(T item) {
      unsubmittedItems.add(item);
      if (unsubmittedItems.size() == ITEMS_PER_TASK) {
        List<T> items = unsubmittedItems;
        unsubmittedItems = new ArrayList<>();
        futures.add(MAPPER_POOL.submit(() -> items.stream().map(mapper).toList()));
      }
    }

    /** Returns the results of the items that were added since the last call, in their order. */
    public Stream<R> drainResults() {
      Stream<R> results =
          Stream.concat(
              futures.stream().map(ParallelTasks::awaitResult).flatMap(List::stream),
              unsubmittedItems.stream().map(mapper));
      futures = new ArrayList<>();
      unsubmittedItems = new ArrayList<>();
      return results;
    }
  }

  private ParallelTasks() {}

  /** Maps {@code items} concurrently with bounded lookahead, and preserves their order. */
  public static <T, R> Stream<R> map(List<T> items, Function<T, R> mapper) {
    if (items.size() < ITEMS_PER_TASK) {
      return items.stream().map(mapper);
    }
    return items.stream()
        .gather(Gatherers.windowFixed(ITEMS_PER_TASK))
        .gather(
            Gatherers.mapConcurrent(4 * CORE_COUNT, batch -> batch.stream().map(mapper).toList()))
        .flatMap(List::stream);
  }

  /**
   * Runs {@code consumer} on a second thread, one item at a time, while {@code producer} creates
   * the next item.
   */
  public static <T> void runPipeline(Consumer<Consumer<T>> producer, Consumer<T> consumer) {
    try (ExecutorService executor = Executors.newSingleThreadExecutor()) {
      Queue<Future<?>> pendingFutures = new ArrayDeque<>();
      producer.accept(item -> {
        awaitAll(pendingFutures);
        pendingFutures.add(executor.submit(() -> consumer.accept(item)));
      });
      awaitAll(pendingFutures);
    }
  }

  private static void awaitAll(Queue<Future<?>> pendingFutures) {
    while (!pendingFutures.isEmpty()) {
      awaitResult(pendingFutures.remove());
    }
  }

  private static <R> R awaitResult(Future<R> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw MailsiftException.ofShutdown(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    }
  }
}
