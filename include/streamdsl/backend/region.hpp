// Where a box of elements lies in a device's memory.
#pragma once

#include "streamdsl/core/shape.hpp"

namespace streamdsl::detail {

struct Region {
  std::uint64_t address = 0;  // Of the element at position 0, which a negative stride puts above others.
  std::int64_t element_size = 0;
  Axes extents;
  std::int64_t strides[max_rank] = {};  // In elements, and in any order. Zero along an axis that is broadcast.

  STREAMDSL_DETAIL_COLD static Region dense(std::uint64_t address, std::int64_t element_size, const Axes& extents) {
    Region region{address, element_size, extents, {}};
    std::uint64_t stride = 1;
    for (int axis = extents.rank - 1; axis >= 0; --axis) {
      region.strides[axis] = static_cast<std::int64_t>(stride);
      stride *= static_cast<std::uint64_t>(extents[axis]);
    }
    return region;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t size() const { return extents.product(); }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t address_of(const Axes& position) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < extents.rank; ++axis) {
      offset += position[axis] * strides[axis];
    }
    return address + static_cast<std::uint64_t>(offset * element_size);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Region box(const Axes& corner, const Axes& box_extents) const {
    Region part = *this;
    part.extents = box_extents;
    part.address = part.size() == 0 ? address : address_of(corner);
    return part;
  }

  // Axis i of the result is axis order[i] of this.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Region permuted(const Axes& order) const {
    Region turned = *this;
    for (int axis = 0; axis < order.rank; ++axis) {
      turned.extents[axis] = extents.values[order[axis]];
      turned.strides[axis] = strides[order[axis]];
    }
    return turned;
  }

  // How far apart neighbours on an axis lie. It is 0 if there are none, or if they are one element.
  [[nodiscard]] std::int64_t spacing(int axis) const {
    return extents[axis] <= 1 ? 0 : strides[axis] < 0 ? -strides[axis] : strides[axis];
  }

  // The elements from the lowest to the highest, gaps included.
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t span() const {
    if (size() == 0) {
      return 0;
    }
    std::int64_t last = 0;
    for (int axis = 0; axis < extents.rank; ++axis) {
      last += (extents[axis] - 1) * spacing(axis);
    }
    return last + 1;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t begin_address() const {
    std::int64_t lowest = 0;
    for (int axis = 0; axis < extents.rank; ++axis) {
      lowest += strides[axis] < 0 && size() != 0 ? (extents[axis] - 1) * strides[axis] : 0;
    }
    return address + static_cast<std::uint64_t>(lowest * element_size);
  }

  [[nodiscard]] std::uint64_t end_address() const {
    return begin_address() + static_cast<std::uint64_t>(span() * element_size);
  }

  // Whether the elements lie side by side in row-major order.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_contiguous() const {
    const Region packed = dense(address, element_size, extents);
    return size() == 0 || is_same_as(packed);
  }

  // Whether some axis takes longer steps than one before it, as after a transposition.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_permuted() const {
    std::int64_t later = 0;
    for (int axis = extents.rank - 1; axis >= 0; --axis) {
      if (spacing(axis) != 0 && spacing(axis) < later) {
        return true;
      }
      later = spacing(axis) != 0 ? spacing(axis) : later;
    }
    return false;
  }

  // Whether both name the same element at every position.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_same_as(const Region& other) const {
    bool same = address == other.address && element_size == other.element_size && extents == other.extents;
    for (int axis = 0; axis < extents.rank; ++axis) {
      same = same && (extents[axis] == 1 || strides[axis] == other.strides[axis]);
    }
    return same;
  }
};

// The position of the element that is number `flat` in row-major order.
STREAMDSL_DETAIL_COLD inline Axes position_of(std::int64_t flat, const Axes& extents) {
  Axes position{extents.rank, {}};
  for (int axis = extents.rank - 1; axis > 0; --axis) {
    position[axis] = flat % extents[axis];
    flat /= extents[axis];
  }
  position[0] = flat;
  return position;
}

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}
template <class Count>
constexpr Count round_up(Count count, std::type_identity_t<Count> step) {
  return (count + step - 1) / step * step;
}
constexpr std::int64_t least(std::int64_t a, std::int64_t b) {
  return b < a ? b : a;
}
constexpr std::int64_t most(std::int64_t a, std::int64_t b) {
  return a < b ? b : a;
}

constexpr std::int64_t magnitude(std::int64_t stride) {
  return stride < 0 ? -stride : stride;
}

// These two take a positive count.
constexpr int floor_log2(std::int64_t count) {
  return 63 - __builtin_clzll(static_cast<std::uint64_t>(count));
}
constexpr std::int64_t floor_power_of_two(std::int64_t count) {
  return std::int64_t{1} << floor_log2(count);
}

}  // namespace streamdsl::detail
