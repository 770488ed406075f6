package mailsift.util;

import static java.util.Comparator.comparingLong;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Max-min fair allocation of a capacity. */
public final class FairShares {
  private FairShares() {}

  /**
   * Gives equal shares, and passes on what a claimant with a lower demand does not use. Among equal
   * demands, the later of {@code claimants} get the remainder.
   */
  public static <T> Map<T, Long> allocate(
      Collection<T> claimants, ToLongFunction<T> demand, long capacity) {
    Map<T, Long> shares = new HashMap<>();
    long remainingCapacity = capacity;
    for (T claimant : claimants.stream().sorted(comparingLong(demand)).toList()) {
      long share =
          Math.min(
              demand.applyAsLong(claimant), remainingCapacity / (claimants.size() - shares.size()));
      shares.put(claimant, share);
      remainingCapacity -= share;
    }
    return shares;
  }
}
