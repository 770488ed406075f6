package mailsift.mime.css;

import java.util.ArrayList;
import java.util.List;
import mailsift.mail.LowerCase;
import org.jsoup.nodes.Element;

/** The styles below the author's: the user agent style sheet, and presentational attributes. */
final class DefaultStyles {
  private static final List<Declaration> NOT_DISPLAYED = parseStyle("display:none");
  private static final List<Declaration> LINK = parseStyle("color:#00e");
  private static final List<Declaration> MARK = parseStyle("color:black;background:yellow");
  private static final List<Declaration> INITIAL_FONT_SIZE = parseStyle("font-size:medium");
  private static final List<Declaration> LARGE_FONT_SIZE = parseStyle("font-size:2em");
  private static final List<Declaration> IMAGE = parseStyle("background-image:url()");

  /** SVG paints text by its fill and stroke, whatever the color. */
  private static final List<Declaration> SVG = parseStyle("-webkit-text-stroke:1px");

  /** Form controls have their own colors and font size. */
  private static final List<Declaration> WIDGET = parseStyle("color:revert;font-size:medium");

  private DefaultStyles() {}

  private static List<Declaration> parseStyle(String style) {
    return new DeclarationParser(false).parseStyleAttribute(style, new WorkBudget());
  }

  /** Returns the declarations for {@code element}, in ascending order of precedence. */
  static List<Declaration> getDeclarations(Element element, boolean quirksMode) {
    List<Declaration> tagStyle = getTagStyle(element, quirksMode);
    if (element.attributesSize() == 0) {
      return tagStyle;
    }
    List<Declaration> declarations = new ArrayList<>(tagStyle);
    if (element.hasAttr("hidden") || element.hasAttr("popover")) {
      declarations.addAll(NOT_DISPLAYED);
    }
    switch (element.normalName()) {
      case "font" -> {
        addColor(Property.COLOR, element.attr("color"), declarations);
        if (element.attr("size").chars().anyMatch(Character::isDigit)) {
          declarations.addAll(INITIAL_FONT_SIZE);
        }
      }
      case "body", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "marquee" -> {
        addColor(Property.BACKGROUND_COLOR, element.attr("bgcolor"), declarations);
        if (!element.attr("background").isBlank()) {
          declarations.addAll(IMAGE);
        }
        if (element.nameIs("body")) {
          addColor(Property.COLOR, element.attr("text"), declarations);
        }
      }
      default -> {}
    }
    return declarations;
  }

  private static List<Declaration> getTagStyle(Element element, boolean quirksMode) {
    return switch (element.normalName()) {
      case "head", "title", "style", "script", "datalist", "noembed", "noframes", "rp" ->
          NOT_DISPLAYED;
      case "dialog" -> element.hasAttr("open") ? WIDGET : NOT_DISPLAYED;
      case "button", "input", "select", "textarea" -> WIDGET;
      case "svg" -> SVG;
      case "a" -> element.hasAttr("href") ? LINK : List.of();
      case "mark" -> MARK;
      case "h1", "h2", "big" -> LARGE_FONT_SIZE;
      case "table" -> quirksMode ? INITIAL_FONT_SIZE : List.of();
      default -> List.of();
    };
  }

  static void addColor(Property property, String attributeValue, List<Declaration> output) {
    CssColor color = ColorParser.parseLegacyColor(LowerCase.toLowerCase(attributeValue.trim()));
    if (color != null) {
      output.add(new Declaration.Longhand(property, color, false));
    }
  }

  /** Returns whether no style can display the content of {@code element}. */
  static boolean isNeverRendered(Element element) {
    return switch (element.normalName()) {
      case "template", "iframe", "video", "audio", "meter", "progress" -> true;
      case "desc", "metadata" -> !element.tag().namespace().endsWith("xhtml");
      case "summary" -> false;
      default -> {
        Element parent = element.parent();
        yield parent != null && isClosedDetails(parent);
      }
    };
  }

  static boolean isClosedDetails(Element element) {
    return element.nameIs("details") && !element.hasAttr("open");
  }
}
