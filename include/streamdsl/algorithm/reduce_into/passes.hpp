// The passes of a reduction to a smaller stream, which both methods make alike.
#pragma once

#include "streamdsl/backend/primitive.hpp"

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

// The elements at one position on an axis and those before it.
inline std::int64_t row_width(const Axes& extents, int axis) {
  std::int64_t width = 1;
  while (++axis < extents.rank) {
    width *= extents[axis];
  }
  return width;
}

// Folding the last axis first keeps each block in row-major order.
inline int next_axis(const Axes& out, const Axes& in) {
  int axis = in.rank - 1;
  while (axis >= 0 && in[axis] == out[axis]) {
    --axis;
  }
  return axis >= 0 ? axis : in.rank - 1;
}

// Calls `fold(source, pass, is_last, address)` for each pass that `plan(extents, axis, factor)` gives. The last puts
// the initial value in front, so even blocks of one element take a pass. `copy` is the kernel that reads partial
// results.
template <class Plan, class Fold>
void fold_in_passes(Backend& backend, Launch source, const Region& out, const KernelInfo* copy, const Plan& plan,
                    const Fold& fold) {
  Window partials;
  Region arguments[2];
  for (bool is_last = false; !is_last;) {
    const int axis = next_axis(out.extents, source.extents);
    const AxisFold pass = plan(source.extents, axis, source.extents[axis] / out.extents[axis]);
    const Axes extents = pass.result(source.extents);
    is_last = extents == out.extents;
    Window folded = is_last ? Window{nullptr, out} : allocate_window(backend, out.element_size, extents);
    fold(source, pass, is_last, folded.region.address);
    partials = std::move(folded);
    arguments[1] = partials.region;
    source = {copy, source.begin, extents, arguments};
  }
}

}  // namespace streamdsl::detail
