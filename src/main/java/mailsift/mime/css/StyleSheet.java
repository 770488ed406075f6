package mailsift.mime.css;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.mail.LowerCase;
import org.jsoup.nodes.Element;

/** The rules of all style elements of a document, indexed by the subject of their selector. */
final class StyleSheet {
  /** {@code devices} is a bit mask, and {@code order} is the index in the document. */
  record Rule(
      CssSelector selector,
      List<Declaration> declarations,
      int devices,
      boolean layered,
      int order) {
    /** The order is unique, and much cheaper to hash than the declarations. */
    @Override
    public int hashCode() {
      return order;
    }
  }

  /** What a block inherits from the enclosing rules. At the top level, selectors is empty. */
  private record Scope(String selectors, int devices, boolean layered, int depth) {}

  private final Map<String, List<Rule>> rulesByIndexKey = new HashMap<>();
  private final DeclarationParser declarationParser;
  private final SelectorCompiler selectorCompiler;
  private final WorkBudget budget;
  private int ruleCount;
  private boolean hasKeyframes;

  StyleSheet(Element document, DeclarationParser declarationParser, WorkBudget budget) {
    this.declarationParser = declarationParser;
    this.selectorCompiler = new SelectorCompiler(document, budget);
    this.budget = budget;
  }

  void addRules(String css, String mediaQueries) {
    parseBlock(
        CssSyntax.removeCommentsAndUrls(css),
        new Scope("", MediaQuery.evaluateQueryList(mediaQueries), false, 0));
  }

  boolean hasKeyframes() {
    return hasKeyframes;
  }

  List<Rule> findMatchingRules(Element element) {
    List<Rule> matches = new ArrayList<>();
    if (!rulesByIndexKey.isEmpty()) {
      addMatches("*", element, matches);
      IndexKeys.forEachKey(element, indexKey -> addMatches(indexKey, element, matches));
    }
    return matches;
  }

  private void addMatches(String indexKey, Element element, List<Rule> matches) {
    for (Rule rule : rulesByIndexKey.getOrDefault(indexKey, List.of())) {
      if (!budget.trySpend(1)) {
        return;
      }
      if (rule.selector().predicate().test(element)
          && budget.trySpend(10L + rule.declarations().size())) {
        matches.add(rule);
      }
    }
  }

  private void parseBlock(String block, Scope scope) {
    if (scope.devices() != 0 && scope.depth() > CssSyntax.MAX_NESTING_DEPTH) {
      budget.exhaust();
    }
    List<Declaration> declarations = new ArrayList<>();
    for (int start = 0; start < block.length() && scope.devices() != 0 && !budget.isExhausted(); ) {
      start = skipSeparators(block, start);
      boolean endsAtSemicolon = !scope.selectors().isEmpty() || block.startsWith("@", start);
      int end = CssSyntax.findDelimiter(block, start, endsAtSemicolon ? ";{" : "{");
      String prelude = block.substring(start, end).trim();
      if (block.startsWith("{", end)) {
        addStyleRule(scope, declarations);
        declarations = new ArrayList<>();
        start = CssSyntax.skipComponent(block, end);
        String content =
            block.substring(end + 1, block.charAt(start - 1) == '}' ? start - 1 : start);
        parseBlock(content, enterRule(prelude, scope));
      } else {
        if (!scope.selectors().isEmpty()) {
          declarationParser.parseDeclaration(prelude, declarations, budget);
        }
        start = end + 1;
      }
    }
    addStyleRule(scope, declarations);
  }

  /** Skips whitespace, and the delimiters of an HTML comment around the rules. */
  private static int skipSeparators(String block, int start) {
    int index = start;
    while (index < block.length()) {
      if (block.charAt(index) <= ' ') {
        index++;
      } else if (block.startsWith("<!--", index) || block.startsWith("-->", index)) {
        index += block.charAt(index) == '<' ? 4 : 3;
      } else {
        break;
      }
    }
    return index;
  }

  private Scope enterRule(String prelude, Scope parent) {
    int depth = parent.depth() + 1;
    if (!prelude.startsWith("@")) {
      return new Scope(
          resolveNesting(prelude, parent.selectors()), parent.devices(), parent.layered(), depth);
    }
    int nameEnd = CssSyntax.skipIdentifier(prelude, 1);
    String name = LowerCase.toLowerCase(CssSyntax.unescape(prelude.substring(1, nameEnd)));
    String condition = prelude.substring(nameEnd);
    hasKeyframes |= name.endsWith("keyframes");
    int devices =
        switch (name) {
          case "media" -> MediaQuery.evaluateQueryList(condition);
          case "supports" -> MediaQuery.evaluateCondition(condition, this::evaluateSupport, 0);
          case "layer" -> Device.ALL;
          case "container", "scope" -> Device.UNCERTAIN;
          default -> 0;
        };
    return new Scope(
        parent.selectors(),
        parent.devices() & devices,
        parent.layered() || name.equals("layer"),
        depth);
  }

  private int evaluateSupport(String declaration) {
    return declarationParser.parseStyleAttribute(declaration, budget).isEmpty()
        ? Device.UNCERTAIN
        : Device.ALL;
  }

  private String resolveNesting(String selectors, String parentSelectors) {
    if (parentSelectors.isEmpty()) {
      return selectors;
    }
    List<String> resolved = new ArrayList<>();
    for (String selector : CssSyntax.split(selectors, ",")) {
      // The product bounds the length of the replacement.
      if (budget.trySpend((selector.length() + 2L) * (parentSelectors.length() + 5))) {
        resolved.add(
            (selector.contains("&") ? selector : "& " + selector)
                .replace("&", ":is(" + parentSelectors + ")"));
      }
    }
    return String.join(",", resolved);
  }

  private void addStyleRule(Scope scope, List<Declaration> declarations) {
    if (declarations.isEmpty() || !budget.trySpend(scope.selectors().length())) {
      return;
    }
    for (CssSelector selector : selectorCompiler.compileList(scope.selectors())) {
      int devices = scope.devices() & (selector.uncertain() ? Device.UNCERTAIN : Device.ALL);
      rulesByIndexKey
          .computeIfAbsent(selector.indexKey(), _ -> new ArrayList<>())
          .add(new Rule(selector, declarations, devices, scope.layered(), ruleCount++));
    }
  }
}
