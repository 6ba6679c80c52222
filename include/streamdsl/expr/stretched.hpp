// Broadcasts a region.
#pragma once

#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

// The last axes line up. An axis that the region lacks, or on which it has one element, gets the stride 0.
STREAMDSL_DETAIL_COLD inline Region stretched(const Region& region, const Axes& shape) {
  Region result{region.address, region.element_size, shape, {}};
  for (int axis = 0; axis < shape.rank; ++axis) {
    const int own = axis + region.extents.rank - shape.rank;
    result.strides[axis] = own < 0 || region.extents[own] == 1 ? 0 : region.strides[own];
  }
  return result;
}

// The extents before it was stretched, at the new rank.
STREAMDSL_DETAIL_COLD inline Axes own_extents(const Region& region) {
  Axes extents = region.extents;
  for (int axis = 0; axis < extents.rank; ++axis) {
    extents[axis] = region.strides[axis] == 0 ? 1 : extents[axis];
  }
  return extents;
}

}  // namespace streamdsl::detail
