package mailsift.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The shapes of an SVG chart. Coordinates are percentages from the top left, so that the chart
 * scales with the page and its text does not.
 */
final class Chart {
  record Point(double x, double y) {}

  record Bar(Series series, double x, double y, double width, double height, String tooltip) {}

  record Line(Series series, String points) {}

  record Dot(Series series, double x, double y, String tooltip) {}

  final Axis xAxis;
  final Axis yAxis;
  final SortedSet<Series> legend = new TreeSet<>();
  final List<Bar> bars = new ArrayList<>();
  final List<Line> lines = new ArrayList<>();
  final List<Dot> dots = new ArrayList<>();
  final List<Axis.Tick> markers = new ArrayList<>();

  Chart(Axis xAxis, Axis yAxis) {
    this.xAxis = xAxis;
    this.yAxis = yAxis;
  }

  void addBar(Series series, Point bottomLeft, Point topRight, String tooltip) {
    Point start = toChartCoordinates(bottomLeft);
    Point end = toChartCoordinates(topRight);
    legend.add(series);
    bars.add(
        new Bar(series, start.x(), end.y(), end.x() - start.x(), start.y() - end.y(), tooltip));
  }

  void addLine(Series series, List<Point> points) {
    legend.add(series);
    lines.add(
        new Line(
            series,
            points.stream()
                .map(this::toChartCoordinates)
                .map(position ->
                    NumberFormats.formatCoordinate(position.x())
                        + ","
                        + NumberFormats.formatCoordinate(position.y()))
                .distinct()
                .collect(joining(" "))));
  }

  void addDot(Series series, Point point, String tooltip) {
    Point position = toChartCoordinates(point);
    legend.add(series);
    dots.add(new Dot(series, position.x(), position.y(), tooltip));
  }

  /** Adds a labeled vertical line at the data value {@code x}. */
  void addMarker(double x, String label) {
    markers.add(new Axis.Tick(xAxis.toPosition(x), label));
  }

  private Point toChartCoordinates(Point point) {
    return new Point(xAxis.toPosition(point.x()), 100 - yAxis.toPosition(point.y()));
  }
}
