package mailsift.evaluate;

import java.util.function.Function;
import mailsift.classifier.Label;
import mailsift.model.AccountModel;
import mailsift.model.MessageFeatures;

/**
 * One labeled message of a corpus.
 *
 * @param name the message's path, or its folder and UID
 * @param labelName the label as written in the corpus
 */
public record CorpusEntry(
    String name, String labelName, Function<AccountModel, MessageFeatures> featureExtractor) {
  public Label getLabel() {
    if (labelName.equalsIgnoreCase(Label.SPAM.name())) {
      return Label.SPAM;
    }
    boolean isHam =
        labelName.equalsIgnoreCase(Label.HAM.name()) || labelName.equalsIgnoreCase("INBOX");
    return isHam ? Label.HAM : new Label(labelName);
  }
}
