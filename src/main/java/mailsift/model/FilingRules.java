package mailsift.model;

import mailsift.classifier.Label;
import mailsift.classifier.Prediction;
import mailsift.mail.MailCategory;
import mailsift.mail.SenderMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the folder of a ham message. In order of precedence: the folder in which the user files
 * its list or sender, the classifier's confident choice, and the starter folder of its category.
 */
final class FilingRules {
  /** The destination, and the rule that chose it, or {@code NONE} if the classifier did. */
  record Filing(Label folder, OverrideReason reason) {}

  private final ModelConfig modelConfig;
  private final ExampleRepository examples;
  private final Correspondents correspondents;

  FilingRules(ModelConfig modelConfig, ExampleRepository examples, ContactRepository contacts) {
    this.modelConfig = modelConfig;
    this.examples = examples;
    correspondents = new Correspondents(contacts, modelConfig.userAddress());
  }

  Filing chooseFolder(SenderMetadata sender, Prediction prediction) {
    Label predictedFolder = prediction.folderConfident() ? prediction.bestFolder() : Label.HAM;
    Filing defaultFiling = chooseDefaultFolder(sender, predictedFolder);
    FilingHistory history = FilingHistory.of(sender, examples.findRetained(), modelConfig);
    Label userFolder =
        history.findFolder(predictedFolder, modelConfig.isStarterFolder(predictedFolder));
    if (userFolder == null) {
      return defaultFiling;
    }
    if (!userFolder.isFolder()) {
      return defaultFiling.folder().isFolder()
          ? new Filing(Label.HAM, OverrideReason.MOVED_BACK_TO_INBOX)
          : defaultFiling;
    }
    // Filing a list into a starter folder says nothing about a correspondent who posts to it.
    boolean includesCorrespondent =
        sender.mailing().category() != MailCategory.NONE
            && (history.includesSender() || !modelConfig.isStarterFolder(userFolder));
    OverrideReason exemption = findExemption(sender, includesCorrespondent);
    if (exemption == null) {
      return new Filing(userFolder, OverrideReason.FILED_BY_USER_MOVE);
    }
    return userFolder.equals(defaultFiling.folder())
        ? defaultFiling
        : new Filing(Label.HAM, exemption);
  }

  private Filing chooseDefaultFolder(SenderMetadata sender, Label predictedFolder) {
    MailCategory category = sender.mailing().category();
    if (category == MailCategory.SIGN_IN) {
      return new Filing(
          Label.HAM,
          predictedFolder.isFolder() || !modelConfig.starterFolders().isEmpty()
              ? OverrideReason.SIGN_IN_MESSAGE
              : OverrideReason.NONE);
    }
    if (predictedFolder.isFolder() && !modelConfig.isStarterFolder(predictedFolder)) {
      return new Filing(predictedFolder, OverrideReason.NONE);
    }
    Label starterFolder = modelConfig.getStarterFolderOrHam(category);
    Filing filing =
        switch (category) {
          case LIST -> new Filing(starterFolder, OverrideReason.FILED_AS_LIST_POST);
          case NEWSLETTER -> new Filing(starterFolder, OverrideReason.FILED_AS_NEWSLETTER);
          case NOTIFICATION -> new Filing(starterFolder, OverrideReason.FILED_AS_NOTIFICATION);
          default -> new Filing(predictedFolder, OverrideReason.NONE);
        };
    if (!filing.folder().isFolder()) {
      return new Filing(Label.HAM, OverrideReason.NONE);
    }
    OverrideReason exemption = findExemption(sender, false);
    return exemption == null ? filing : new Filing(Label.HAM, exemption);
  }

  /**
   * Returns why the message is personal, or null. Authentication is not required, because lists
   * break it, and a forgery gains only its default location.
   */
  private @Nullable OverrideReason findExemption(
      SenderMetadata sender, boolean includesCorrespondent) {
    if (correspondents.isSentMessage(sender.messageId())
        || sender.referencedIds().stream().anyMatch(correspondents::isSentMessage)
        || sender.bouncedIds().stream().anyMatch(correspondents::isSentMessage)) {
      return OverrideReason.OWN_THREAD;
    }
    return !includesCorrespondent
            && !sender.mailing().isFromListAddress()
            && correspondents.hasWrittenTo(sender.getFromAddress())
        ? OverrideReason.PERSONAL_SENDER
        : null;
  }
}
