package mailsift.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mailsift.testing.IntegrationTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@IntegrationTest
class CrashRecoveryTest {
  @Test
  void keepsEveryCommitAfterCrashAtEveryWrite(@TempDir Path directory) throws Exception {
    CrashSimulation.Result result = new CrashSimulation(directory, 1).run(400);

    assertThat(result.overwriteCount()).isGreaterThan(20);
  }
}
