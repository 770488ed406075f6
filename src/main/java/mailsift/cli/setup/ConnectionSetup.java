package mailsift.cli.setup;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mailsift.config.AccountSettings;
import mailsift.config.MailProvider;
import mailsift.config.NewAccountBuilder;
import mailsift.config.OAuthCredentials;
import mailsift.config.ServerSettings;
import mailsift.config.SettingKey;
import mailsift.imap.FolderStatistics;
import mailsift.imap.ServerDiagnostics;
import mailsift.imap.UntrustedCertificate;
import mailsift.util.MailsiftException;
import mailsift.util.SettingReference;

/** The step of {@code init} that collects the server and the credentials, and tests them. */
final class ConnectionSetup {
  private static final int MAX_PASSWORD_ATTEMPTS = 3;

  private static final Pattern HOST_AND_PORT = Pattern.compile("([^:]+|\\[.*]):(\\d+)");

  /** The option of {@code init} for each setting key that a connection error can name. */
  private static final Map<String, String> OPTIONS_BY_KEY =
      Map.of(
          SettingKey.IMAP_HOST.toString(), "--host",
          SettingKey.IMAP_PORT.toString(), "--port",
          SettingKey.IMAP_SECURITY.toString(), "--security");

  private final NewAccountBuilder accountBuilder;
  private final InitOptions options;
  private final ConsolePrompter prompter;
  private Optional<MailProvider> provider = Optional.empty();
  private boolean usesMasterLogin;

  ConnectionSetup(NewAccountBuilder accountBuilder, InitOptions options, ConsolePrompter prompter) {
    this.accountBuilder = accountBuilder;
    this.options = options;
    this.prompter = prompter;
  }

  void collectAddressAndServer() {
    String address =
        options.address == null
            ? prompter.promptRequired("Your mail address", "--address")
            : options.address.strip();
    accountBuilder.set(SettingKey.IMAP_USER, address);
    usesMasterLogin =
        options.host == null
            && options.passwordFile == null
            && options.clientId == null
            && MailProvider.findByAddress(address).isEmpty()
            && accountBuilder.inheritMasterLogin();
    if (!usesMasterLogin) {
      configureServer(address);
    }
  }

  /** Requires {@link #collectAddressAndServer}. */
  void authenticate() {
    // Rejects invalid settings and a duplicate account before any credential is requested.
    AccountSettings _ = accountBuilder.buildSettings();
    provider.ifPresent(mailProvider -> prompter.printLine(mailProvider.getAdvice()));
    if (options.clientId != null || provider.equals(Optional.of(MailProvider.MICROSOFT))) {
      authenticateWithOAuth();
    } else if (usesMasterLogin
        || Stream.of(
                SettingKey.IMAP_PASSWORD,
                SettingKey.IMAP_PASSWORD_FILE,
                SettingKey.IMAP_PASSWORD_COMMAND)
            .anyMatch(accountBuilder::hasValue)) {
      verifyServerCertificate();
      testLogin();
    } else {
      authenticateWithPassword();
    }
  }

  private void configureServer(String address) {
    provider = options.host == null ? MailProvider.findByAddress(address) : Optional.empty();
    String port = options.port;
    if (provider.isEmpty()) {
      String host = options.host == null ? promptForHost() : options.host.strip();
      Matcher hostAndPort = HOST_AND_PORT.matcher(host);
      port = hostAndPort.matches() ? hostAndPort.group(2) : port;
      host = hostAndPort.matches() ? hostAndPort.group(1) : host;
      accountBuilder.set(SettingKey.IMAP_HOST, host);
      provider = MailProvider.findByHost(host);
    }
    provider.ifPresent(mailProvider -> mailProvider.getSettings().forEach(accountBuilder::set));
    if (port != null) {
      accountBuilder.set(SettingKey.IMAP_PORT, port);
    }
    if (options.security != null || "143".equals(port)) {
      accountBuilder.set(
          SettingKey.IMAP_SECURITY,
          Objects.requireNonNullElse(
              options.security, ServerSettings.Security.STARTTLS.getOptionValue()));
    }
  }

  private String promptForHost() {
    prompter.printLine(
        "Enter your IMAP server, as your mail client shows it, or one of these providers:");
    prompter.printLine(
        Stream.of(MailProvider.values()).map(MailProvider::toString).collect(joining(", ")));
    return prompter.promptRequired("Server", "--host");
  }

