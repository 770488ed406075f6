package mailsift.tools.benchmark;

import static mailsift.tools.benchmark.BenchmarkContext.printResult;

import java.util.List;
import mailsift.testing.CliRunner;
import mailsift.testing.SyntheticMessage;

/** Times the commands that do not connect to the server. */
final class CommandLatencyBenchmark {
  private CommandLatencyBenchmark() {}

  static void measureCommands(BenchmarkContext context, CliRunner account) throws Exception {
    String messageFile = account.writeFile("one.eml", SyntheticMessage.createSpam().text());
    for (List<?> command :
        List.of(
            List.of("status"),
            List.of("classify", messageFile),
            List.of("train", "--as", "spam", messageFile),
            List.of("history"),
            List.of("explain", messageFile),
            List.of("report", context.temporaryDirectory.resolve("report.html")),
            List.of("backup", context.temporaryDirectory.resolve("backup.zip")))) {
      printResult(
          "%s: %.2f s",
          command.getFirst(), context.measureMedianSeconds(5, account, command.toArray()));
    }
  }
}
