// Writes SVG elements.
#include "report/svg.hpp"

#include <array>
#include <cmath>

#include "report/format.hpp"

namespace bench {
namespace {

std::string attribute(std::string_view name, std::string_view value) {
  return std::string(" ").append(name) + "='" + escaped(value) + "'";
}

std::string attribute(std::string_view name, double value) {
  return attribute(name, with_decimals(value, 1));
}

std::string coordinates(Point point) {
  return with_decimals(point.x, 1) + "," + with_decimals(point.y, 1);
}

std::string with_raised_exponent(std::string_view words) {
  const std::size_t caret = words.rfind('^');
  if (caret == std::string_view::npos || words.find_first_not_of("0123456789", caret + 1) != std::string_view::npos) {
    return escaped(words);
  }
  return escaped(words.substr(0, caret)) + "<tspan dy='-5' font-size='80%'>" + escaped(words.substr(caret + 1)) +
         "</tspan>";
}

}  // namespace

Svg::Svg(double width, double height, std::string_view title) {
  body_ = "<svg xmlns='http://www.w3.org/2000/svg' role='img' font-family='Helvetica, Arial, sans-serif'" +
          attribute("width", width) + attribute("height", height) +
          attribute("viewBox", "0,0," + coordinates({width, height})) + ">\n";
  body_ += "<title>" + escaped(title) + "</title>\n";
  body_ += "<rect x='0.5' y='0.5' rx='6' fill='#fff'" + attribute("width", width - 1) +
           attribute("height", height - 1) + attribute("stroke", colours::grid) + "/>\n";
  text({16, 22}, title, {.size = 15, .bold = true});
}

void Svg::path(std::span<const Point> points, const Pen& pen) {
  std::string list;
  for (const Point& point : points) {
    list.append(list.empty() ? "" : " ").append(coordinates(point));
  }
  body_ += "<polyline fill='none'" + attribute("points", list) + attribute("stroke", pen.colour) +
           attribute("stroke-width", pen.width) + attribute("stroke-dasharray", pen.dashes) + "/>\n";
}

void Svg::line(Point from, Point to, const Pen& pen) {
  path(std::array{from, to}, pen);
}

void Svg::dot(Point centre, std::string_view colour) {
  body_ +=
      "<circle r='2.5'" + attribute("cx", centre.x) + attribute("cy", centre.y) + attribute("fill", colour) + "/>\n";
}

void Svg::text(Point point, std::string_view words, const Lettering& lettering) {
  body_ += "<text" + attribute("x", point.x) + attribute("y", point.y + 0.35 * lettering.size) +
           attribute("text-anchor", lettering.anchor) + attribute("fill", lettering.colour) +
           attribute("font-size", lettering.size);
  body_ += lettering.bold ? attribute("font-weight", "bold") : "";
  body_ += lettering.upward ? attribute("transform", "rotate(-90," + coordinates(point) + ")") : "";
  body_.append(">").append(with_raised_exponent(words)).append("</text>\n");
}

double LogAxis::position(double value) const {
  return std::lerp(start, end, std::log(value / low) / std::log(high / low));
}

}  // namespace bench
