package mailsift.tools.accuracy;

import java.nio.file.Path;
import java.util.List;
import mailsift.classifier.Label;
import mailsift.evaluate.CorpusEntry;
import mailsift.evaluate.CorpusIndexReader;
import mailsift.mailfile.MessageFileReader;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.model.InMemoryExampleRepository;
import mailsift.model.MessageFeatures;
import mailsift.testing.ModelConfigFixtures;

/** A labeled corpus in delivery order, tokenized once with the default tokenizer. */
record Corpus(String name, List<LabeledMessage> samples) {
  record LabeledMessage(Path file, String labelName, Label label, MessageFeatures features) {
    byte[] readBytes() {
      return MessageFileReader.readFirstMessage(file);
    }

    boolean isSpam() {
      return label.isSpam();
    }

    CorpusEntry toEntry(String entryLabel) {
      return new CorpusEntry(file.toString(), entryLabel, model -> features);
    }
  }

  static Corpus load(Path directory) {
    AccountModel defaultModel = InMemoryExampleRepository.createModel(ModelConfigFixtures.DEFAULT);
    return new Corpus(
        directory.getFileName().toString(),
        CorpusIndexReader.read(directory.resolve("index")).parallelStream()
            .map(row ->
                new LabeledMessage(
                    directory.resolve(row.name()),
                    row.labelName(),
                    row.getLabel(),
                    row.featureExtractor().apply(defaultModel)))
            .toList());
  }

  List<CorpusEntry> toEntries() {
    return samples.stream().map(sample -> sample.toEntry(sample.labelName())).toList();
  }

  /** Returns entries that are tokenized by the model under evaluation. */
  List<CorpusEntry> toUntokenizedEntries() {
    return samples.stream()
        .map(sample ->
            new CorpusEntry(
                sample.file().toString(),
                sample.labelName(),
                model -> model.extractFeatures(MimeReader.read(sample.readBytes()))))
        .toList();
  }

  List<LabeledMessage> getRange(int fromIndex, int toIndex) {
    return samples.subList(fromIndex, Math.min(toIndex, samples.size()));
  }
}
