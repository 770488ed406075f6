package mailsift.mime.css;

/** The rendering of an element's own text, combined over all devices. */
public final class TextVisibility {
  public static final TextVisibility DEFAULT =
      new TextVisibility(
          new RenderState[] {RenderState.DEFAULT, RenderState.DEFAULT, RenderState.DEFAULT}, false);

  /** In the order of {@link Device}. */
  private final RenderState[] states;

  private final boolean hidesOwnText;

  private boolean isDisplayed;
  private boolean separatesWords;
  private boolean mayOverlap;
  private boolean hasBackgroundImage;
  private boolean hasColoredBackground;

  TextVisibility(RenderState[] states, boolean hidesOwnText) {
    this.states = states;
    this.hidesOwnText = hidesOwnText;
    for (RenderState state : states) {
      boolean isInView = !state.geometry().isOutOfView(0);
      isDisplayed |= isInView && !state.removed();
      separatesWords |= isInView && state.separatesWords();
      mayOverlap |= state.mayOverlap();
      hasBackgroundImage |= state.hasBackgroundImage();
      hasColoredBackground |= !state.colors().background().equals(CssColor.WHITE);
    }
  }

  RenderState getState(int deviceIndex) {
    return states[deviceIndex];
  }

  /** {@code isFirstLine} is whether the text is on the line that text-indent moves. */
  public Visibility getVisibility(boolean isFirstLine) {
    Visibility highest = Visibility.COLLAPSED;
    for (int i = 0; i < states.length && highest != Visibility.VISIBLE && !hidesOwnText; i++) {
      Visibility visibility = states[i].getVisibility(isFirstLine);
      highest = visibility.compareTo(highest) > 0 ? visibility : highest;
    }
    return highest;
  }

  /** Returns whether the element is displayed, even if its text is not. */
  public boolean isDisplayed() {
    return isDisplayed;
  }

  public boolean separatesWords() {
    return separatesWords;
  }

  /** Returns whether the element can be painted over or under another. */
  public boolean mayOverlap() {
    return mayOverlap;
  }

  public boolean hasBackgroundImage() {
    return hasBackgroundImage;
  }

  /** Returns whether the background differs from that of an empty page. */
  public boolean hasColoredBackground() {
    return hasColoredBackground;
  }
}
