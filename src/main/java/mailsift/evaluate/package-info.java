/**
 * Online (prequential) evaluation of the classifier. {@link CorpusIndexReader} or {@link
 * AccountCorpusReader} produces a corpus in order of arrival. {@link OnlineEvaluator} classifies
 * each message before it trains on it, with user feedback simulated according to a {@link
 * FeedbackMode}. {@link SpamMetrics} and {@link FolderMetrics} summarize the results, and {@link
 * EvaluationPrinter} formats them. {@link AccountRecallEstimator} and {@link
 * InboxCategoryEstimator} sample an account for {@code init}. The model is in memory, so an
 * evaluation changes neither the database nor the mail store.
 */
@NullMarked
package mailsift.evaluate;

import org.jspecify.annotations.NullMarked;
