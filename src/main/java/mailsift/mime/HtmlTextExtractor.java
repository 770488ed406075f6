package mailsift.mime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mailsift.mail.LowerCase;
import mailsift.mime.css.StyleResolver;
import mailsift.mime.css.TextVisibility;
import mailsift.mime.css.Visibility;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the visible text and the links of an HTML document. Hidden text is excluded, because
 * spam uses it for ham-like words (a good-word attack).
 */
final class HtmlTextExtractor implements NodeVisitor {
  private static final List<String> LINK_ATTRIBUTES =
      List.of("href", "src", "action", "formaction");
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:");

  /** The types of input element that display their value. */
  private static final Pattern TEXT_INPUT_TYPE =
      Pattern.compile("(submit|button|reset|text|search|email|url|tel)?", Pattern.CASE_INSENSITIVE);

  private final StringBuilder text = new StringBuilder();

  /**
   * Replaces {@link #text} if another box may be behind the text that lacks contrast. Null while
   * there is no such text.
   */
  private @Nullable StringBuilder textWithLowContrast;

  private final List<String> links = new ArrayList<>();
  private final Deque<TextVisibility> visibilityStack =
      new ArrayDeque<>(List.of(TextVisibility.DEFAULT));

  private final StyleResolver styleResolver;
  private int hiddenCharacterCount;
  private int lowContrastCharacterCount;
  private boolean hasImages;
  private boolean hasColoredBackground;
  private boolean hasOverlappingBoxes;
  private boolean isInHead;
  private boolean isFirstLine = true;

  HtmlTextExtractor(String html) {
    Document document = BoundedHtmlParser.parse(html);
    styleResolver = new StyleResolver(document);
    document.children().traverse(this);
  }

  String getText() {
    return (textWithLowContrast != null && isContrastUncertain() ? textWithLowContrast : text)
        .toString();
  }

  List<String> getLinks() {
    return links;
  }

  /** Counts hidden characters other than whitespace, outside head, style, script and comments. */
  int getHiddenCharacterCount() {
    return hiddenCharacterCount + (isContrastUncertain() ? 0 : lowContrastCharacterCount);
  }

  /** Returns whether the document displays an image, as an element or as a background. */
  boolean hasImages() {
    return hasImages;
  }

  private boolean isContrastUncertain() {
    return hasOverlappingBoxes && (hasImages || hasColoredBackground);
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof Element element) {
      enterElement(element);
    } else if (node instanceof TextNode textNode) {
      readText(textNode.getWholeText(), node);
    } else if (node instanceof DataNode dataNode) {
      readText(dataNode.getWholeData(), node);
    }
  }

  @Override
  public void tail(Node node, int depth) {
    if (node instanceof Element element) {
      isInHead &= !element.nameIs("head");
      if (visibilityStack.pop().separatesWords()) {
        appendText(" ");
        isFirstLine = false;
      }
    }
  }

  private void enterElement(Element element) {
    TextVisibility visibility = styleResolver.resolveVisibility(element, visibilityStack.element());
    visibilityStack.push(visibility);
    isInHead |= element.nameIs("head");
    if (!isInHead && element.attributesSize() > 0) {
      addLink(element);
    }
    hasImages =
        hasImages
            || ((isImage(element) || visibility.hasBackgroundImage()) && visibility.isDisplayed());
    hasColoredBackground = hasColoredBackground || visibility.hasColoredBackground();
    hasOverlappingBoxes = hasOverlappingBoxes || visibility.mayOverlap();
    boolean isLineBreak = element.nameIs("br") && visibility.isDisplayed();
    if (isLineBreak || visibility.separatesWords()) {
      appendText(" ");
      isFirstLine = !isLineBreak;
    }
    if (element.nameIs("input") && TEXT_INPUT_TYPE.matcher(element.attr("type")).matches()) {
      readText(" " + element.attr("value") + " ", element);
    }
  }

  private static boolean isImage(Element element) {
    return switch (element.normalName()) {
      case "img", "svg" -> true;
      case "input" -> element.attr("type").equalsIgnoreCase("image");
      default -> false;
    };
  }

  private void addLink(Element element) {
    for (String attributeName : LINK_ATTRIBUTES) {
      if (element.hasAttr(attributeName)) {
        links.add(lowerCaseScheme(element.attr(attributeName).trim()));
        return;
      }
    }
  }

  private static String lowerCaseScheme(String link) {
    if (link.startsWith("https:") || link.startsWith("http:")) {
      return link;
    }
    Matcher scheme = SCHEME.matcher(link);
    return scheme.lookingAt()
        ? LowerCase.toLowerCase(scheme.group()) + link.substring(scheme.end())
        : link;
  }

  private void readText(String rawText, Node node) {
    Visibility visibility = visibilityStack.element().getVisibility(isFirstLine);
    if (visibility == Visibility.COLLAPSED
        && (isInHead
            || (node.parent() instanceof Element parent
                && (parent.nameIs("style") || parent.nameIs("script"))))) {
      return;
    }
    String content = rawText.replace('\u00a0', ' ');
    switch (visibility) {
      case VISIBLE -> appendText(content);
      case LOW_CONTRAST -> {
        if (textWithLowContrast == null) {
          textWithLowContrast = new StringBuilder(text);
        }
        text.append(' ');
        textWithLowContrast.append(content);
        lowContrastCharacterCount += countNonWhitespace(content);
      }
      case TRANSPARENT -> {
        appendText(" ");
        hiddenCharacterCount += countNonWhitespace(content);
      }
      case COLLAPSED -> hiddenCharacterCount += countNonWhitespace(content);
    }
  }

  private void appendText(String content) {
    text.append(content);
    if (textWithLowContrast != null) {
      textWithLowContrast.append(content);
    }
  }

  /** Newsletters fill their preview line with zero-width characters, which count as whitespace. */
  private static int countNonWhitespace(String content) {
    return (int)
        content
            .codePoints()
            .filter(codePoint ->
                !Character.isWhitespace(codePoint)
                    && !Character.isSpaceChar(codePoint)
                    && Character.getType(codePoint) != Character.FORMAT
                    && Character.getType(codePoint) != Character.NON_SPACING_MARK)
            .count();
  }
}
