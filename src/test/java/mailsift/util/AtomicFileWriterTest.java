package mailsift.util;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mailsift.testing.ExternalCommands;
import mailsift.testing.IntegrationTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@IntegrationTest
public class AtomicFileWriterTest {
  @TempDir Path directory;
  private Path target;

  @BeforeEach
  void createTarget() throws IOException {
    target = Files.writeString(directory.resolve("a.mv.db"), "old");
  }

  @Test
  void replacesTargetThroughOwnerOnlyTemporaryFile() throws IOException {
    AtomicFileWriter.write(
        target,
        temporaryFile -> {
          assertThat(temporaryFile).hasFileName("a.mv.db");
          assertThat(directory.relativize(temporaryFile).toString()).startsWith("rewriting-");
          assertThat(Files.getPosixFilePermissions(temporaryFile.getParent()))
              .isEqualTo(fromString("rwx------"));
          Files.writeString(temporaryFile, "new");
          Files.writeString(temporaryFile.resolveSibling("a.mv.db.commits"), "1");
          assertThat(target).hasContent("old");
        });

    assertOnlyTargetRemains("new");
    assertThat(Files.getPosixFilePermissions(target)).isEqualTo(fromString("rw-------"));
  }

  @Test
  void keepsTargetWhenContentWriterFails() {
    IOException failure = new IOException("disk full");

    assertThatThrownBy(() ->
            AtomicFileWriter.write(
                target,
                temporaryFile -> {
                  Files.writeString(temporaryFile, "partial");
                  throw failure;
                }))
        .isSameAs(failure);

    assertOnlyTargetRemains("old");
  }

  @Test
  void completesOnInterruptedThread() throws IOException {
    boolean stillInterrupted;
    Thread.currentThread().interrupt();
    try {
      PrivateFiles.replace(target, "rotated token");
    } finally {
      stillInterrupted = Thread.interrupted();
    }

    assertThat(stillInterrupted).isTrue();
    assertOnlyTargetRemains("rotated token");
  }

  @Test
  void keepsTemporaryFileOfLiveProcessAndDeletesItAfterKill() throws Exception {
    Process writer = startWriterProcess();
    try {
      Path temporaryFile = Path.of(writer.inputReader().readLine());

      PrivateFiles.replace(target, "concurrent");
      assertThat(temporaryFile).hasContent("child");
    } finally {
      writer.toHandle().destroyForcibly();
      writer.waitFor();
    }

    PrivateFiles.replace(target, "later");
    assertOnlyTargetRemains("later");
  }

  /** The inner write would release the outer one's POSIX lock if it opened the lock file. */
  @Test
  void keepsTemporaryFileOfThisProcessDuringOtherWrites() throws IOException {
    AtomicFileWriter.write(
        target,
        temporaryFile -> {
          Files.writeString(temporaryFile, "outer");
          PrivateFiles.replace(target, "inner");
          Process writer = startWriterProcess();
          writer.getOutputStream().close();
          assertThat(writer.onExit().join().exitValue()).isZero();
          assertThat(target).hasContent("child");
        });

    assertOnlyTargetRemains("outer");
  }

  @Test
  void deletesLegacyTemporaryFileAndEmptyStagingDirectory() throws IOException {
    Files.writeString(directory.resolve("a.mv.db.new"), "token");
    Files.createDirectory(directory.resolve("rewriting-mailsift-1"));

    PrivateFiles.replace(target, "new");

    assertOnlyTargetRemains("new");
  }

  @Test
  void keepsUnrelatedFilesWithSimilarNames() throws IOException {
    Path lookalike = Files.createDirectory(directory.resolve("rewriting-mailsift-notes"));
    List<Path> unrelatedFiles =
        List.of(
            lookalike.resolve("draft"),
            directory.resolve("rewriting-a.mv.db"),
            directory.resolve("a.mv.db.new"));
    for (Path file : unrelatedFiles) {
      Files.writeString(file, "unrelated");
    }

    AtomicFileWriter.write(target, temporaryFile -> Files.writeString(temporaryFile, "new"));

    assertThat(unrelatedFiles).allSatisfy(file -> assertThat(file).hasContent("unrelated"));
  }

  private void assertOnlyTargetRemains(String expectedContent) {
    assertThat(target).hasContent(expectedContent);
    assertThat(directory.toFile().list()).containsExactly("a.mv.db");
  }

  private Process startWriterProcess() throws IOException {
    return new ProcessBuilder(
            ExternalCommands.buildJavaCommand(
                AtomicFileWriterTest.class.getName(), target.toString()))
        .start();
  }

  /** Prints the path of its temporary file, and completes the write when standard input ends. */
  public static void main(String[] arguments) throws IOException {
    AtomicFileWriter.write(
        Path.of(arguments[0]),
        temporaryFile -> {
          System.out.println(Files.writeString(temporaryFile, "child"));
          System.in.readAllBytes();
        });
  }
}
