package mailsift.mime.css;

import static mailsift.mime.css.CssSyntax.WHITESPACE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import mailsift.mail.LowerCase;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;

/**
 * Compiles selectors. jsoup evaluates each simple selector. Combinators and selector arguments are
 * traversed here, because jsoup cannot limit the work of a match, and computes no specificity.
 */
final class SelectorCompiler {
  /** Bounds the recursion of a match. A longer selector is uncertain. */
  private static final int MAX_SELECTOR_LENGTH = 1000;

  private static final int CLASS_SPECIFICITY = 1 << 10;
  private static final int ID_SPECIFICITY = 1 << 20;
  private static final int CHARACTERS_PER_STEP = 8;
  private static final String NO_MATCH_QUERY = ":not(*)";
  private static final String COMBINATORS = ">+~" + WHITESPACE;

  /** Excludes jsoup's extensions, such as :contains, which are invalid in a browser. */
  private static final Pattern STRUCTURAL_PSEUDO_CLASS =
      Pattern.compile(":(root|empty|(first|last|only|nth|nth-last)-(child|of-type))");

  private static final Pattern INTERACTIVE_PSEUDO_CLASS =
      Pattern.compile(":(hover|active|visited|target|focus(-within|-visible)?)");
  private static final Pattern UNEVALUATED_PSEUDO_SELECTOR =
      Pattern.compile(
          "::.+|:(before|after|first-line|first-letter|lang|dir|scope|defined|default|open"
              + "|(en|dis)abled|(in)?valid|required|optional|read-only|read-write)");

  private final Element document;
  private final WorkBudget budget;
  private final Set<String> documentKeys = new HashSet<>();
  private final Map<String, Evaluator> evaluatorCache = new HashMap<>();

  static {
    // The legacy mode ignores case, and reads [a~=b] as a regular expression.
    System.setProperty("jsoup.queryMode", "web");
  }

  SelectorCompiler(Element document, WorkBudget budget) {
    this.document = document;
    this.budget = budget;
  }

  /** Returns no selectors if one of them is invalid, as a browser then ignores the whole rule. */
  List<CssSelector> compileList(String text) {
    if (documentKeys.isEmpty()) {
      document.forEach(element -> IndexKeys.forEachKey(element, documentKeys::add));
    }
    List<CssSelector> selectors = new ArrayList<>();
    for (int start = 0, end; start <= text.length(); start = end + 1) {
      end = CssSyntax.findDelimiter(text, start, ",");
      String part = text.substring(start, end).trim();
      CssSelector selector =
          part.length() > MAX_SELECTOR_LENGTH
              ? createUncertainSelector(ID_SPECIFICITY)
              : compileComplex(part, null, 0);
      if (selector == null) {
        return List.of();
      }
      if (!selector.isUnused()) {
        selectors.add(selector);
      }
    }
    return List.copyOf(selectors);
  }

  /** {@code anchor} matches the subject of :has, which precedes a relative selector. */
  private @Nullable CssSelector compileComplex(
      String text, @Nullable CssSelector anchor, int depth) {
    CssSelector left = anchor;
    char combinator = ' ';
    for (int index = 0; index < text.length(); ) {
      char character = text.charAt(index);
      if (WHITESPACE.indexOf(character) >= 0) {
        index++;
      } else if (COMBINATORS.indexOf(character) >= 0) {
        if (left == null || combinator != ' ') {
          return null;
        }
        combinator = character;
        index++;
      } else {
        int end = CssSyntax.findDelimiter(text, index, COMBINATORS);
        CssSelector right = compileCompound(text.substring(index, end), depth);
        if (right == null) {
          return null;
        }
        left = left == null ? right : intersect(right, compileCombinator(left, combinator));
        combinator = ' ';
        index = end;
      }
    }
    return combinator == ' ' ? left : null;
  }

