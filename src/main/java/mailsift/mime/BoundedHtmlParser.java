package mailsift.mime;

import java.util.Iterator;
import java.util.regex.Pattern;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/**
 * Parses HTML to a tree whose size is linear in the input. The HTML parsing algorithm clones each
 * unclosed formatting element into every later paragraph, so a small input can produce a huge tree.
 */
final class BoundedHtmlParser {
  /** The tree size that is allowed for any input, in elements and attributes. */
  private static final int BASE_TREE_SIZE = 50_000;

  /** The input length that allows one more element, and the value length that counts as one. */
  private static final int CHARACTERS_PER_NODE = 20;

  /** Without clones, no input of 1 MB reaches this size. */
  private static final int MAX_TREE_SIZE = 600_000;

  /**
   * The parser may search all open elements for each tag, so this bounds the product of their
   * number and the number of tags. Up to 50,000 tags, jsoup's own limit of 512 is lower.
   */
  private static final int MAX_TAGS_TIMES_DEPTH = 50_000 * 512;

  private static final Pattern FORMATTING_TAG =
      Pattern.compile(
          "(</?)(?=(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\\s/>])",
          Pattern.CASE_INSENSITIVE);
  private static final String TAG_PREFIX = "uncloned-";

  private BoundedHtmlParser() {}

  static Document parse(String html) {
    try (StreamParser parser = createParser(html)) {
      if (parseUpToSize(parser, BASE_TREE_SIZE + html.length() / CHARACTERS_PER_NODE)) {
        return parser.document();
      }
    }
    // Truncating would let padding displace the text. Elements with unknown names are not cloned.
    try (StreamParser parser =
        createParser(FORMATTING_TAG.matcher(html).replaceAll("$1" + TAG_PREFIX))) {
      parseUpToSize(parser, MAX_TREE_SIZE);
      for (Element element : parser.document()) {
        if (element.normalName().startsWith(TAG_PREFIX)
            && element.normalName().length() > TAG_PREFIX.length()) {
          element.tagName(element.normalName().substring(TAG_PREFIX.length()));
        }
      }
      return parser.document();
    }
  }

  private static StreamParser createParser(String html) {
    Parser parser = Parser.htmlParser();
    // Counting is needless for short input.
    if (html.length() > MAX_TAGS_TIMES_DEPTH / parser.getMaxDepth()) {
      int tagCount = (int) html.chars().filter(character -> character == '<').count();
      parser.setMaxDepth(
          Math.min(parser.getMaxDepth(), MAX_TAGS_TIMES_DEPTH / Math.max(1, tagCount)));
    }
    return new StreamParser(parser).parse(html, "");
  }

  /** Returns whether the whole input was parsed. */
  private static boolean parseUpToSize(StreamParser parser, int maxSize) {
    Iterator<Element> elements = parser.iterator();
    for (int size = 0; size < maxSize && elements.hasNext(); ) {
      size += computeSize(elements.next());
    }
    return !elements.hasNext();
  }

  private static int computeSize(Element element) {
    int size = 1;
    if (element.attributesSize() > 0) {
      for (Attribute attribute : element.attributes()) {
        size += 1 + attribute.getValue().length() / CHARACTERS_PER_NODE;
      }
    }
    return size;
  }
}
