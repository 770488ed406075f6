package mailsift.account;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import mailsift.classifier.Label;
import mailsift.mail.MessageSummary;
import mailsift.mailstore.Folder;
import mailsift.mailstore.MissingFolder;
import mailsift.model.LabelSource;
import mailsift.model.OverrideReason;
import mailsift.sort.SortListener;
import mailsift.state.HistoryEvent;
import mailsift.state.LocationLabels;
import mailsift.util.Plurals;

/** Logs one line per sorting event, and measures moves. */
final class LoggingSortListener implements SortListener {
  private final AccountMetrics metrics;

  LoggingSortListener(AccountMetrics metrics) {
    this.metrics = metrics;
  }

  @Override
  public void onMove(HistoryEvent event) {
    metrics.recordMove(event);
    String verb =
        switch (event.kind()) {
          case WOULD_MOVE -> "Would move";
          case WOULD_RESCUE -> "Would move back";
          case UNDONE, RESCUED -> "Moved back";
          default -> "Moved";
        };
    SanitizedLog.info(
        "%s to %s%s: %s"
            .formatted(verb, event.folder(), formatCause(event), describeMessage(event)));
  }

  @Override
  public void onProviderFalsePositive(HistoryEvent event) {
    SanitizedLog.info(
        "Your provider put a message in %s, although %s: %s"
            .formatted(event.folder(), event.describeHamEvidence(), describeMessage(event)));
  }

  private static String formatCause(HistoryEvent event) {
    if (event.overrideReason() == OverrideReason.SERVER_VERDICT && event.label().isSpam()) {
      return " (server verdict)";
    }
    boolean isUnsure = LocationLabels.isUnsure(event.label());
    return event.label().isSpam() || isUnsure
        ? String.format(
            Locale.ROOT,
            " (%sspam probability %.3f)",
            isUnsure ? "unsure, " : "",
            event.spamProbability())
        : "";
  }

  private static Object describeMessage(HistoryEvent event) {
    return requireNonNullElse(event.summary(), event.getShortFingerprint());
  }

  @Override
  public void onTrained(Label label, LabelSource source, MessageSummary summary) {
    SanitizedLog.info(
        "Trained as %s, since %s: %s".formatted(label, source.getExplanation(), summary));
  }

  @Override
  public void onInitialTraining(Folder folder, int messageCount) {
    SanitizedLog.info(
        "Trained as %s, from the existing messages in %s: %s"
            .formatted(
                folder.getLabel(), folder.name(), Plurals.formatCount(messageCount, "message")));
  }

  @Override
  public void onFolderRenamed(String oldName, String newName) {
    SanitizedLog.info("The sorted folder %s was renamed to %s".formatted(oldName, newName));
  }

  @Override
  public void onMissingFolder(MissingFolder folder) {
    SanitizedLog.warn(folder.describe());
  }

  @Override
  public void onUidValidityChanged(Folder folder, long previousUidValidity) {
    SanitizedLog.warn(
        "UIDVALIDITY of %s changed from %s to %s. Its messages were matched again by fingerprint, and none is treated as new."
            .formatted(folder.name(), previousUidValidity, folder.uidValidity()));
  }

  @Override
  public void onWarning(String warning) {
    SanitizedLog.warn(warning);
  }

  @Override
  public void onBulkMoveDeferred(int messageCount) {
    SanitizedLog.warn(
        messageCount
            + " ham messages appeared in Junk at once, which looks like an accidental bulk move."
            + " Move them back, or they are trained as spam once learn.after has elapsed.");
  }
}