  private void authenticateWithOAuth() {
    if (options.clientId == null) {
      prompter.printLine("docs/accounts.md explains how to register an OAuth 2 client.");
    }
    accountBuilder.set(
        SettingKey.OAUTH_CLIENT_ID,
        options.clientId == null
            ? prompter.promptRequired("Client ID", "--client-id")
            : options.clientId);
    if (options.tenant != null || options.clientId == null) {
      accountBuilder.set(
          SettingKey.OAUTH_TENANT,
          options.tenant == null ? prompter.promptWithDefault("Tenant", "common") : options.tenant);
    }
    if (provider.equals(Optional.of(MailProvider.GMAIL))
        && !accountBuilder.hasValue(SettingKey.OAUTH_CLIENT_SECRET)) {
      accountBuilder.set(
          SettingKey.OAUTH_CLIENT_SECRET,
          prompter.promptSecret("Client secret", "--set oauth.client-secret=SECRET"));
    }
    verifyServerCertificate();
    prompter.authorize(
        (OAuthCredentials) accountBuilder.buildSettings().getServer().credentials(),
        options.useDeviceCode);
    testLogin();
  }

  private void authenticateWithPassword() {
    // Verify the server before prompting, so that no password is entered for a wrong host.
    accountBuilder.set(SettingKey.IMAP_PASSWORD, "placeholder");
    verifyServerCertificate();
    for (int attempt = 1; ; attempt++) {
      if (options.passwordFile == null) {
        accountBuilder.set(
            SettingKey.IMAP_PASSWORD, prompter.promptSecret("Password", "--password-file"));
      } else {
        accountBuilder.copyPassword(options.passwordFile);
      }
      try {
        testLogin();
        return;
      } catch (MailsiftException e) {
        if (e.getKind() != MailsiftException.Kind.AUTHENTICATION) {
          throw e;
        } else if (options.passwordFile != null
            || attempt == MAX_PASSWORD_ATTEMPTS
            || !ConsolePrompter.isTerminal()) {
          throw new MailsiftException(
              "The server rejected this address or %s, so nothing was saved. Many providers need an app password."
                  .formatted(
                      options.passwordFile == null
                          ? "password"
                          : "the password in " + options.passwordFile),
              e);
        }
        prompter.printLine("The server rejected this address or password.");
      }
    }
  }

  private void verifyServerCertificate() {
    prompter.printLine(
        "Connecting to " + accountBuilder.buildSettings().getServer().formatAddress());
    Optional<UntrustedCertificate> untrusted;
    try {
      untrusted = runDiagnostic(ServerDiagnostics::findUntrustedCertificate);
    } catch (MailsiftException e) {
      // No settings file exists yet, so the error names options instead of setting keys.
      throw e.formatSettings(ConnectionSetup::formatAsOption);
    }
    untrusted.ifPresent(this::confirmAndTrustCertificate);
  }

  private static String formatAsOption(SettingReference setting) {
    String option = OPTIONS_BY_KEY.get(setting.key());
    if (option == null) {
      return setting.toString();
    }
    return setting.value() == null ? option : option + " " + setting.value();
  }

  private void confirmAndTrustCertificate(UntrustedCertificate certificate) {
    prompter.printLine(
        "No trusted certificate authority signed the server's certificate, "
            + certificate.subject());
    prompter.printLine("Its SHA-256 fingerprint is " + certificate.fingerprint());
    if (options.trustedFingerprint == null
        ? !prompter.promptYesNo(
            "If that is your own server's fingerprint: trust this one certificate?")
        : !certificate.hasFingerprint(options.trustedFingerprint)) {
      throw new MailsiftException(
          "The certificate is not trusted, so no password was sent. If it is your server's, pass its fingerprint to --trust.");
    }
    accountBuilder.trustCertificate(certificate.pem());
    runDiagnostic(ServerDiagnostics::checkTls);
  }

  private void testLogin() {
    prompter.printLine(runDiagnostic(ServerDiagnostics::checkLogin));
  }

  FolderStatistics readFolderStatistics() {
    return runDiagnostic(ServerDiagnostics::readFolderStatistics);
  }

  private <T> T runDiagnostic(Function<ServerDiagnostics, T> diagnostic) {
    try (ServerDiagnostics diagnostics = new ServerDiagnostics(accountBuilder.buildSettings())) {
      return diagnostic.apply(diagnostics);
    }
  }
}
