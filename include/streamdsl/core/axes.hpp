// Checks the integers in braces, the orders of axes, and the steps that views take.
#pragma once

#include "streamdsl/core/shape.hpp"

namespace streamdsl::detail {

// An integer of any type, so that braces may mix them.
struct Coordinate {
  std::int64_t value;

  constexpr Coordinate(std::integral auto given) : value(to_coordinate(given)) {}
};

template <int N>
Axes axes_from(const Coordinate (&coordinates)[N]) {
  static_assert(N <= max_rank, "streamdsl: the rank must be 1 to 4");
  Axes axes{N, {}};
  for (int axis = 0; axis < N; ++axis) {
    axes[axis] = coordinates[axis].value;
  }
  return axes;
}

template <int N>
Shape<N> shape_from(const Coordinate (&extents)[N]) {
  for (const Coordinate& extent : extents) {
    to_extent(extent.value);
  }
  return Shape<N>(axes_from(extents));
}

// Axis i of the result is axis order[i] of the source.
constexpr Axes to_permutation(const Axes& order) {
  Axes axes = order;
  bool named[max_rank] = {};
  for (int axis = 0; axis < order.rank; ++axis) {
    axes[axis] = to_axis("permuted", order[axis], order.rank);
    if (named[axes[axis]]) {
      fail(ErrorCode::invalid_argument,
           {"permuted: ", to_text(order), " names axis ", axes[axis], " twice; name each axis once"});
    }
    named[axes[axis]] = true;
  }
  return axes;
}

template <int Rank>
constexpr Axes transposition() {
  static_assert(Rank >= 2, "streamdsl: transposed needs rank 2 or more; for a column use unsqueezed(1)");
  Axes order{Rank, {}};
  for (int axis = 0; axis < Rank; ++axis) {
    order[axis] = axis < Rank - 2 ? axis : 2 * Rank - 3 - axis;
  }
  return order;
}

// The extent that is left when every `step`th element is taken, from the first on.
constexpr std::int64_t strided_extent(std::int64_t extent, std::int64_t step) {
  if (step < 1) {
    fail(ErrorCode::invalid_argument,
         {"strided: the step is ", step, "; use 1 or more, after reversed(axis) to go backwards"});
  }
  return extent == 0 ? 0 : (extent - 1) / step + 1;
}

}  // namespace streamdsl::detail
