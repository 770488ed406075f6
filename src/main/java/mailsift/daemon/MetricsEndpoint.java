package mailsift.daemon;

import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mailsift.account.AccountMetrics;
import mailsift.metrics.MetricsServer;
import org.jspecify.annotations.Nullable;

/** Holds each account's metrics across reloads, and serves them while an address is set. */
final class MetricsEndpoint {
  private final Map<String, AccountMetrics> metricsByAccount = new ConcurrentHashMap<>();
  private Optional<InetSocketAddress> address = Optional.empty();
  private @Nullable MetricsServer server;

  AccountMetrics getOrCreateMetrics(String accountName) {
    AccountMetrics metrics = metricsByAccount.computeIfAbsent(accountName, AccountMetrics::new);
    metrics.setExported(address.isPresent());
    return metrics;
  }

  void retainAccounts(Set<String> accountNames) {
    metricsByAccount.keySet().retainAll(accountNames);
  }

  /**
   * Returns whether {@code newAddress} differs from the current one. If it cannot be bound, this
   * throws and the current one stays in effect.
   */
  boolean setAddress(Optional<InetSocketAddress> newAddress) {
    if (newAddress.equals(address)) {
      return false;
    }
    Optional<InetSocketAddress> previousAddress = address;
    try {
      restartServer(newAddress);
    } catch (RuntimeException e) {
      restartServer(previousAddress);
      throw e;
    }
    return true;
  }

  /** Closes the old server first, because both addresses may have the same port. */
  private void restartServer(Optional<InetSocketAddress> newAddress) {
    stopServer();
    if (newAddress.isPresent()) {
      server = new MetricsServer(newAddress.get(), metricsByAccount.values());
    }
    address = newAddress;
    metricsByAccount.values().forEach(metrics -> metrics.setExported(address.isPresent()));
  }

  private void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
    address = Optional.empty();
  }
}
