// Dispatches a launch in tiles that suit a transposed or permuted operand.
#pragma once

#include "streamdsl/backend/tiling.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/runtime/glsl/turned.hpp"
#include "streamdsl/runtime/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

class TurnedLaunch {
 public:
  STREAMDSL_DETAIL_COLD TurnedLaunch(Runtime& runtime, const Launch& launch)
      : runtime_(runtime),
        launch_(launch),
        tiling_(launch),
        mapping_(turned_mapping(*launch.kernel->program, launch.kernel->profile, tiling_.turned, runtime.target())),
        sides_(tiling_.sides(mapping_.instances(), runtime.target().tuning.turned_lead)) {}

  // A tile of only short sides has none for a thread's items. Its elements are reordered within small blocks anyway.
  [[nodiscard]] bool fits() const { return item_axis(tiling_.own_order) >= 0; }

  STREAMDSL_DETAIL_COLD void run() const {
    const Pipeline& shader = pipeline();
    const Axes pitch = pitches();
    std::int64_t side_bits = 0;
    for (int axis = 0; axis < sides_.rank; ++axis) {
      side_bits |= floor_log2(sides_[axis]) << 8 * axis;
    }
    const Parameters passed = {{"side_bits", side_bits},
                               {"own_order", lowest_bits(tiling_.own_order)},
                               {"other_order", lowest_bits(tiling_.other_order)},
                               {"pitches01", pitch[0] | pitch[1] << 16},
                               {"pitches23", pitch[2] | pitch[3] << 16}};
    const Boxes boxes(launch_.extents, sides_, least(most_instances, runtime_.target().group_count));
    follow(runtime_, launch_);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, &launch_, boxes[number]};
      binding.dispatch(shader, binding.box.units.product(), passed);
    }
  }

 private:
  // The slowest one that is long enough, which leaves the fast ones to neighbouring threads.
  [[nodiscard]] int item_axis(const Axes& order) const {
    for (int place = 0; place < order.rank; ++place) {
      if (sides_.values[order[place]] >= mapping_.items) {
        return static_cast<int>(order[place]);
      }
    }
    return -1;
  }

  // A byte for each axis: the bit at which its coordinate starts, in a thread's number.
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t lowest_bits(const Axes& order) const {
    std::int64_t word = 0;
    std::int64_t bit = 0;
    for (int place = order.rank - 1; place >= 0; --place) {
      word |= bit << 8 * order[place];
      bit += floor_log2(sides_.values[order[place]] / (order[place] == item_axis(order) ? mapping_.items : 1));
    }
    return word;
  }

  // The tile's strides in shared memory. The longest side is the fastest, so padding takes little room.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Axes pitches() const {
    constexpr std::int64_t banks = 32;
    Axes pitch{sides_.rank, {}};
    std::int64_t cells = 1;
    std::int64_t rest = mapping_.instances();
    for (std::int64_t side = rest; side > 1; side /= 2) {
      for (int axis = 0; axis < sides_.rank; ++axis) {
        if (sides_[axis] == side) {
          const std::int64_t padded = cells + (cells % banks == 0 ? divide_up(banks, side) : 0);
          pitch[axis] = padded * rest <= tile_cells(mapping_) ? padded : cells;
          cells = pitch[axis] * side;
          rest /= side;
        }
      }
    }
    return pitch;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD const Pipeline& pipeline() const {
    const ir::Program& program = *launch_.kernel->program;
    const glsl::Turning turning{tiling_.walk(), item_axis(tiling_.own_order), item_axis(tiling_.other_order)};
    const bool wide = needs_wide_offsets(launch_, runtime_.target());
    std::int64_t variant = turning.walk.rank;
    for (const std::int64_t axis : turning.walk.values) {
      variant = variant * max_rank + axis;
    }
    variant = (variant * max_rank + turning.own_axis) * max_rank + turning.other_axis;
    const std::uint64_t key =
        ir::mix(ir::mix(ir::hash_text(program.hash, wide ? "wide and turned" : "turned"), tiling_.turned),
                static_cast<std::uint64_t>(variant));
    const Pipeline* const found = runtime_.find_pipeline(key);
    return found != nullptr
               ? *found
               : runtime_.add_pipeline(key, write_turned(program, mapping_, turning, runtime_.target(), wide));
  }

  Runtime& runtime_;
  const Launch& launch_;
  Tiling tiling_;
  glsl::Mapping mapping_;
  Axes sides_;
};

}  // namespace streamdsl::detail::vulkan
