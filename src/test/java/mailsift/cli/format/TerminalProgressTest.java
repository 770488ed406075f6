package mailsift.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import mailsift.account.SanitizedLog;
import mailsift.util.ProgressMonitor;
import org.junit.jupiter.api.Test;

class TerminalProgressTest {
  private static final String BAR_PATTERN = "Training +\\d+% \\[.*";

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final PrintStream terminal = new PrintStream(output, true, UTF_8);

  @Test
  void showsBarAfterDisplayDelayAndKeepsItBelowLogLines() {
    PrintStream originalErr = System.err;
    System.setErr(terminal);
    try {
      try (ProgressMonitor.Task task =
          TerminalProgress.createOnStandardError().startTask("Training", 100_000)) {
        waitUntil()
            .untilAsserted(() -> {
              task.advance(1);
              assertThat(renderScreen().getLast()).matches(BAR_PATTERN);
            });
        SanitizedLog.info("during");
      }
      SanitizedLog.info("after");
    } finally {
      System.setErr(originalErr);
    }

    assertThat(renderScreen())
        .satisfiesExactly(
            line -> assertThat(line).matches("[\\d :-]+ INFO during"),
            line -> assertThat(line).matches(BAR_PATTERN),
            line -> assertThat(line).matches("[\\d :-]+ INFO after"),
            line -> assertThat(line).isEmpty());
  }

  @Test
  void defersBarUntilLineIsComplete() {
    ProgressLineStream stream = new ProgressLineStream(terminal);
    PrintStream log = new PrintStream(stream, true, UTF_8);

    stream.updateBar("a long bar at 10%");
    log.print("one ");
    stream.updateBar("a long bar at 20%");
    log.println("line");

    assertThat(renderScreen()).containsExactly("one line", "a long bar at 20%");
  }

  /** Returns the lines that a terminal would show: text after a carriage return overwrites. */
  private List<String> renderScreen() {
    List<String> lines = new ArrayList<>();
    for (String line : output.toString(UTF_8).split("\n", -1)) {
      StringBuilder cells = new StringBuilder();
      for (String text : line.split("\r", -1)) {
        cells.replace(0, text.length(), text);
      }
      lines.add(cells.toString().stripTrailing());
    }
    return lines;
  }
}
