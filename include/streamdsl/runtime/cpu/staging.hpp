// Copies elements between a strided region and a packed buffer, so that native code sees only packed ones.
#pragma once

#include <cstring>

#include "streamdsl/backend/launch.hpp"

namespace streamdsl::detail::cpu {

enum class Direction { from_region, to_region };

template <std::size_t Size>
void copy_spaced(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step, std::int64_t count,
                 std::size_t size = Size) {
  for (std::int64_t item = 0; item < count; ++item) {
    std::memcpy(to + item * to_step, from + item * from_step, Size != 0 ? Size : size);
  }
}

// Steps are in bytes.
[[gnu::noinline]] inline void copy_run(std::byte* to, std::int64_t to_step, const std::byte* from,
                                       std::int64_t from_step, std::int64_t count, std::int64_t size) {
  if (to_step == size && from_step == size) {
    std::memcpy(to, from, static_cast<std::size_t>(count * size));
  } else if (size == 1) {
    copy_spaced<1>(to, to_step, from, from_step, count);
  } else if (size == 2) {
    copy_spaced<2>(to, to_step, from, from_step, count);
  } else if (size == 4) {
    copy_spaced<4>(to, to_step, from, from_step, count);
  } else if (size == 8) {
    copy_spaced<8>(to, to_step, from, from_step, count);
  } else {
    copy_spaced<0>(to, to_step, from, from_step, count, static_cast<std::size_t>(size));
  }
}

// Copies `count` elements along the last axis, starting at `position`.
[[gnu::noinline]] inline void stage_row(Direction direction, const Region& region, const Axes& position,
                                        std::int64_t count, std::byte* packed) {
  const std::int64_t size = region.element_size;
  const std::int64_t step = region.strides[region.extents.rank - 1] * size;
  auto* const spaced = host_pointer<std::byte>(region.address_of(position));
  direction == Direction::from_region ? copy_run(packed, size, spaced, step, count, size)
                                      : copy_run(spaced, step, packed, size, count, size);
}

// Moves a position to the start of the next row.
inline void next_row(Axes& position, const Axes& extents) {
  int axis = extents.rank - 1;
  do {
    position[axis--] = 0;
  } while (axis >= 0 && ++position[axis] == extents[axis]);
}

// Copies `count` elements in row-major order, across rows.
[[gnu::noinline]] inline void stage(Direction direction, const Region& region, Axes position, std::int64_t count,
                                    std::byte* packed) {
  const int last = region.extents.rank - 1;
  while (count > 0) {
    const std::int64_t run = least(count, region.extents[last] - position[last]);
    stage_row(direction, region, position, run, packed);
    packed += run * region.element_size;
    count -= run;
    next_row(position, region.extents);
  }
}

}  // namespace streamdsl::detail::cpu
