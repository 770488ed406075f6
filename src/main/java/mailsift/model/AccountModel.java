package mailsift.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mailsift.classifier.Classifier;
import mailsift.classifier.FieldWeights;
import mailsift.classifier.Label;
import mailsift.classifier.ModelUpdate;
import mailsift.classifier.MultinomialNaiveBayes;
import mailsift.classifier.Prediction;
import mailsift.classifier.RecallEstimate;
import mailsift.classifier.ScoreContributions;
import mailsift.classifier.TwoStageNaiveBayes;
import mailsift.mail.Fingerprint;
import mailsift.mail.MailCategory;
import mailsift.mail.Message;
import mailsift.mail.SenderAuthentication;
import mailsift.mail.SenderMetadata;
import mailsift.token.FieldTokenizer;
import mailsift.token.TokenField;
import mailsift.token.Tokenizer;
import mailsift.token.WordTokenizer;
import org.jspecify.annotations.Nullable;

/** An account's tokenizer, classifier and training examples. It makes every prediction. */
public final class AccountModel {
  /** A prediction, and the rule that overrode the classifier's result, or {@code NONE}. */
  public record Decision(Prediction prediction, OverrideReason overrideReason) {}

  /** A decision and the inputs from which its score can be broken down. */
  public record DecisionDetails(
      Decision decision,
      double threshold,
      ScoreContributions contributions,
      List<String> fieldNames,
      Map<Long, String> tokenTexts) {}

  /** The limit on retained spam examples, and on those of all ham classes together. */
  public static final int MAX_EXAMPLES_PER_BINARY_CLASS = 5000;

  /** Multiplies the odds at the threshold if a message cites a sent one: 0.96 becomes 0.99. */
  private static final double CITATION_ODDS_FACTOR = 4;

  /**
   * Multiplies the odds at the automatic threshold for a one-time code or a sign-in link. The user
   * is waiting for it, and its wording is what phishing imitates.
   */
  private static final double SIGN_IN_ODDS_FACTOR = 100;

  /** Multiplies the odds at the threshold while folders are still untrained: 0.96 becomes 0.99. */
  private static final double OBVIOUS_SPAM_ODDS_FACTOR = 4;

  private final Set<Label> namedFolders;
  private final ContactRepository contacts;
  private final int maxExamplesPerBinaryClass;
  private final ExampleRepository examples;
  private final SenderRules senderRules;
  private final Tokenizer tokenizer;

  // These depend on the sorted folders, and are replaced together in a transaction.
  private volatile ModelConfig modelConfig;
  private volatile FilingRules filingRules;
  private volatile Classifier classifier;
  private volatile Trainer trainer;

  public AccountModel(
      ModelConfig modelConfig, ExampleRepository examples, ContactRepository contacts) {
    this(modelConfig, examples, contacts, MAX_EXAMPLES_PER_BINARY_CLASS);
  }

  AccountModel(
      ModelConfig modelConfig,
      ExampleRepository examples,
      ContactRepository contacts,
      int maxExamplesPerBinaryClass) {
    this.examples = examples;
    this.contacts = contacts;
    this.maxExamplesPerBinaryClass = maxExamplesPerBinaryClass;
    namedFolders = modelConfig.sortedFolders();
    senderRules = new SenderRules(modelConfig, examples, contacts);
    tokenizer = createTokenizer(modelConfig.classifierType());
    applyConfig(modelConfig);
  }

  private void applyConfig(ModelConfig config) {
    modelConfig = config;
    filingRules = new FilingRules(config, examples, contacts);
    classifier = createClassifier(config.classifierType());
    trainer =
        new Trainer(
            classifier,
            examples,
            tokenizer.getVersion(),
            maxExamplesPerBinaryClass,
            config.starterFolders());
  }

  /**
   * Sets the sorted folders besides those that the settings name in full: the matches of a pattern.
   * After a change, the next {@link Trainer#applyPendingUpdates} is a full retraining.
   */
  public void setMatchedFolders(Collection<Label> matchedFolders) {
    Set<Label> folders = new TreeSet<>(namedFolders);
    folders.addAll(matchedFolders);
    if (!folders.equals(getSortedFolders())) {
      examples.runInTransaction(() ->
          applyConfig(modelConfig.withClassifierAndFolders(modelConfig.classifierType(), folders)));
    }
  }

  public Set<Label> getSortedFolders() {
    return modelConfig.sortedFolders();
  }

  public MessageFeatures extractFeatures(Message message) {
    return extractFeatures(message, Fingerprint.compute(message));
  }

  public MessageFeatures extractFeatures(Message message, long fingerprint) {
    return new MessageFeatures(
        fingerprint, SenderMetadata.of(message), tokenizer.tokenize(message));
  }

