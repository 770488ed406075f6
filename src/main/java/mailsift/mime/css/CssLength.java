package mailsift.mime.css;

import org.jspecify.annotations.Nullable;

/** A number with a unit. */
record CssLength(double value, Unit unit) implements CssValue {
  static final double DEFAULT_FONT_SIZE = 16;

  /** The approximate width and height of a desktop viewport, in pixels. */
  static final double VIEWPORT_SIZE = 1000;

  enum Unit {
    NUMBER,
    PIXEL,
    EM,
    ROOT_EM,
    PERCENT
  }

  /** Returns null unless {@code text} is a number with a known unit or with none. */
  static @Nullable CssLength parse(String text) {
    if (text.startsWith("calc(")) {
      return parse(CssSyntax.getArguments(text));
    }
    if (text.isEmpty() || "+-.0123456789".indexOf(text.charAt(0)) < 0) {
      return null;
    }
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) < '0' || text.charAt(end - 1) > '9')) {
      end--;
    }
    double number;
    try {
      number = Double.parseDouble(text.substring(0, end));
    } catch (NumberFormatException _) {
      return null;
    }
    return switch (text.substring(end)) {
      case "" -> new CssLength(number, Unit.NUMBER);
      case "%" -> new CssLength(number, Unit.PERCENT);
      case "em", "lh", "ic" -> new CssLength(number, Unit.EM);
      case "ex", "ch", "cap" -> new CssLength(number / 2, Unit.EM);
      case "rem", "rlh" -> new CssLength(number, Unit.ROOT_EM);
      case "px" -> ofPixels(number);
      case "pt" -> ofPixels(number * 96 / 72);
      case "pc" -> ofPixels(number * 16);
      case "in" -> ofPixels(number * 96);
      case "cm" -> ofPixels(number * 96 / 2.54);
      case "mm" -> ofPixels(number * 96 / 25.4);
      case "q" -> ofPixels(number * 96 / 101.6);
      case String unit when unit.matches("[sld]?v(w|h|i|b|min|max)|cq(w|h|i|b|min|max)") ->
          ofPixels(number * VIEWPORT_SIZE / 100);
      default -> null;
    };
  }

  private static CssLength ofPixels(double pixels) {
    return new CssLength(pixels, Unit.PIXEL);
  }

  /** Parses a number or a percentage as a fraction of 1. Returns NaN for any other text. */
  static double parseFraction(String text) {
    CssLength length = parse(text);
    return length == null ? Double.NaN : length.toFraction();
  }

  double toFraction() {
    return switch (unit) {
      case NUMBER -> value;
      case PERCENT -> value / 100;
      case PIXEL, EM, ROOT_EM -> Double.NaN;
    };
  }

  double toPixels(double fontSize, double rootFontSize, double percentageBasis) {
    return switch (unit) {
      case NUMBER, PIXEL -> value;
      case EM -> value * fontSize;
      case ROOT_EM -> value * rootFontSize;
      case PERCENT -> value * percentageBasis / 100;
    };
  }
}
