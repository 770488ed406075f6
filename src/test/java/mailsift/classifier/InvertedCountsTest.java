package mailsift.classifier;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InvertedCountsTest {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Example(Label label, long[][] tokens) {}

  @Test
  void postingsMatchCountsWhileExamplesAreAddedAndRemoved() {
    Random random = new Random(1);
    List<Label> classes = IntStream.range(0, 20).mapToObj(i -> new Label("folder" + i)).toList();
    CountsByClass counts = new CountsByClass();
    List<Example> examples = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      if (step == 150) {
        counts.releaseIndex();
      }
      if (examples.isEmpty() || random.nextInt(3) > 0) {
        examples.add(
            new Example(
                classes.get(random.nextInt(classes.size())),
                new long[][] {random.longs(8, -20, 20).distinct().toArray()}));
        counts.add(examples.getLast().label(), examples.getLast().tokens(), 3);
      } else {
        Example removed = examples.remove(random.nextInt(examples.size()));
        counts.add(removed.label(), removed.tokens(), -3);
      }
      long[] tokens = random.longs(30, -25, 25).toArray();
      int[][] postings = counts.getInvertedCounts(classes).findPostings(tokens);
      for (int i = 0; i < tokens.length; i++) {
        assertThat(postings[i]).isEqualTo(computePostings(counts, classes, tokens[i]));
      }
    }
  }

  private static int[] computePostings(CountsByClass counts, List<Label> classes, long token) {
    return IntStream.range(0, classes.size())
        .flatMap(i -> {
          int count = counts.getClassCounts(classes.get(i)).getCount(token);
          return count == 0 ? IntStream.empty() : IntStream.of(i, count);
        })
        .toArray();
  }
}