  /**
   * Extracts only the features that classification needs. The result must not be used for training,
   * since it lacks the fingerprint and may lack some fields.
   */
  public MessageFeatures extractClassificationFeatures(Message message) {
    return modelConfig.sortedFolders().isEmpty()
        ? new MessageFeatures(
            0,
            SenderMetadata.ofWithoutMailing(message),
            tokenizer.tokenizeSpamFields(message),
            () -> MailCategory.of(message))
        : extractFeatures(message, 0);
  }

  /**
   * Applies the pending updates and runs {@code action} in one transaction. Between transactions,
   * the {@code train} command can evict counted examples in favour of pending ones.
   */
  public <T> T callWithCurrentCounts(Supplier<T> action) {
    return examples.callInTransaction(() -> {
      trainer.applyPendingUpdates();
      return action.get();
    });
  }

  public void runWithCurrentCounts(Runnable action) {
    callWithCurrentCounts(() -> {
      action.run();
      return true;
    });
  }

  /** Returns the prediction of {@link #decide}. */
  public Prediction classify(MessageFeatures message) {
    return decide(message).prediction();
  }

  public List<Prediction> classify(Stream<MessageFeatures> messages) {
    return callWithCurrentCounts(() -> messages.map(this::classify).toList());
  }

  /**
   * Applies the classifier, the threshold, the sender rules and the filing rules to {@code
   * message}. It neither applies pending updates nor checks {@link MinimumTrainingSize}.
   */
  public Decision decide(MessageFeatures message) {
    return examples.callInTransaction(() -> applyFilingRules(message, decideSpam(message)));
  }

  /** Whether {@link #decideMove} can return any other location than INBOX. */
  public boolean canMoveMessages() {
    return !modelConfig.sortedFolders().isEmpty() || describeTrainingShortfall().isEmpty();
  }

  /**
   * Like {@link #decide}, but below the {@link MinimumTrainingSize} it ignores the spam score and
   * only files. A message that is then not filed has the reason {@code TOO_FEW_EXAMPLES}.
   */
  public Decision decideMove(MessageFeatures message) {
    return examples.callInTransaction(() -> {
      if (describeTrainingShortfall().isEmpty()) {
        return decide(message);
      }
      Prediction asHam = decideSpam(message).prediction().asHam();
      Decision decision = applyFilingRules(message, new Decision(asHam, OverrideReason.NONE));
      return decision.prediction().getLabel().isFolder()
              && !senderRules.findOverride(message.sender()).distrustsSender()
          ? decision
          : new Decision(asHam.withDestination(Label.HAM), OverrideReason.TOO_FEW_EXAMPLES);
    });
  }

  /** Whether {@link #decideMove} junks {@code message} by a rule, or by a wide margin. */
  public boolean isObviousSpam(MessageFeatures message) {
    Decision decision = decideMove(message);
    return decision.prediction().spam()
        && (decision.overrideReason().distrustsSender()
            || exceedsRaisedThreshold(decision.prediction(), OBVIOUS_SPAM_ODDS_FACTOR));
  }

  private Decision applyFilingRules(MessageFeatures message, Decision decision) {
    Prediction prediction = decision.prediction();
    if (modelConfig.sortedFolders().isEmpty() || prediction.spam() || prediction.unsure()) {
      return decision;
    }
    FilingRules.Filing filing = filingRules.chooseFolder(message.sender(), prediction);
    return new Decision(
        prediction.withDestination(filing.folder()),
        filing.reason() == OverrideReason.NONE ? decision.overrideReason() : filing.reason());
  }

  private Decision decideSpam(MessageFeatures message) {
    return examples.callInTransaction(() -> {
      Prediction prediction =
          classifier.classify(
              examples.getClassifierState(),
              message.tokens(),
              message.sender().linksToVerifiedDomain());
      boolean spamByContent =
          modelConfig.threshold().isPresent()
              ? prediction.getSpamProbability() > modelConfig.threshold().getAsDouble()
              : prediction.spam();
      OverrideReason senderOverride = senderRules.findOverride(message.sender());
      boolean spam =
          switch (senderOverride) {
            case BLOCKLISTED -> true;
            case SENDER_CORRECTED_TO_SPAM, DOMAIN_CORRECTED_TO_SPAM ->
                spamByContent || (modelConfig.threshold().isEmpty() && prediction.logOdds() > 0);
            case CITES_SENT_MESSAGE ->
                spamByContent && exceedsRaisedThreshold(prediction, CITATION_ODDS_FACTOR);
            default -> spamByContent && !senderOverride.trustsSender();
          };
      if (spam && !senderOverride.distrustsSender() && isPlausibleSignIn(message, prediction)) {
        return new Decision(prediction.withSpam(false), OverrideReason.SIGN_IN_MESSAGE);
      }
      return new Decision(
          senderOverride.trustsSender() ? prediction.asHam() : prediction.withSpam(spam),
          spam == spamByContent ? OverrideReason.NONE : senderOverride);
    });
  }

