// Tiles for a launch with a transposed or permuted operand, whose neighbours in memory are far apart in the domain.
#pragma once

#include <utility>

#include "streamdsl/backend/launch.hpp"

namespace streamdsl::detail {

// The axes from slowest in memory to fastest. One that is broadcast keeps its place.
STREAMDSL_DETAIL_COLD inline Axes memory_order(const Region& region) {
  Axes order{region.extents.rank, {}};
  for (int axis = 0; axis < order.rank; ++axis) {
    order[axis] = axis;
    for (int place = axis, earlier = axis - 1; earlier >= 0 && region.spacing(axis) != 0; --earlier) {
      if (const std::int64_t spacing = region.spacing(static_cast<int>(order[earlier]));
          spacing != 0 && spacing < region.spacing(axis)) {
        std::swap(order[std::exchange(place, earlier)], order[earlier]);
      }
    }
  }
  return order;
}

// A tile's side is a power of two on each axis. It is walked in two orders, and has long runs in both.
class Tiling {
 public:
  Axes own_order;            // That of the first operand which is written.
  Axes other_order;          // That of the first operand which disagrees with it.
  std::uint64_t turned = 0;  // A bit for each input that has the other order.

  // Whether row-major order would use only part of each line of memory that it touches.
  [[nodiscard]] static bool pays(const Launch& launch) {
    const ir::Program& program = *launch.kernel->program;
    if (launch.extents.rank == 1 || launch.extents.product() < least_instances || program.group.rank != 0 ||
        launch.kernel->profile.loops) {
      return false;
    }
    bool wasteful = false;
    for (int number = 0; number < program.parameter_count; ++number) {
      wasteful = wasteful || (is_elementwise(program.resources[number].role) && wastes(launch.arguments[number]));
    }
    return wasteful;
  }

  STREAMDSL_DETAIL_COLD explicit Tiling(const Launch& launch)
      : own_order(memory_order(Region::dense(0, 1, launch.extents))), extents_(launch.extents) {
    const ir::Program& program = *launch.kernel->program;
    const auto role = [&](int number) { return program.resources[number].role; };
    for (int number = program.parameter_count - 1; number >= 0; --number) {
      if (is_elementwise(role(number)) && is_written(role(number))) {
        own_order = memory_order(launch.arguments[number]);
      }
    }
    other_order = own_order;
    for (int number = 0; number < program.parameter_count && number < 64; ++number) {
      const Region& region = launch.arguments[number];
      if (is_elementwise(role(number)) && region.permuted(own_order).is_permuted()) {
        other_order = other_order == own_order ? memory_order(region) : other_order;
        const bool turns = role(number) == ir::Role::input && !region.permuted(other_order).is_permuted();
        turned |= std::uint64_t{turns} << number;
      }
    }
  }

  // Of a tile with this many instances, a power of two. The orders take turns to double their fastest short side,
  // after the own order has had `lead` turns alone.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Axes sides(std::int64_t instances, int lead = 0) const {
    Axes tile = Axes::filled(extents_.rank, 1);
    for (int turn = -lead; tile.product() < instances; ++turn) {
      const Axes& order = turn < 0 || turn % 2 == 0 ? own_order : other_order;
      int place = order.rank - 1;
      while (place > 0 && tile.values[order[place]] >= extents_.values[order[place]]) {
        --place;
      }
      tile.values[order[place]] *= 2;
    }
    return tile;
  }

  // Tiles that share lines of memory should follow each other soon, and most of all those that write parts of one.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Axes walk() const {
    Axes order = own_order;
    const int last = order.rank - 1;
    for (int place = 0; place < last - 1; ++place) {
      if (order[place] == other_order[last]) {
        std::swap(order[place], order[place + 1]);
      }
    }
    return order;
  }

 private:
  static constexpr std::int64_t least_instances = 1 << 15;  // Fewer stay in a cache, and are not worth a second shader.
  static constexpr std::int64_t long_run = 64;
  static constexpr std::int64_t small_block = 256;

  // It does no harm to reorder long runs, or to reorder elements only within small blocks.
  STREAMDSL_DETAIL_COLD static bool wastes(const Region& region) {
    const Axes order = memory_order(region);
    std::int64_t run = 0;
    std::int64_t block = 0;
    std::int64_t walked = 1;
    for (int axis = order.rank - 1; axis >= 0; walked *= region.extents[axis--]) {
      if (order[axis] != axis) {
        run = run == 0 ? walked : run;
        block = walked * region.extents[axis];
      }
    }
    return run < long_run && block > small_block;
  }

  Axes extents_;
};

}  // namespace streamdsl::detail
