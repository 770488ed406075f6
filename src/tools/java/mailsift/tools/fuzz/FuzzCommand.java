package mailsift.tools.fuzz;

import com.code_intelligence.jazzer.Jazzer;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import mailsift.tools.ArgumentConverters;
import mailsift.tools.Checkout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs Jazzer on {@link MimeFuzzTarget} in a JVM with the heap limit of the launcher. */
@Command(
    name = "fuzz",
    description = "Fuzz MIME parsing and tokenization with Jazzer. Findings go to target/fuzz.")
public final class FuzzCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "SECONDS",
      converter = ArgumentConverters.PositiveInteger.class,
      description = "The duration of the run. Default: ${DEFAULT-VALUE}.")
  int durationSeconds = 300;

  @Override
  public Integer call() throws Exception {
    Files.createDirectories(Checkout.ROOT.resolve("target/fuzz/corpus"));
    return Checkout.runProcess(
        Checkout.createJavaProcess(
            List.of(
                "-Xmx256m",
                "-XX:+UseSerialGC",
                Jazzer.class.getName(),
                "--target_class=" + MimeFuzzTarget.class.getName(),
                "--reproducer_path=target/fuzz",
                "-artifact_prefix=target/fuzz/",
                "--instrumentation_includes=mailsift.**:org.apache.james.**:org.jsoup.**",
                // Tracing comparisons as well would alone exceed the timeout on 2 MB of tags.
                "--trace=cov",
                "-dict=src/tools/resources/mail.dict",
                "-max_len=2048",
                "-timeout=10",
                "-max_total_time=" + durationSeconds,
                "target/fuzz/corpus",
                "src/test/resources/messages")));
  }
}
