package mailsift.classifier;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenCountMapTest {
  @ParameterizedTest
  @ValueSource(ints = {10, 300, 10_000})
  void matchesTwoHashMaps(int tokenCount) {
    Random random = new Random(tokenCount);
    long[] tokens = random.longs(tokenCount).toArray();
    tokens[0] = 0;
    tokens[1] = Long.MIN_VALUE;
    TokenCountMap map = new TokenCountMap();
    List<Map<Long, Integer>> expected = List.of(new HashMap<>(), new HashMap<>());

    for (int step = 1; step <= 60_000; step++) {
      long token = tokens[random.nextInt(tokenCount)];
      int column = random.nextInt(2);
      int oldCount = expected.get(column).getOrDefault(token, 0);
      int newCount = random.nextBoolean() ? 0 : random.nextInt(-1, 3);
      assertThat(map.add(token, column, newCount - oldCount)).isEqualTo(oldCount);
      expected.get(column).compute(token, (_, _) -> newCount == 0 ? null : newCount);
      if (step % 25_000 == 0) {
        map.clearColumn(column);
        expected.get(column).clear();
      }
      if (step % 5000 == 0) {
        assertColumnEquals(map, 0, expected.get(0), tokens);
        assertColumnEquals(map, 1, expected.get(1), tokens);
      }
    }
  }

  private static void assertColumnEquals(
      TokenCountMap map, int column, Map<Long, Integer> expected, long[] tokens) {
    Map<Long, Integer> visited = new HashMap<>();
    map.forEach(column, (token, count) -> visited.merge(token, count, Integer::sum));
    assertThat(visited).isEqualTo(expected);
    assertThat(map.getTokenCount(column)).isEqualTo(expected.size());
    assertThat(map.getAllCounts(tokens)[column])
        .isEqualTo(Arrays.stream(tokens).mapToInt(each -> expected.getOrDefault(each, 0)).toArray())
        .isEqualTo(Arrays.stream(tokens).mapToInt(each -> map.getCount(each, column)).toArray());
  }
}
