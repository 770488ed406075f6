package mailsift.report;

import mailsift.classifier.Label;
import mailsift.state.LocationLabels;

/** A data series of a chart. {@code cssClass} selects its color in page.css. */
enum Series {
  NOT_MOVED("Left in INBOX", "ham"),
  MOVED_TO_FOLDER("Moved to a folder", "folder"),
  MOVED_TO_UNSURE("Moved as unsure", "highlight"),
  NOT_JUNKED("Not moved to Junk", "ham"),
  JUNKED("Moved to Junk", "spam"),
  MISCLASSIFIED("Corrected by you", "highlight"),
  CORRECTED_FROM_SPAM("Out of Junk", "ham"),
  CORRECTED_BETWEEN_FOLDERS("Between folders", "folder"),
  CORRECTED_FROM_UNSURE("Unsure to ham", "highlight"),
  CORRECTED_TO_SPAM("Into Junk", "spam"),
  FALSE_POSITIVES("False positives", "ham"),
  FALSE_NEGATIVES("False negatives", "spam"),
  FOLDER_ERRORS("Wrong folder predicted", "folder"),
  ROC_CURVE("Every fixed threshold", "ham"),
  OPERATING_POINT("Actual decisions", "highlight");

  final String displayName;
  final String cssClass;

  Series(String displayName, String cssClass) {
    this.displayName = displayName;
    this.cssClass = cssClass;
  }

  static Series ofDestination(Label destination) {
    if (LocationLabels.isUnsure(destination)) {
      return MOVED_TO_UNSURE;
    }
    return destination.isSpam() ? JUNKED : destination.isFolder() ? MOVED_TO_FOLDER : NOT_MOVED;
  }

  static Series ofCorrection(Label previousLabel, Label correctedLabel) {
    if (correctedLabel.isSpam()) {
      return CORRECTED_TO_SPAM;
    }
    return LocationLabels.isUnsure(previousLabel)
        ? CORRECTED_FROM_UNSURE
        : previousLabel.isSpam() ? CORRECTED_FROM_SPAM : CORRECTED_BETWEEN_FOLDERS;
  }
}
