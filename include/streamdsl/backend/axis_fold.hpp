// One pass of a reduction to a smaller stream.
#pragma once

#include <cstdint>

#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

// Along one axis, each block of `factor` neighbours is cut into segments, and each segment folds into one element.
struct AxisFold {
  int axis = 0;
  std::int64_t factor = 1;
  std::int64_t length = 1;  // Of a segment. A block's last one may be shorter.

  [[nodiscard]] std::int64_t segments() const { return divide_up(factor, length); }

  [[nodiscard]] Axes result(const Axes& extents) const {
    Axes folded = extents;
    folded[axis] = extents[axis] / factor * segments();
    return folded;
  }
};

}  // namespace streamdsl::detail
