package mailsift.daemon;

import static mailsift.testing.DaemonProcess.waitUntil;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import mailsift.testing.CliRunner;
import mailsift.testing.InMemoryMailStore;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountWorkerTest {
  @TempDir Path directory;

  @Test
  void retriesAfterError() throws Exception {
    InMemoryMailStore mailStore = new InMemoryMailStore(InMemoryMailStore.Capability.values());
    CliRunner cli = new CliRunner(directory).useMailStore(mailStore);
    AtomicBoolean hasFailed = new AtomicBoolean();
    AccountWorker worker =
        new AccountWorker(
            cli.loadSettings(),
            false,
            ProgressMonitor.NO_OP,
            (settings, mayCreateFolders) -> {
              if (!hasFailed.getAndSet(true)) {
                throw new StackOverflowError();
              }
              return mailStore.connect(settings.getFolderNames(), mayCreateFolders);
            });

    Thread thread = Thread.startVirtualThread(worker::run);
    try {
      waitUntil().until(() -> cli.getState().equals("waiting"));
    } finally {
      worker.stop();
      thread.join();
    }
  }
}
