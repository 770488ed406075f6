package mailsift.cli.setup;

import java.util.Map;
import java.util.function.Predicate;
import mailsift.classifier.Label;
import mailsift.config.AccountSettings;
import mailsift.config.NewAccountBuilder;
import mailsift.config.SettingKey;
import mailsift.imap.FolderStatistics;
import mailsift.mailstore.FolderSize;
import mailsift.model.MinimumTrainingSize;
import mailsift.util.MailsiftException;

/** The steps of {@code init}. No setting is saved until authentication has succeeded. */
public final class SetupWizard {

  private final NewAccountBuilder accountBuilder;
  private final InitOptions options;
  private final ConsolePrompter prompter;
  private final AccountSampler sampler;
  private final Predicate<AccountSettings> hasRunningDaemon;

  public SetupWizard(
      NewAccountBuilder accountBuilder,
      InitOptions options,
      ConsolePrompter prompter,
      AccountSampler sampler,
      Predicate<AccountSettings> hasRunningDaemon) {
    this.hasRunningDaemon = hasRunningDaemon;
    this.sampler = sampler;
    this.accountBuilder = accountBuilder;
    this.options = options;
    this.prompter = prompter;
  }

  public void run() {
    if (accountBuilder.hasOtherAccounts()) {
      prompter.printLine("Adding an account to " + accountBuilder.getFile());
    }
    ConnectionSetup connectionSetup = new ConnectionSetup(accountBuilder, options, prompter);
    connectionSetup.collectAddressAndServer();
    options.extraSettings.forEach(accountBuilder::set);
    FilingSetup filingSetup =
        new FilingSetup(
            accountBuilder, options, prompter, sampler, connectionSetup::readFolderStatistics);
    filingSetup.applyOptions();
    connectionSetup.authenticate();
    FolderStatistics statistics = connectionSetup.readFolderStatistics();
    printFolders(statistics);
    if (options.digest != null
        ? options.digest
        : prompter.promptYesNo("Do you want a weekly message that lists the mail moved to Junk?")) {
      accountBuilder.set(SettingKey.DIGEST_INTERVAL, "7d");
    }
    filingSetup.offerFolders(statistics.folders());
    accountBuilder.save();
    prompter.printLine(
        "Saved the account %s in %s"
            .formatted(accountBuilder.buildSettings().getName(), accountBuilder.getFile()));
    if (filingSetup.isFilingEnabled()) {
      prompter.printLine(
          "New mail will be filed. \"%s --include-read\" previews the mail that is already in INBOX."
              .formatted(accountBuilder.buildSettings().formatCommand("sweep")));
    }
    prompter.printLine(
        accountBuilder.hasOtherAccounts() ? "To start sorting it:" : "To start mailsift:");
    prompter.printLine("");
    prompter.printLine(
        "  "
            + StartCommandBuilder.buildStartCommand(
                accountBuilder.getFile(),
                accountBuilder.getOtherAccounts().stream().anyMatch(hasRunningDaemon)));
  }

  private void printFolders(FolderStatistics statistics) {
    prompter.printLine("");
    for (FolderSize folder : statistics.folders()) {
      String role = folder.mapping().role().toKebabCase();
      prompter.printLine("  %-8s %7s  %s".formatted(role, folder.messageCount(), folder.name()));
    }
    prompter.printLine("");
    statistics.missingFolders().forEach(folder -> prompter.printLine(folder.describe()));
    Map<Label, Long> exampleCounts = statistics.countInitialExamples();
    prompter.printLine(
        "%s mailsift can train on %s ham (non-spam) and %s spam messages."
            .formatted(
                statistics.describeJunkFolder(),
                exampleCounts.get(Label.HAM),
                exampleCounts.get(Label.SPAM)));
    MinimumTrainingSize.describeShortfall(exampleCounts)
        .ifPresentOrElse(
            shortfall ->
                prompter.printLine(
                    "It moves nothing to Junk until it is trained on "
                        + shortfall
                        + "; move spam to "
                        + statistics.junkFolder()
                        + "."),
            this::printRecallEstimate);
  }

  /** The estimate is informative only, so its failure must not prevent saving the account. */
  private void printRecallEstimate() {
    try {
      sampler
          .estimateRecall(accountBuilder.buildSettings())
          .ifPresent(estimate -> prompter.printLine(estimate.describe()));
    } catch (MailsiftException e) {
      prompter.printLine(
          "Cannot estimate how much spam it will catch. " + MailsiftException.describe(e));
    }
  }
}
