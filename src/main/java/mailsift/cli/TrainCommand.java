package mailsift.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import mailsift.account.AccountStatus;
import mailsift.classifier.Label;
import mailsift.cli.format.LinePrinter;
import mailsift.cli.format.TerminalProgress;
import mailsift.config.AccountSettings;
import mailsift.control.ControlClient;
import mailsift.control.FileTrainingJob;
import mailsift.control.Request;
import mailsift.mailfile.MessageFileReader;
import mailsift.util.MailsiftException;
import mailsift.util.Plurals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = "Train on messages in files. Each message counts once, with its latest label.",
    footer = "%nExample: mailsift train --as spam old-junk.mbox")
final class TrainCommand extends SettingsCommand {
  @Option(
      names = "--as",
      required = true,
      paramLabel = "LABEL",
      description = "ham, spam or a sorted folder.")
  String labelName = "";

  @Option(names = "--all-accounts", description = "Train every account on the same messages.")
  boolean allAccounts;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "An .eml or .emlx file, a directory of them, a Maildir, an mbox file, an Apple Mail mailbox, or - for standard input.")
  List<Path> paths = new ArrayList<>();

  @Override
  void run(PrintWriter out) {
    if (!allAccounts) {
      trainSelectedAccount(out);
    } else if (accountName != null) {
      throw MailsiftException.ofConfiguration("Specify only one of --account and --all-accounts.");
    } else {
      trainAccounts(getSelectedAccounts(), out);
    }
  }

  private void trainSelectedAccount(PrintWriter out) {
    AccountSettings settings = getSelectedAccount();
    Label label = findLabel(settings);
    MessageFileReader reader = new MessageFileReader(paths);
    out.println(trainAccount(settings, label, reader));
    reader.describeSkippedFiles().ifPresent(getErr()::println);
  }

  /** Trains one account at a time, so that memory does not grow with their number. */
  private void trainAccounts(List<AccountSettings> accounts, PrintWriter out) {
    List<Label> labels = accounts.stream().map(this::findLabel).toList();
    List<String> failedAccounts = new ArrayList<>();
    try (SpooledInput input = new SpooledInput()) {
      MessageFileReader reader =
          new MessageFileReader(paths.stream().map(input::spoolIfStream).toList());
      for (int i = 0; i < accounts.size(); i++) {
        String name = accounts.get(i).getName();
        try {
          new LinePrinter(out)
              .accept(name + ": " + trainAccount(accounts.get(i), labels.get(i), reader));
        } catch (MailsiftException e) {
          failedAccounts.add(name);
          printDiagnostic(name + ": " + MailsiftException.describe(e));
        }
      }
      reader.describeSkippedFiles().ifPresent(getErr()::println);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!failedAccounts.isEmpty()) {
      throw new MailsiftException(
          "Training failed on %s. Fix the cause, and repeat the command: each message counts once."
              .formatted(String.join(", ", failedAccounts)));
    }
  }

  /** Returns the result line. */
  private static String trainAccount(
      AccountSettings settings, Label label, MessageFileReader reader) {
    try (ControlClient client = ControlClient.open(settings)) {
      FileTrainingJob.Outcome outcome =
          FileTrainingJob.run(client, label, reader, TerminalProgress.createIfTerminal());
      long skippedCount = outcome.readCount() - outcome.trainedCount();
      AccountStatus.ExampleCounts exampleCounts =
          client.send(new Request.ApplyUpdates()).exampleCounts();
      return "Trained %s as %s%s. The model now has %s ham and %s spam."
          .formatted(
              Plurals.formatCount(outcome.trainedCount(), "message"),
              label,
              skippedCount == 0 ? "" : "; " + skippedCount + " already trained or marked deleted",
              exampleCounts.hamCount(),
              exampleCounts.spamCount());
    }
  }

  private PrintWriter getErr() {
    return Objects.requireNonNull(spec).commandLine().getErr();
  }

  /** Only the database knows which folders a pattern matches. */
  private static Collection<Label> findSortedFolders(AccountSettings settings) {
    if (!settings.getFolderNames().hasSortPattern()) {
      return settings.getModelConfig().sortedFolders();
    }
    try (ControlClient client = ControlClient.open(settings)) {
      return client.send(new Request.GetStatus()).sortedFolders();
    }
  }

  private Label findLabel(AccountSettings settings) {
    List<Label> labels = new ArrayList<>(List.of(Label.HAM, Label.SPAM));
    labels.addAll(findSortedFolders(settings));
    String normalizedName =
        labelName.strip().equalsIgnoreCase("INBOX") ? Label.HAM.name() : labelName.strip();
    return labels.stream()
        .filter(label -> label.name().equalsIgnoreCase(normalizedName))
        .findFirst()
        .orElseThrow(() ->
            MailsiftException.ofConfiguration(
                "--as is \"%s\", but must be ham, spam or a sorted folder%s."
                    .formatted(labelName, allAccounts ? " of account " + settings.getName() : "")));
  }
}
