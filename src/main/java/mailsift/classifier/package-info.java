/**
 * Naive Bayes classifiers over token hashes. {@link Classifier} has two implementations. {@link
 * TwoStageNaiveBayes}, the default, first decides spam or ham ({@link SpamScorer}, calibrated by
 * {@link LogisticCalibration} and limited by {@link SpamSupport}) and then chooses a folder ({@link
 * FolderClassifier}). {@link MultinomialNaiveBayes} is the textbook baseline. Both are stateless:
 * all that is trained is in a {@link ClassifierState}. Invariant: that state is the sum of its
 * {@link ModelUpdate}s and all counts are integers, so untraining subtracts an example exactly. A
 * message is passed as {@code tokensByField}, one array of token hashes per field. docs/deciding.md
 * describes the method.
 */
@NullMarked
package mailsift.classifier;

import org.jspecify.annotations.NullMarked;
