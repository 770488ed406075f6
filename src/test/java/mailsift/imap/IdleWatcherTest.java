package mailsift.imap;

import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import mailsift.testing.CliRunner;
import mailsift.testing.DovecotServer;
import mailsift.testing.FaultInjectingProxy;
import mailsift.testing.IntegrationTest;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@IntegrationTest
class IdleWatcherTest {
  @ParameterizedTest
  @ValueSource(strings = {"1s", "1h"})
  void restartsIdleAndReportsOnlyChanges(String keepaliveInterval, @TempDir Path directory)
      throws Exception {
    try (DovecotServer dovecot =
            new DovecotServer("imap_idle_notify_interval = " + keepaliveInterval);
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        FaultInjectingProxy proxy = new FaultInjectingProxy(dovecot)) {
      CliRunner cli = new CliRunner(directory).useServer(proxy, "user").set("imap.timeout", "1s");
      IdleWatcher watcher = new IdleWatcher(cli.loadSettings().getServer());
      AtomicInteger changeCount = new AtomicInteger();

      // Closing the proxy ends the task.
      Future<?> task = executor.submit(() -> watcher.watchInbox(changeCount::incrementAndGet));

      waitUntil().failFast(task::isDone).until(() -> proxy.findCommands("IDLE").size() >= 3);
      assertThat(changeCount).hasValue(1);
      try (UserClient client = new UserClient(dovecot.getPort(), "user")) {
        client.deliver(SyntheticMessage.createHam());
      }
      waitUntil().until(() -> changeCount.get() > 1);
    }
  }
}
