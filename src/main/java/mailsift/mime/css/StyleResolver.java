package mailsift.mime.css;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.mime.css.StyleSheet.Rule;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.select.NodeFilter.FilterResult;

/** Runs the cascade for the elements of one document, which it must visit in document order. */
public final class StyleResolver {
  private static final Device[] DEVICES = Device.values();
  private static final Comparator<Rule> CASCADE_ORDER =
      Comparator.comparing((Rule rule) -> !rule.layered())
          .thenComparingInt(rule -> rule.selector().specificity())
          .thenComparingInt(Rule::order);

  private static final int MAX_SHARED_STYLES = 1000;

  /** Everything about an element that its computed style depends on. */
  private record StyleInputs(
      TextVisibility parent,
      String tagName,
      boolean isBlock,
      boolean hasChildElements,
      boolean isNeverRendered,
      boolean isClosedDetails,
      List<Declaration> defaults,
      List<Rule> rules,
      String styleAttribute) {}

  /** Style sharing, as in browsers: the rows and cells of a table are computed once. */
  private final Map<StyleInputs, TextVisibility> sharedStyles = new HashMap<>();

  private final WorkBudget budget = new WorkBudget();
  private final DeclarationParser declarationParser;
  private final StyleSheet styleSheet;
  private final List<Declaration> linkDeclarations = new ArrayList<>();

  /** Caches parsed inline styles, because mail clients repeat a few throughout a document. */
  private final Map<String, List<Declaration>> inlineStyleCache = new HashMap<>();

  /** In quirks mode, a table inherits the color of the body instead of its parent's. */
  private CssColor bodyColor = CssColor.BLACK;

  public StyleResolver(Document document) {
    declarationParser =
        new DeclarationParser(
            document.documentType() == null || document.quirksMode() == Document.QuirksMode.quirks);
    styleSheet = new StyleSheet(document, declarationParser, budget);
    document.filter(
        (node, _) -> node instanceof Element element ? readStyles(element) : FilterResult.CONTINUE);
  }

  private FilterResult readStyles(Element element) {
    switch (element.normalName()) {
      case "template" -> {
        return FilterResult.SKIP_ENTIRELY;
      }
      case "style" -> {
        if (element.attr("type").isEmpty() || element.attr("type").equalsIgnoreCase("text/css")) {
          styleSheet.addRules(element.data(), element.attr("media"));
        }
      }
      case "meta" -> {
        if (element.attr("name").equals("color-scheme")
            && element.attr("content").contains("dark")) {
          styleSheet.addRules("html{color-scheme:dark}", "(prefers-color-scheme:dark)");
        }
      }
      case "body" -> DefaultStyles.addColor(Property.COLOR, element.attr("link"), linkDeclarations);
      default -> {}
    }
    return FilterResult.CONTINUE;
  }

  public TextVisibility resolveVisibility(Element element, TextVisibility parent) {
    List<Declaration> defaults =
        DefaultStyles.getDeclarations(element, declarationParser.quirksMode());
    if (budget.isExhausted()) {
      return computeVisibility(element, parent, defaults, List.of(), List.of());
    }
    List<Rule> rules = styleSheet.findMatchingRules(element);
    rules.sort(CASCADE_ORDER);
    String styleAttribute = element.attr("style");
    List<Declaration> inlineStyle =
        inlineStyleCache.computeIfAbsent(
            styleAttribute, style -> declarationParser.parseStyleAttribute(style, budget));
    if (!budget.trySpend(inlineStyle.size()) || element.nameIs("body")) {
      return computeVisibility(element, parent, defaults, rules, inlineStyle);
    }
    StyleInputs inputs =
        new StyleInputs(
            parent,
            element.normalName(),
            element.isBlock(),
            element.firstElementChild() != null,
            DefaultStyles.isNeverRendered(element),
            DefaultStyles.isClosedDetails(element),
            defaults,
            rules,
            styleAttribute);
    TextVisibility visibility = sharedStyles.get(inputs);
    if (visibility == null) {
      long remainingSteps = budget.getRemainingSteps();
      visibility = computeVisibility(element, parent, defaults, rules, inlineStyle);
      // Sharing a style that spends steps would change where the budget ends.
      if (budget.getRemainingSteps() == remainingSteps && sharedStyles.size() < MAX_SHARED_STYLES) {
        sharedStyles.put(inputs, visibility);
      }
    }
    return visibility;
  }

  private TextVisibility computeVisibility(
      Element element,
      TextVisibility parent,
      List<Declaration> defaults,
      List<Rule> rules,
      List<Declaration> inlineStyle) {
    boolean dependsOnDevice = false;
    for (Rule rule : rules) {
      dependsOnDevice |= rule.devices() != Device.ALL;
    }
    RenderState[] states = new RenderState[DEVICES.length];
    for (int i = 0; i < states.length; i++) {
      RenderState parentState = parent.getState(i);
      if (i > 0 && !dependsOnDevice && parentState.equals(parent.getState(i - 1))) {
        states[i] = states[i - 1];
      } else if (budget.isExhausted() && !parentState.removed()) {
        states[i] = resolveWithoutStyles(element);
      } else {
        List<Declaration> declarations = new ArrayList<>(defaults);
        if (element.nameIs("a") && element.hasAttr("href")) {
          declarations.addAll(linkDeclarations);
        }
        for (Rule rule : rules) {
          if ((rule.devices() & DEVICES[i].mask) != 0) {
            declarations.addAll(rule.declarations());
          }
        }
        declarations.addAll(inlineStyle);
        states[i] = resolveState(element, declarations, parentState);
      }
    }
    if (element.nameIs("body")) {
      bodyColor = states[0].colors().color();
      sharedStyles.clear();
    }
    return new TextVisibility(states, DefaultStyles.isClosedDetails(element));
  }

  /** The rules that exceed the budget might display any text, so no style may hide it. */
  private RenderState resolveWithoutStyles(Element element) {
    return element.nameIs("style") || element.nameIs("script") || element.nameIs("title")
        ? RenderState.REMOVED
        : RenderState.DEFAULT.resolveChild(
            element, cascade(List.of(), RenderState.DEFAULT), TextColors.DEFAULT);
  }

  private RenderState resolveState(
      Element element, List<Declaration> declarations, RenderState parent) {
    if (parent.removed() || DefaultStyles.isNeverRendered(element)) {
      return RenderState.REMOVED;
    }
    CascadedStyle style = cascade(declarations, parent);
    if (styleSheet.hasKeyframes() && style.isEnabled(Property.ANIMATION_NAME)) {
      // An animation can override any property.
      style = cascade(declarationParser.expand("all", "revert", false), parent);
    }
    boolean inheritsFromBody = declarationParser.quirksMode() && element.nameIs("table");
    return parent.resolveChild(
        element,
        style,
        inheritsFromBody && !parent.colors().color().equals(bodyColor)
            // Mail clients that add a doctype inherit the parent's color, so it is uncertain.
            ? parent.colors().withColor(CssColor.UNKNOWN)
            : parent.colors());
  }

  private CascadedStyle cascade(List<? extends Declaration> declarations, RenderState parent) {
    return new CascadedStyle(declarations, parent.variables(), declarationParser, budget);
  }
}
