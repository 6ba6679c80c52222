// One pass of a transform over memory, which is all that a backend has to run.
//
// A transform of `length` points is Stockham's, with a large radix for each pass. The passes so far have left
// transforms of `span` points. Each line is cut into `length / radix` parts, and part j, with k = j % span:
//
//   1. reads the points n = j + p * length / radix, for p from 0 to radix;
//   2. multiplies each by exp(-2 pi i p k / (span * radix)), and transforms them;
//   3. writes point p to n = (j - k) * radix + k + p * span.
//
// An inverse conjugates what it reads and what it writes.
//
// A length with a large prime takes Bluestein's method. It multiplies by the chirp exp(-pi i n^2 / points), pads with
// zeros to a smooth length, and transforms. It then multiplies by a filter, conjugates and transforms again, and last
// conjugates and multiplies by the chirp.
#pragma once

#include "streamdsl/fft/transform.hpp"

namespace streamdsl::detail {

// One end of a pass. Strides are in bytes.
struct Signals {
  Region region;  // For hazards.
  Form form = Form::complex;
  bool chirps = false;
  bool conjugates = false;
  std::int64_t step = 0;
  std::int64_t strides[max_rank] = {};  // Along the axes that number the lines.

  [[nodiscard]] std::uint64_t start_of(const Axes& line) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < line.rank; ++axis) {
      offset += line[axis] * strides[axis];
    }
    return region.address + static_cast<std::uint64_t>(offset);
  }
};

struct Pass {
  Type part = Type::none;
  Signals from;
  Signals to;
  Axes lines;          // Neighbours on the last axis lie closest.
  int part_axis = -1;  // Of those, the one that numbers a line's parts, and has no stride; or -1.
  std::int64_t points = 0;
  std::int64_t length = 0;  // With the padding.
  std::int64_t radix = length;
  std::int64_t span = 1;
  Region filter{};         // The points that are read are multiplied by these, if there are any, and conjugated.
  bool convolves = false;  // Instead that happens between two transforms.
  double scale = 1;        // Of what is written.

  [[nodiscard]] bool filters() const { return filter.address != 0; }
  [[nodiscard]] std::int64_t parts() const { return length / radix; }

  // Whether neighbouring lines lie closer together than a line's points.
  [[nodiscard]] bool reads_across() const { return is_across(from, from.step, parts()); }
  [[nodiscard]] bool writes_across() const { return is_across(to, span == 1 ? radix * to.step : to.step, span); }

 private:
  [[nodiscard]] bool is_across(const Signals& end, std::int64_t part_stride, std::int64_t point_steps) const {
    const int last = lines.rank - 1;
    const std::int64_t stride = last == part_axis ? part_stride : end.strides[last];
    return lines[last] > 1 && magnitude(stride) < magnitude(point_steps * end.step);
  }
};

}  // namespace streamdsl::detail
