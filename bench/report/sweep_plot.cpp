// Draws a sweep on logarithmic axes. Colour tells the device, and dashes the contender.
#include "report/sweep_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/format.hpp"
#include "report/svg.hpp"

namespace bench {
namespace {

constexpr double plot_width = 520;
constexpr Point top_left{80, 46};
constexpr Point bottom_right{496, 266};
constexpr double legend_top = 328;
constexpr double legend_spacing = 18;

constexpr std::array device_colours{colours::vermilion, colours::blue, colours::green, colours::purple};
constexpr std::array peer_dashes{"7 4", "9 3 2 3", "14 4"};

struct Line {
  std::string label;
  Pen pen;
  Series series;
};

std::vector<Line> lines_of(const Results& results, const std::string& workload) {
  std::vector<Line> lines;
  for (const DeviceFacts& device : results.devices) {
    const std::string& id = device.place.id;
    const std::string_view colour = device_colours[device.place.index % device_colours.size()];
    const Series ours = results.series(workload, id);
    lines.push_back({id + ", streamdsl", {colour, 2.2}, ours});
    std::size_t count = 0;
    for (const std::string& peer : results.peers(workload, id)) {
      const Pen pen{colour, 1.4, peer_dashes[count++ % peer_dashes.size()]};
      lines.push_back({id + ", " + peer, pen, results.series(workload, id, peer)});
    }
    lines.push_back({id + ", streamdsl with transfers", {colour, 1.8, "2 3"}, with_transfers(ours, device)});
  }
  std::erase_if(lines, [](const Line& line) { return line.series.empty(); });
  return lines;
}

double height_of(const Measurement& measurement) {
  return rate_unit(measurement.work).empty() ? measurement.seconds * 1e3 : rate_of(measurement) / 1e9;
}

std::string height_label(const Work& work) {
  const std::string unit = rate_unit(work);
  return unit.empty() ? "milliseconds (lower is faster)" : unit + " (higher is faster)";
}

LogAxis draw_size_axis(Svg& svg, const std::set<double>& sizes) {
  const LogAxis axis{*sizes.begin(), *sizes.rbegin(), top_left.x, bottom_right.x};
  const double step = axis.high / axis.low > 256 ? 4 : 2;
  for (double size = std::exp2(std::ceil(std::log2(axis.low))); size <= axis.high; size *= step) {
    const double x = axis.position(size);
    svg.line({x, top_left.y}, {x, bottom_right.y}, {});
    svg.text({x, bottom_right.y + 17}, size_text(static_cast<std::size_t>(size)), {.anchor = "middle"});
  }
  svg.text({std::lerp(axis.start, axis.end, 0.5), bottom_right.y + 38}, "elements",
           {.anchor = "middle", .colour = colours::faint_ink});
  return axis;
}

LogAxis draw_height_axis(Svg& svg, const std::set<double>& heights, const std::string& label) {
  const int lowest = static_cast<int>(std::floor(std::log10(*heights.begin())));
  const int highest = static_cast<int>(std::floor(std::log10(*heights.rbegin()))) + 1;
  const LogAxis axis{std::pow(10.0, lowest), std::pow(10.0, highest), bottom_right.y, top_left.y};
  const auto multiples = highest - lowest <= 3 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
  for (int exponent = lowest; exponent <= highest; ++exponent) {
    for (const double multiple : exponent < highest ? multiples : std::vector{1.0}) {
      const double value = multiple * std::pow(10.0, exponent);
      const double y = axis.position(value);
      svg.line({top_left.x, y}, {bottom_right.x, y}, {});
      svg.text({top_left.x - 7, y}, with_decimals(value, std::max(0, -exponent)), {.anchor = "end"});
    }
  }
  svg.text({14, std::lerp(axis.start, axis.end, 0.5)}, label,
           {.anchor = "middle", .colour = colours::faint_ink, .upward = true});
  return axis;
}

void draw_line(Svg& svg, const Line& line, const LogAxis& sizes, const LogAxis& heights) {
  std::vector<Point> points;
  for (const auto& [size, measurement] : line.series) {
    points.push_back({sizes.position(static_cast<double>(size)), heights.position(height_of(measurement))});
    svg.dot(points.back(), line.pen.colour);
  }
  svg.path(points, line.pen);
}

// In two columns.
void draw_legend(Svg& svg, const std::vector<Line>& lines, std::size_t rows) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Point start{i < rows ? 20.0 : 250.0, legend_top + legend_spacing * static_cast<double>(i % rows)};
    svg.line(start, {start.x + 30, start.y}, lines[i].pen);
    svg.text({start.x + 36, start.y}, lines[i].label);
  }
}

}  // namespace

std::optional<std::string> sweep_plot(const Results& results, const std::string& workload) {
  const std::vector<Line> lines = lines_of(results, workload);
  if (std::none_of(lines.begin(), lines.end(), [](const Line& line) { return line.series.size() > 1; })) {
    return std::nullopt;
  }
  std::set<double> sizes;
  std::set<double> heights;
  for (const Line& line : lines) {
    for (const auto& [size, measurement] : line.series) {
      sizes.insert(static_cast<double>(size));
      heights.insert(height_of(measurement));
    }
  }

  const std::size_t legend_rows = (lines.size() + 1) / 2;
  Svg svg(plot_width, legend_top + legend_spacing * static_cast<double>(legend_rows), workload);
  const LogAxis size_axis = draw_size_axis(svg, sizes);
  const LogAxis height_axis = draw_height_axis(svg, heights, height_label(lines.front().series.begin()->second.work));
  for (const Line& line : lines) {
    draw_line(svg, line, size_axis, height_axis);
  }
  draw_legend(svg, lines, legend_rows);
  return svg.document();
}

}  // namespace bench
