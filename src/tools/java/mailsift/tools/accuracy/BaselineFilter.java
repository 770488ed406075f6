package mailsift.tools.accuracy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.evaluate.EvaluationResult;
import mailsift.testing.ExternalCommands;

/** A filter to compare with, from its Debian package and at its default threshold. */
enum BaselineFilter {
  BOGOFILTER("bogofilter", "bogofilter") {
    @Override
    Prediction classifyThenTrain(Path stateDirectory, byte[] message, Label actualLabel)
        throws IOException {
      String output = runFilter(stateDirectory, message, "bogofilter", "-C", "-d", ".", "-TT");
      runFilter(
          stateDirectory,
          message,
          "bogofilter",
          "-C",
          "-d",
          ".",
          actualLabel.isSpam() ? "-s" : "-n");
      // It prints nothing until it has been trained.
      double spamicity = output.isEmpty() ? 0.5 : Double.parseDouble(output);
      return new Prediction(spamicity >= 0.99, spamicity, Label.HAM, 0, false);
    }
  },

  /**
   * The OSBF classifier on the first 16,000 bytes, trained on errors and on scores near the
   * threshold.
   */
  CRM114("CRM114", "crm") {
    @Override
    Prediction classifyThenTrain(Path stateDirectory, byte[] message, Label actualLabel)
        throws IOException {
      byte[] prefix = Arrays.copyOf(message, Math.min(message.length, 16_000));
      if (!Files.exists(stateDirectory.resolve("ham.css"))) {
        // It cannot classify until both files exist.
        train(stateDirectory, "a b c".getBytes(ISO_8859_1), Label.HAM);
        train(stateDirectory, "a b c".getBytes(ISO_8859_1), Label.SPAM);
      }
      String program =
          "-{ isolate (:r:); { classify <osbf unique microgroom> (spam.css | ham.css) (:r:) }; output /:*:r:/ }";
      double logRatio =
          Double.parseDouble(
              runFilter(stateDirectory, prefix, "crm", program)
                  .replaceFirst("(?s).*?pR:\\s*(\\S+).*", "$1"));
      if ((actualLabel.isSpam() ? logRatio : -logRatio) < 10) {
        train(stateDirectory, prefix, actualLabel);
      }
      return new Prediction(logRatio > 0, logRatio, Label.HAM, 0, false);
    }

    private void train(Path stateDirectory, byte[] text, Label label) throws IOException {
      runFilter(
          stateDirectory, text, "crm", "-{ learn <osbf unique microgroom> (" + label + ".css) }");
    }
  },

  IFILE("ifile", "ifile") {
    @Override
    Prediction classifyThenTrain(Path stateDirectory, byte[] message, Label actualLabel)
        throws IOException {
      String ranking = runFilter(stateDirectory, message, "ifile", "-b", "state", "-v", "0", "-q");
      runFilter(
          stateDirectory, message, "ifile", "-b", "state", "-v", "0", "-i", actualLabel.name());
      return new Prediction(false, 0, new Label(ranking.split("\\s", 2)[0]), 0, false);
    }
  };

  final String displayName;
  private final String program;

  BaselineFilter(String displayName, String program) {
    this.displayName = displayName;
    this.program = program;
  }

  abstract Prediction classifyThenTrain(Path stateDirectory, byte[] message, Label actualLabel)
      throws IOException;

  boolean isInstalled() {
    return Files.isExecutable(Path.of("/usr/bin", program));
  }

  List<EvaluationResult> evaluateOnline(Corpus corpus) {
    try {
      Path stateDirectory = Files.createTempDirectory("mailsift-baseline");
      List<EvaluationResult> results = new ArrayList<>();
      for (Corpus.LabeledMessage sample : corpus.samples()) {
        Prediction prediction =
            classifyThenTrain(stateDirectory, Files.readAllBytes(sample.file()), sample.label());
        results.add(new EvaluationResult(sample.toEntry(sample.labelName()), prediction, true));
      }
      ExternalCommands.run("rm", "-rf", stateDirectory.toString());
      return results;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the standard output. The exit status is a classification result, so it is not checked.
   */
  static String runFilter(Path workingDirectory, byte[] input, String... command)
      throws IOException {
    Path inputFile = Files.write(workingDirectory.resolve("input"), input);
    Process process =
        new ProcessBuilder(command)
            .directory(workingDirectory.toFile())
            .redirectInput(inputFile.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
    process.onExit().join();
    return output.strip();
  }
}