  private CssSelector compileCombinator(CssSelector left, char combinator) {
    UnaryOperator<@Nullable Element> step =
        combinator == ' ' || combinator == '>' ? Element::parent : this::findPreviousSibling;
    boolean repeats = combinator == ' ' || combinator == '~';
    Predicate<Element> predicate =
        element -> {
          for (Element other = step.apply(element);
              other != null && other.parent() != null && budget.trySpend(1);
              other = repeats ? step.apply(other) : null) {
            if (left.predicate().test(other)) {
              return true;
            }
          }
          return false;
        };
    return new CssSelector(
        predicate,
        left.specificity(),
        left.isUnused() ? CssSelector.UNUSED_KEY : "*",
        left.uncertain());
  }

  private @Nullable Element findPreviousSibling(Element element) {
    Element sibling = element.previousElementSibling();
    budget.trySpend(element.siblingIndex() - (sibling == null ? 0 : sibling.siblingIndex()));
    return sibling;
  }

  private static CssSelector intersect(CssSelector first, CssSelector second) {
    return new CssSelector(
        first.predicate().and(second.predicate()),
        first.specificity() + second.specificity(),
        first.isUnused() || second.indexKey().equals("*") ? first.indexKey() : second.indexKey(),
        first.uncertain() || second.uncertain());
  }

  private @Nullable CssSelector compileCompound(String text, int depth) {
    CssSelector compound = null;
    for (int start = 0; start < text.length(); ) {
      int end = CssSyntax.skipComponent(text, start);
      end = CssSyntax.findDelimiter(text, text.startsWith("::", start) ? end + 1 : end, ".#:[");
      CssSelector simple =
          budget.trySpend(2 * WorkBudget.STEPS_PER_PARSED_ITEM)
              ? compileSimple(text.substring(start, end), depth)
              : null;
      if (simple == null) {
        return null;
      }
      compound = compound == null ? simple : intersect(compound, simple);
      start = end;
    }
    return compound;
  }

  private @Nullable CssSelector compileSimple(String text, int depth) {
    char prefix = text.charAt(0);
    if (prefix == ':') {
      return compilePseudoSelector(text, depth);
    }
    if (prefix == '[') {
      return compileAttribute(text);
    }
    if (text.equals("*")) {
      return new CssSelector(_ -> budget.trySpend(1), 0, "*", false);
    }
    int start = prefix == '.' || prefix == '#' ? 1 : 0;
    if (start == text.length()
        || Character.isDigit(text.charAt(start))
        || CssSyntax.skipIdentifier(text, start) < text.length()) {
      return null;
    }
    String indexKey = LowerCase.toLowerCase(CssSyntax.unescape(text));
    String attributeName = prefix == '.' ? "class" : "id";
    return new CssSelector(
        createPredicate(text, element -> start == 0 ? 0 : countSteps(element, attributeName)),
        start == 0 ? 1 : prefix == '.' ? CLASS_SPECIFICITY : ID_SPECIFICITY,
        documentKeys.contains(indexKey) ? indexKey : CssSelector.UNUSED_KEY,
        false);
  }

  private @Nullable CssSelector compileAttribute(String text) {
    int nameEnd = CssSyntax.findDelimiter(text, 1, "=~|^$*]");
    String name = CssSyntax.unescape(text.substring(1, nameEnd).trim());
    // In jsoup, [^prefix], [a!=b] and [abs:href] are extensions.
    if (name.isEmpty() || name.endsWith("!") || name.contains(":")) {
      return null;
    }
    // A substring search takes the product of both lengths.
    long factor = text.contains("*=") ? text.length() : 1;
    return new CssSelector(
        createPredicate(text, element -> factor * countSteps(element, name)),
        CLASS_SPECIFICITY,
        "*",
        false);
  }

  private static int countSteps(Element element, String attributeName) {
    return element.attributesSize() == 0
        ? 0
        : element.attributesSize() / CHARACTERS_PER_STEP
            + element.attr(attributeName).length() / CHARACTERS_PER_STEP;
  }

