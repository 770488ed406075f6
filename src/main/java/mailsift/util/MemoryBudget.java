package mailsift.util;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Shares a number of bytes among concurrent jobs, by dynamic thresholds: a group of jobs may hold
 * no more than was free before its last grant. That is about half of the capacity at most, so the
 * jobs of a stalled server leave memory for those of other servers.
 */
final class MemoryBudget {
  private final long capacityBytes;
  private final AtomicLong nextSequenceNumber = new AtomicLong();

  // Guarded by this.
  private final SortedSet<Reservation> queue =
      new TreeSet<>(
          Comparator.comparingLong((Reservation reservation) -> reservation.rank)
              .thenComparingLong(reservation -> reservation.sequenceNumber));
  private final Map<String, Long> heldBytesByGroup = new HashMap<>();
  private long freeBytes;

  MemoryBudget(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    freeBytes = capacityBytes;
  }

  /**
   * One job's share, which is initially empty. The lowest rank is served first, then the oldest.
   */
  final class Reservation {
    private final String group;
    private final long rank;
    private final long sequenceNumber = nextSequenceNumber.getAndIncrement();
    private long requestedBytes;
    private long heldBytes;
    private CountDownLatch granted = new CountDownLatch(0);

    Reservation(String group, long rank) {
      this.group = group;
      this.rank = rank;
    }

    /**
     * Exchanges the held bytes for {@code bytes}, or for a quarter of the capacity if that is less.
     * A waiting job holds nothing, which rules out a deadlock.
     *
     * @param beforeWait frees the job's memory if the request cannot be granted at once
     */
    void resize(long bytes, Runnable beforeWait) throws InterruptedException {
      synchronized (MemoryBudget.this) {
        setHeldBytes(0);
        requestedBytes = Math.min(bytes, capacityBytes / 4);
        granted = new CountDownLatch(1);
        queue.add(this);
        grantRequests();
      }
      if (granted.getCount() > 0) {
        beforeWait.run();
        granted.await();
      }
    }

    /** Returns the held bytes, and cancels a request whose wait has failed. */
    void release() {
      synchronized (MemoryBudget.this) {
        queue.remove(this);
        setHeldBytes(0);
        grantRequests();
      }
    }

    private void setHeldBytes(long bytes) {
      heldBytesByGroup.merge(group, bytes - heldBytes, Long::sum);
      freeBytes -= bytes - heldBytes;
      heldBytes = bytes;
    }
  }

  private void grantRequests() {
    // Within a group, small requests must not starve a large one that is ahead of them.
    Set<String> blockedGroups = new HashSet<>();
    for (Iterator<Reservation> iterator = queue.iterator(); iterator.hasNext(); ) {
      Reservation next = iterator.next();
      if (blockedGroups.contains(next.group)
          || heldBytesByGroup.getOrDefault(next.group, 0L) + next.requestedBytes > freeBytes) {
        blockedGroups.add(next.group);
      } else {
        iterator.remove();
        next.setHeldBytes(next.requestedBytes);
        next.granted.countDown();
      }
    }
  }
}