  /**
   * Runs {@code action} with the example for {@code fingerprint} subtracted from the counts
   * (leave-one-out), and then restores them.
   */
  public <T> T computeWithoutExample(long fingerprint, Supplier<T> action) {
    return examples.callInTransaction(() -> {
      TrainingExample example = examples.find(fingerprint);
      ModelUpdate update = example == null ? null : example.update();
      if (example == null
          || update == null
          || (update.weight() == 0 && update.folderUpdate() == null)) {
        return action.get();
      }
      long[][] tokens = examples.loadTokens(example);
      classifier.applyUpdate(examples.getClassifierState(), tokens, update, -1);
      T result = action.get();
      classifier.applyUpdate(examples.getClassifierState(), tokens, update, 1);
      return result;
    });
  }

  /** Returns the decision for {@code message} with the contribution and text of each token. */
  public DecisionDetails describeDecision(Message message) {
    MessageFeatures features = extractFeatures(message);
    return examples.callInTransaction(() ->
        new DecisionDetails(
            decide(features),
            getThreshold(),
            classifier.computeContributions(
                examples.getClassifierState(),
                features.tokens(),
                features.sender().linksToVerifiedDomain()),
            tokenizer.getFieldNames(),
            tokenizer.getTokenTexts(message)));
  }

  public @Nullable TrainingExample findExample(long fingerprint) {
    return examples.find(fingerprint);
  }

  /** Returns the spam probability above which a message is classified as spam. */
  public double getThreshold() {
    return modelConfig
        .threshold()
        .orElseGet(() ->
            examples.callInTransaction(
                () -> classifier.getThreshold(examples.getClassifierState())));
  }

  /** Estimates the fraction of spam that is junked. It does not load the token counts. */
  public Optional<RecallEstimate> estimateRecall() {
    return describeTrainingShortfall().isPresent()
        ? Optional.empty()
        : classifier.estimateRecall(
            examples.findRetained().stream()
                .map(TrainingExample::update)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(ModelUpdate::sequenceNumber).reversed())
                .toList(),
            modelConfig.threshold());
  }

  /** Tells the user what the model cannot do until it has more examples, if anything. */
  public Optional<String> describeTrainingAdvice() {
    return describeTrainingShortfall()
        .map(
            modelConfig.sortedFolders().isEmpty()
                ? MinimumTrainingSize::formatAdvice
                : MinimumTrainingSize::formatAdviceWhileFiling);
  }

  /** Describes the examples that are still required before spam is moved, if any. */
  public Optional<String> describeTrainingShortfall() {
    return MinimumTrainingSize.describeShortfall(
        examples.countRetainedByLabel(tokenizer.getVersion()));
  }

  /**
   * Returns the classifier that produced the stored counts, which may not be the configured one.
   */
  public Classifier getStoredClassifier() {
    return Arrays.stream(ModelConfig.ClassifierType.values())
        .filter(type ->
            TokenizerVersions.areCompatible(
                examples.getModelSignature(), createTokenizer(type).getVersion()))
        .map(this::createClassifier)
        .findAny()
        .orElse(classifier);
  }

  public Trainer getTrainer() {
    return trainer;
  }

  public SenderRules getSenderRules() {
    return senderRules;
  }

  public boolean isTrainedAsHam(long fingerprint) {
    TrainingExample example = examples.find(fingerprint);
    return example != null && !example.label().isSpam();
  }

  public long countHamExamples() {
    return MinimumTrainingSize.countHam(examples.countByLabel());
  }

  private boolean isPlausibleSignIn(MessageFeatures message, Prediction prediction) {
    return modelConfig.threshold().isEmpty()
        && message.sender().authentication() != SenderAuthentication.FAILED
        && !exceedsRaisedThreshold(prediction, SIGN_IN_ODDS_FACTOR)
        && message.category().get() == MailCategory.SIGN_IN;
  }

  private boolean exceedsRaisedThreshold(Prediction prediction, double oddsFactor) {
    double threshold = getThreshold();
    return prediction.logOdds() > Math.log(oddsFactor * threshold / (1 - threshold));
  }

  private static Tokenizer createTokenizer(ModelConfig.ClassifierType type) {
    return type == ModelConfig.ClassifierType.TWO_STAGE
        ? new FieldTokenizer()
        : new WordTokenizer();
  }

  private Classifier createClassifier(ModelConfig.ClassifierType type) {
    return type == ModelConfig.ClassifierType.TWO_STAGE
        ? new TwoStageNaiveBayes(
            new FieldWeights(TokenField.getSpamWeights()),
            new FieldWeights(TokenField.getFolderWeights()),
            TokenField.WORD_PAIRS.getIndex(),
            modelConfig.sortedFolders())
        : new MultinomialNaiveBayes(modelConfig.sortedFolders());
  }
}
