package mailsift.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import mailsift.account.SanitizedLog;
import mailsift.config.AccountSettings;
import mailsift.util.MailsiftException;
import mailsift.util.PrivateFiles;
import mailsift.util.Subprocess;
import mailsift.util.TextSanitizer;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code alert.command} once when a failure requires the user's attention, and once when the
 * account recovers.
 */
final class AlertNotifier {
  private static final Duration ALERT_DELAY = Duration.ofHours(1);
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(1);

  /**
   * Persisted in a file, so that a restart neither repeats an alert nor omits the recovery alert.
   */
  private record FailureState(Instant since, boolean alerted) {}

  private final AccountSettings settings;
  private final InstantSource clock;
  private final Path stateFile;
  private boolean isStateLoaded;
  private @Nullable FailureState failureState;

  AlertNotifier(AccountSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    stateFile = settings.getDataDirectory().resolve(settings.getName() + ".failing");
  }

  void onFailure(RuntimeException failure) {
    Optional<ProcessBuilder> command = settings.getAlertCommand();
    FailureState previous = getFailureState();
    if (command.isEmpty() || (previous != null && previous.alerted())) {
      return;
    }
    Instant since = previous == null ? clock.instant() : previous.since();
    boolean isAuthenticationFailure = MailsiftException.Kind.AUTHENTICATION.matches(failure);
    boolean isDatabaseRemoved = MailsiftException.Kind.DATABASE_REMOVED.matches(failure);
    // Authentication failures and a corrupt or removed database are not transient, so ALERT_DELAY
    // does not apply.
    if (isAuthenticationFailure
        || MailsiftException.Kind.CORRUPTION.matches(failure)
        || isDatabaseRemoved
        || !clock.instant().isBefore(since.plus(ALERT_DELAY))) {
      failureState = new FailureState(since, true);
      // Saving would recreate a removed data directory, which the user may want to move back.
      if (!isDatabaseRemoved) {
        saveFailureState(failureState);
      }
      runAlertCommand(
          command.get(),
          isAuthenticationFailure ? "sign-in" : "failing",
          "is not being sorted. " + MailsiftException.describe(failure));
    } else if (previous == null) {
      saveFailureState(new FailureState(since, false));
    }
  }

  void onSuccess() {
    FailureState previous = getFailureState();
    if (previous != null) {
      saveFailureState(null);
      settings
          .getAlertCommand()
          .filter(command -> previous.alerted())
          .ifPresent(command -> runAlertCommand(command, "recovered", "is being sorted again."));
    }
  }

  private @Nullable FailureState getFailureState() {
    if (!isStateLoaded) {
      isStateLoaded = true;
      try {
        String text = Files.readString(stateFile);
        failureState =
            new FailureState(
                Instant.parse(text.replaceFirst("(?s) .*", "")), text.contains("true"));
      } catch (IOException | DateTimeParseException _) {
        failureState = null;
      }
    }
    return failureState;
  }

  private void saveFailureState(@Nullable FailureState newState) {
    failureState = newState;
    try {
      if (newState == null) {
        Files.deleteIfExists(stateFile);
      } else {
        PrivateFiles.replace(stateFile, newState.since() + " told=" + newState.alerted() + "\n");
      }
    } catch (IOException _) {
      // A full disk may be the failure being reported. The in-memory state suffices until a
      // restart.
    }
  }

  /**
   * {@code description} can contain a server response, so it is passed in the environment and on
   * standard input, never on the command line.
   */
  private void runAlertCommand(ProcessBuilder command, String event, String description) {
    String message =
        TextSanitizer.sanitize("mailsift: the account " + settings.getName() + " " + description);
    command
        .environment()
        .putAll(
            Map.of(
                "MAILSIFT_ACCOUNT",
                settings.getName(),
                "MAILSIFT_EVENT",
                event,
                "MAILSIFT_MESSAGE",
                message));
    try {
      Subprocess.run(
          command.redirectOutput(ProcessBuilder.Redirect.DISCARD), message + "\n", COMMAND_TIMEOUT);
      SanitizedLog.info("Ran alert.command: " + event);
    } catch (Subprocess.FailedException e) {
      SanitizedLog.warn(
          "alert.command " + e.getMessage() + ". Run it manually to diagnose the failure.");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
