package mailsift.mime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.List;
import java.util.stream.IntStream;
import mailsift.testing.IntegrationTest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the limits on HTML and CSS of docs/mail.md. */
@IntegrationTest
class HtmlLimitsTest {
  private static final String PARAGRAPHS =
      "<style>.z{display:none}</style><p class=z>hidden</p><p>visible</p>";

  static List<Named<String>> listPaddings() {
    return List.of(
        named("empty elements", "<p>".repeat(330_000)),
        named("nested elements", "<div>".repeat(100_000) + "</div>".repeat(100_000)),
        named("hidden elements", "<i hidden>x</i>".repeat(65_000)),
        named("data URI", "<img src='data:," + "a".repeat(1_000_000) + "'>"),
        named("style URL", "<hr style='background:url(" + "a".repeat(1_000_000) + ")'>"),
        named(
            "cloned attributes", "<p><b" + repeatFormat(" a%d", 500) + ">" + "<p>x".repeat(15_000)),
        named("cloned value", "<p><b title=" + "a".repeat(20_000) + ">" + "<p>x".repeat(10_000)),
        named("misplaced table content", "<table>" + "<br>".repeat(250_000) + "</table>"),
        named("repeated body tags", repeatFormat("<body a%d>", 80_000)),
        named("unused rules", createStyle(repeatFormat(".a%d{color:red}", 40_000))),
        named("long selector", createStyle("a ".repeat(500_000) + "{color:red}")),
        named(
            "nested selectors", createStyle(":not(".repeat(99) + "a" + ")".repeat(99) + "{top:0}")),
        named(
            "nested brackets",
            createStyle("a{b:" + "(".repeat(400_000) + ")".repeat(400_000) + "}")),
        named(
            "nested conditions", createStyle("@media " + "(".repeat(99) + ")".repeat(99) + "{}")));
  }

  @ParameterizedTest
  @MethodSource("listPaddings")
  void resolvesVisibilityAfterPadding(String padding) {
    assertThat(extractText(padding + PARAGRAPHS)).contains("visible").doesNotContain("hidden");
  }

  static List<Named<String>> listExpensiveStyles() {
    String siblings = "<p>".repeat(20_000);
    String ancestors = "<div>".repeat(500);
    return List.of(
        named("rules times elements", createStyle(repeatFormat("[a%d]{top:0}", 20_000)) + siblings),
        named("matching rules", createStyle("p{top:0}".repeat(20_000)) + siblings),
        named("selector count", createStyle("a,".repeat(500_000) + "a{top:0}")),
        named("declaration count", createStyle("a{" + "all:unset;".repeat(100_000) + "}")),
        named("backtracking", createStyle("p " + "div ".repeat(50) + "{top:0}") + ancestors),
        named("siblings", createStyle("body~p{top:0}") + siblings),
        named("sibling index", createStyle("p:nth-last-of-type(2){top:0}") + siblings),
        named(":has", createStyle(":has(:has(a)){top:0}") + ancestors + siblings),
        named("nested rules", createStyle("&&&&{top:0;".repeat(90_000))),
        named(
            "long attribute",
            createStyle(repeatFormat("[id*=aaaaab%d]{top:0}", 9_000))
                + "<p id=%s>".formatted("a".repeat(500_000))),
        named(
            "variables",
            createStyle(
                    "p{--a:%s;--b:%s;--c:%s;--d: ;top:var(--a)}"
                        .formatted(
                            "var(--b)".repeat(60), "var(--c)".repeat(60), "var(--d)".repeat(60)))
                + siblings));
  }

  @ParameterizedTest
  @MethodSource("listExpensiveStyles")
  void readsAllTextWhenStylesExceedBudget(String html) {
    assertThat(extractText(html + PARAGRAPHS)).contains("hidden", "visible").doesNotContain("{");
  }

  @Test
  void lowersDepthLimitAbove50000Tags() {
    String nestedTags = "<div>".repeat(1000);

    assertThat(parseDepth(nestedTags + "< ".repeat(49_000))).isEqualTo(512);
    assertThat(parseDepth(nestedTags + "< ".repeat(99_000))).isEqualTo(256);
  }

  @Test
  void limitsValueLength() {
    String html = "<i style=opacity:%s>text";

    assertThat(extractText(html.formatted("0".repeat(500)))).isBlank();
    assertThat(extractText(html.formatted("0".repeat(501)))).contains("text");
  }

  @Test
  void limitsSelectorLength() {
    String html = "<style>.%1$s{display:none}</style><p class=%1$s>text";

    assertThat(extractText(html.formatted("a".repeat(999)))).isBlank();
    assertThat(extractText(html.formatted("a".repeat(1000)))).contains("text");
  }

  @Test
  void limitsRuleNestingDepth() {
    String rule = "p{display:none}";

    assertThat(extractText(createStyle("@media all{".repeat(7) + rule) + "<p>text")).isBlank();
    assertThat(extractText(createStyle("@media all{".repeat(8) + rule) + "<p>text"))
        .contains("text");
  }

  @Test
  void limitsTreeSize() {
    assertThat(extractText("<p>".repeat(599_000) + "first" + "<p>".repeat(2_000) + "last"))
        .contains("first")
        .doesNotContain("last");
  }

  private static String extractText(String html) {
    return new HtmlTextExtractor(html).getText().strip();
  }

  private static String createStyle(String css) {
    return "<style>" + css + "</style>";
  }

  private static String repeatFormat(String format, int count) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(joining());
  }

  private static int parseDepth(String html) {
    return BoundedHtmlParser.parse(html).getElementsByTag("div").last().parents().size() + 1;
  }
}
