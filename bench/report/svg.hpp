// The few shapes that the plots are made of.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bench {

struct Point {
  double x = 0;
  double y = 0;
};

namespace colours {

constexpr std::string_view ink = "#1f2328";
constexpr std::string_view faint_ink = "#59636e";
constexpr std::string_view grid = "#dde1e6";

// From Okabe and Ito's set, which colour-blind readers can tell apart.
constexpr std::string_view blue = "#0072b2";
constexpr std::string_view vermilion = "#d55e00";
constexpr std::string_view green = "#009e73";
constexpr std::string_view purple = "#cc79a7";

}  // namespace colours

struct Pen {
  std::string_view colour = colours::grid;
  double width = 1;
  std::string_view dashes = "none";
};

struct Lettering {
  std::string_view anchor = "start";
  std::string_view colour = colours::ink;
  double size = 12;
  bool bold = false;
  bool upward = false;
};

/// It has a white ground of its own, so that it reads the same on light and dark pages.
class Svg {
 public:
  Svg(double width, double height, std::string_view title);

  void path(std::span<const Point> points, const Pen& pen);
  void line(Point from, Point to, const Pen& pen);
  void dot(Point centre, std::string_view colour);

  /// The point is level with the middle of the letters. Digits after a caret are raised.
  void text(Point point, std::string_view words, const Lettering& lettering = {});

  [[nodiscard]] std::string document() const { return body_ + "</svg>\n"; }

 private:
  std::string body_;
};

/// Maps values to positions, by their logarithms.
struct LogAxis {
  double low = 1;
  double high = 2;
  double start = 0;
  double end = 1;

  [[nodiscard]] double position(double value) const;
};

}  // namespace bench
