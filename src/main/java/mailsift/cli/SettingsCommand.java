package mailsift.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import mailsift.cli.format.LinePrinter;
import mailsift.config.AccountSettings;
import mailsift.config.AccountsConfig;
import mailsift.config.ConfiguredAccount;
import mailsift.util.MailsiftException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * A command with the options {@code --config} and {@code --account}. It must not implement a
 * picocli interface: the AOT cache excludes subtypes of Java 5 classes, and JDK 25 crashes while
 * writing the cache if a class nested in such a subtype has a lambda.
 */
abstract class SettingsCommand implements Callable<Integer> {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The settings file. Default: $MAILSIFT_CONFIG, ~/.config/mailsift/mailsift.properties, then /etc/mailsift/mailsift.properties.")
  @Nullable Path configFile;

  @Option(
      names = "--account",
      paramLabel = "NAME",
      description = "The account to use, by its name or its user.")
  @Nullable String accountName;

  @Spec @Nullable CommandSpec spec;

  /** The exit status if {@link #run} returns normally. */
  int exitStatus = ExitCode.OK;

  private @Nullable AccountsConfig loadedConfig;

  abstract void run(PrintWriter out);

  @Override
  public final Integer call() {
    run(Objects.requireNonNull(spec).commandLine().getOut());
    return exitStatus;
  }

  /** Prints {@code message} to standard error, which keeps standard output parseable. */
  void printDiagnostic(String message) {
    new LinePrinter(Objects.requireNonNull(spec).commandLine().getErr())
        .accept("mailsift: " + message);
  }

  /** Reads the settings file on the first call only. */
  AccountsConfig loadAccounts() {
    if (loadedConfig == null) {
      loadedConfig = AccountsConfig.load(configFile, System.getenv());
    }
    return loadedConfig;
  }

  /**
   * Returns the account that {@code --account} names, or all accounts without that option. An
   * account with invalid settings is reported and omitted, and the command then exits with status
   * 2.
   */
  List<AccountSettings> getSelectedAccounts() {
    return getSelectedAccounts((name, error) -> {
      printDiagnostic("Skipped the account %s. %s".formatted(name, error.getMessage()));
      exitStatus = ExitCode.USAGE;
    });
  }

  /** Passes the name and error of each omitted account to {@code errorHandler}. */
  List<AccountSettings> getSelectedAccounts(BiConsumer<String, MailsiftException> errorHandler) {
    List<ConfiguredAccount> accounts = loadAccounts().selectAccounts(accountName);
    List<ConfiguredAccount> validAccounts =
        AccountsConfig.selectValidAccounts(accounts, ConfiguredAccount::findSettingsError);
    for (ConfiguredAccount account : accounts) {
      account.findSettingsError().ifPresent(error -> errorHandler.accept(account.getName(), error));
    }
    return validAccounts.stream().map(ConfiguredAccount::getSettings).toList();
  }

  /**
   * Returns the account that {@code --account} names, or else the default account, which is named
   * on standard error if there are others.
   */
  AccountSettings getSelectedAccount() {
    AccountsConfig config = loadAccounts();
    if (accountName != null) {
      return config.getAccount(accountName);
    }
    AccountSettings settings = config.getDefaultAccount();
    int accountCount = config.getConfiguredAccounts().size();
    if (accountCount > 1) {
      printDiagnostic(
          "Using the account %s, one of %s. --account selects another."
              .formatted(
                  config.getConfiguredAccount(settings.getName()).formatNameAndUser(),
                  accountCount));
    }
    return settings;
  }
}