  private @Nullable CssSelector compilePseudoSelector(String text, int depth) {
    String name = LowerCase.toLowerCase(text.substring(0, CssSyntax.findDelimiter(text, 0, "(")));
    Predicate<Element> predicate;
    switch (name) {
      case ":is", ":where", ":not", ":has" -> {
        return compileLogical(name, CssSyntax.getArguments(text), depth + 1);
      }
      case ":link", ":any-link" ->
          predicate = createPredicate("a[href]", element -> countSteps(element, "id"));
      case ":checked" ->
          predicate = createPredicate("input[checked]", element -> countSteps(element, "id"));
      default -> {
        if (INTERACTIVE_PSEUDO_CLASS.matcher(name).matches()) {
          predicate = createPredicate(NO_MATCH_QUERY, _ -> 0);
        } else if (STRUCTURAL_PSEUDO_CLASS.matcher(name).matches() && !text.contains(" of ")) {
          predicate =
              createPredicate(
                  LowerCase.toLowerCase(text).replace(" ", ""),
                  element -> element.childNodeSize() + getParent(element).childNodeSize());
        } else {
          return UNEVALUATED_PSEUDO_SELECTOR.matcher(name).matches() || text.contains(" of ")
              ? createUncertainSelector(CLASS_SPECIFICITY)
              : null;
        }
      }
    }
    return new CssSelector(predicate, CLASS_SPECIFICITY, "*", false);
  }

  private @Nullable CssSelector compileLogical(String name, String arguments, int depth) {
    if (depth > CssSyntax.MAX_NESTING_DEPTH) {
      return createUncertainSelector(ID_SPECIFICITY);
    }
    Element[] subject = new Element[1];
    CssSelector anchor =
        name.equals(":has")
            ? new CssSelector(element -> element.equals(subject[0]), 0, "*", false)
            : null;
    Predicate<Element> union = _ -> false;
    int specificity = 0;
    boolean uncertain = false;
    for (String argument : CssSyntax.split(arguments, ",")) {
      CssSelector selector = compileComplex(argument, anchor, depth);
      if (selector != null) {
        union = union.or(selector.predicate());
        specificity = Math.max(specificity, selector.specificity());
        uncertain |= selector.uncertain();
      } else if (name.equals(":not") || name.equals(":has")) {
        return null;
      }
    }
    Predicate<Element> matchesArgument = union;
    boolean hasSiblingCombinator = arguments.contains("+") || arguments.contains("~");
    Predicate<Element> predicate =
        switch (name) {
          case ":not" -> matchesArgument.negate();
          case ":has" ->
              element -> {
                subject[0] = element;
                return hasMatchInTree(
                    hasSiblingCombinator ? getParent(element) : element, matchesArgument);
              };
          default -> matchesArgument;
        };
    return new CssSelector(predicate, name.equals(":where") ? 0 : specificity, "*", uncertain);
  }

  private Element getParent(Element element) {
    return Objects.requireNonNullElse(element.parent(), document);
  }

  private CssSelector createUncertainSelector(int specificity) {
    return new CssSelector(_ -> budget.trySpend(1), specificity, "*", true);
  }

  private boolean hasMatchInTree(Element root, Predicate<Element> predicate) {
    return root.nodeStream()
        .takeWhile(_ -> budget.trySpend(2))
        .anyMatch(node -> node instanceof Element element && predicate.test(element));
  }

  /** Parses {@code query} at its first use, because most rules of a style sheet are unused. */
  private Predicate<Element> createPredicate(String query, ToLongFunction<Element> stepCounter) {
    return element ->
        budget.trySpend(1L + stepCounter.applyAsLong(element))
            && evaluatorCache.computeIfAbsent(query, this::parseQuery).matches(document, element);
  }

  private Evaluator parseQuery(String query) {
    try {
      return Selector.evaluatorOf(query);
    } catch (Selector.SelectorParseException | IllegalArgumentException _) {
      return Selector.evaluatorOf(NO_MATCH_QUERY);
    }
  }
}
