package mailsift.tools.benchmark;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.MailServer;

/** Counts the round trips and bytes of all connections through a proxy, and times moves. */
final class TrafficMeter {
  final AtomicLong roundTripCount = new AtomicLong();
  final AtomicLong byteCount = new AtomicLong();

  /** For each move, the time from the EXISTS response during IDLE to the completion of MOVE. */
  final BlockingQueue<Double> moveLatenciesMillis = new LinkedBlockingQueue<>();

  private volatile long notificationNanos;

  /** Times the next move from now, in case a poll finds the message before the notice. */
  void recordDelivery() {
    notificationNanos = System.nanoTime();
  }

  FaultInjectingProxy startProxy(MailServer server, Duration roundTripDelay) throws IOException {
    return new FaultInjectingProxy(server, roundTripDelay, this::observeConnection);
  }

  private FaultInjectingProxy.Observer observeConnection() {
    AtomicBoolean responseReceived = new AtomicBoolean();
    AtomicBoolean idling = new AtomicBoolean();
    // Waiting for the greeting is a round trip.
    roundTripCount.incrementAndGet();
    return new FaultInjectingProxy.Observer() {
      @Override
      public void onClientData(String data) {
        byteCount.addAndGet(data.length());
        idling.set(data.endsWith(" IDLE\r\n"));
        roundTripCount.addAndGet(responseReceived.getAndSet(false) ? 1 : 0);
      }

      @Override
      public void onServerData(String data) {
        byteCount.addAndGet(data.length());
        responseReceived.set(true);
        if (idling.get() && data.contains(" EXISTS")) {
          notificationNanos = System.nanoTime();
        } else if (data.contains(" Move completed")) {
          moveLatenciesMillis.add((System.nanoTime() - notificationNanos) / 1e6);
        }
      }
    };
  }
}
