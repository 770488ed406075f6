package mailsift.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import mailsift.classifier.ClassifierState;
import mailsift.classifier.Label;
import org.jspecify.annotations.Nullable;

/**
 * Holds examples of one tokenizer version in memory, and discards evicted ones. Not thread-safe.
 */
public final class InMemoryExampleRepository implements ExampleRepository {
  private final ClassifierState state = new ClassifierState();
  private final Map<Long, TrainingExample> retainedByFingerprint = new LinkedHashMap<>();
  private final Map<Long, long[][]> tokensByFingerprint = new HashMap<>();
  private final Map<Label, Long> countsByLabel = new HashMap<>();
  private final SequencedMap<Long, TrainingExample> correctionsByFingerprint =
      new LinkedHashMap<>();
  private String modelSignature = "";

  private InMemoryExampleRepository() {}

  /** Creates an untrained in-memory model that has no contacts. */
  public static AccountModel createModel(ModelConfig modelConfig) {
    return new AccountModel(modelConfig, new InMemoryExampleRepository(), ContactRepository.EMPTY);
  }

  @Override
  public <T> T callInTransaction(Supplier<T> action) {
    return action.get();
  }

  @Override
  public ClassifierState getClassifierState() {
    return state;
  }

  @Override
  public String getModelSignature() {
    return modelSignature;
  }

  @Override
  public void saveModelSignature(String signature) {
    modelSignature = signature;
  }

  @Override
  public @Nullable TrainingExample find(long fingerprint) {
    return retainedByFingerprint.get(fingerprint);
  }

  @Override
  public List<TrainingExample> findCorrectionsBySender(long keyHash) {
    return findCorrections(sender -> sender.keyHash() == keyHash);
  }

  @Override
  public List<TrainingExample> findCorrectionsByDomain(long domainHash) {
    return findCorrections(sender -> sender.domainHash() == domainHash);
  }

  @Override
  public List<TrainingExample> findByDomain(long domainHash) {
    return retainedByFingerprint.values().stream()
        .filter(example -> example.sender().domainHash() == domainHash)
        .toList();
  }

  @Override
  public Supplier<long[][]> prefetchTokens(TrainingExample example) {
    return () -> requireNonNull(tokensByFingerprint.get(example.fingerprint()));
  }

  @Override
  public List<TrainingExample> findRetained() {
    return new ArrayList<>(retainedByFingerprint.values());
  }

  @Override
  public List<TrainingExample> findOutdated(String tokenizerVersion) {
    return List.of();
  }

  @Override
  public List<Long> insertEvictedIfAbsent(Set<Long> fingerprints, Label label, LabelSource source) {
    return fingerprints.stream().filter(retainedByFingerprint::containsKey).toList();
  }

  @Override
  public boolean hasPendingUpdates(String tokenizerVersion) {
    return retainedByFingerprint.values().stream().anyMatch(example -> example.update() == null);
  }

  @Override
  public Map<Label, Long> countByLabel() {
    return countsByLabel;
  }

  @Override
  public Map<Label, Long> countRetainedByLabel(String tokenizerVersion) {
    return countsByLabel;
  }

  @Override
  public void insert(TrainingExample example, long[][] tokens) {
    retainedByFingerprint.put(example.fingerprint(), example);
    tokensByFingerprint.put(example.fingerprint(), tokens);
    countsByLabel.merge(example.label(), 1L, Long::sum);
    if (example.source().isSpamCorrection()) {
      correctionsByFingerprint.putLast(example.fingerprint(), example);
    }
  }

  @Override
  public void replace(TrainingExample example, long[][] tokens) {
    retainedByFingerprint.replace(example.fingerprint(), example);
    tokensByFingerprint.replace(example.fingerprint(), tokens);
    correctionsByFingerprint.replace(example.fingerprint(), example);
  }

  @Override
  public void update(TrainingExample example) {
    if (example.tokenizerVersion() == null) {
      removeExample(example.fingerprint());
    } else {
      retainedByFingerprint.put(example.fingerprint(), example);
    }
  }

  @Override
  public void delete(TrainingExample example) {
    correctionsByFingerprint.remove(example.fingerprint());
    removeExample(example.fingerprint());
  }

  private List<TrainingExample> findCorrections(Predicate<SenderIdentity> senderFilter) {
    return correctionsByFingerprint.reversed().values().stream()
        .filter(example -> senderFilter.test(example.sender()))
        .toList();
  }

  private void removeExample(long fingerprint) {
    TrainingExample removed = retainedByFingerprint.remove(fingerprint);
    if (removed != null) {
      tokensByFingerprint.remove(fingerprint);
      countsByLabel.merge(removed.label(), -1L, Long::sum);
    }
  }
}
