// Feeds a launch with a transposed or permuted operand to its native code, in tiles that fit a cache.
#pragma once

#include "streamdsl/backend/tiling.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"
#include "streamdsl/runtime/cpu/stage_box.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t tile_bytes = 32768;  // For all of a kernel's operands.
}  // namespace tuning

// A thread's scratch memory holds the kernel's own, a pointer for each parameter, and a tile of each operand. A kernel
// that asks for its index runs on a tile's rows one by one, and any other on the whole tile at once.
class TileRunner {
 public:
  STREAMDSL_DETAIL_COLD explicit TileRunner(const Launch& launch)
      : launch_(launch), kernel_(*launch.kernel), program_(*kernel_.program), counts_(launch.extents) {
    std::int64_t bytes = 0;
    for (int number = 0; number < program_.parameter_count; ++number) {
      bytes += is_elementwise(role(number)) ? launch.arguments[number].element_size : 0;
    }
    const Tiling tiling(launch);
    sides_ = tiling.sides(floor_power_of_two(most(tuning::tile_bytes / bytes, kernel_.lanes)));
    order_ = kernel_.profile.uses_index ? memory_order(Region::dense(0, 1, counts_)) : tiling.own_order;
    for (int axis = 0; axis <= last(); ++axis) {
      counts_[axis] = divide_up(counts_[axis], sides_[axis]);
    }
    room_ = padded(sides_).product();
    tiles_offset_ = aligned(kernel_.scratch_bytes) + aligned(program_.parameter_count * std::int64_t{sizeof(void*)});
    scratch_bytes_ = tiles_offset_ + bytes * room_;
  }

  [[nodiscard]] std::int64_t scratch_bytes() const { return scratch_bytes_; }
  [[nodiscard]] std::int64_t tile_count() const { return counts_.product(); }

  STREAMDSL_DETAIL_COLD void run_tile(std::int64_t number, std::byte* scratch) const {
    Axes corner = position_of(number, counts_);
    Axes extents = corner;
    for (int axis = 0; axis <= last(); ++axis) {
      corner[axis] *= sides_[axis];
      extents[axis] = least(sides_[axis], launch_.extents[axis] - corner[axis]);
    }
    move(Direction::from_region, corner, extents, scratch);
    run_rows(corner, extents, scratch);
    move(Direction::to_region, corner, extents, scratch);
  }

 private:
  [[nodiscard]] ir::Role role(int number) const { return program_.resources[number].role; }
  [[nodiscard]] int last() const { return counts_.rank - 1; }

  // Native code runs whole vectors.
  [[nodiscard]] Axes padded(Axes extents) const {
    extents[last()] = round_up(extents[last()], kernel_.profile.uses_index ? kernel_.lanes : 1);
    return extents;
  }

  STREAMDSL_DETAIL_COLD void move(Direction direction, const Axes& corner, const Axes& extents,
                                  std::byte* scratch) const {
    std::byte* tile = scratch + tiles_offset_;
    for (int number = 0; number < program_.parameter_count; ++number) {
      if (is_elementwise(role(number))) {
        const Region part = launch_.arguments[number].box(corner, extents).permuted(order_);
        Region packed = Region::dense(host_address(tile), part.element_size, padded(part.extents));
        packed.extents = part.extents;
        if (role(number) != (direction == Direction::from_region ? ir::Role::output : ir::Role::input)) {
          stage_box(direction, part, packed);
        }
        tile += room_ * part.element_size;
      }
    }
  }

  STREAMDSL_DETAIL_COLD void run_rows(const Axes& corner, const Axes& extents, std::byte* scratch) const {
    auto** const pointers = reinterpret_cast<std::byte**>(scratch + aligned(kernel_.scratch_bytes));
    NativeCall call{launch_.arguments, pointers, scratch};
    const std::int64_t length = kernel_.profile.uses_index ? extents[last()] : extents.product();
    call.counts[last()] = static_cast<std::int32_t>(length);
    Axes position = Axes::filled(extents.rank, 0);
    for (std::int64_t row = 0; row < extents.product() / length; ++row, next_row(position, extents)) {
      for (int axis = 0; axis <= last(); ++axis) {
        call.index[axis] = static_cast<std::int32_t>(launch_.begin[axis] + corner[axis] + position[axis]);
        call.domain[axis] = static_cast<std::int32_t>(launch_.extents[axis]);
      }
      std::byte* tile = scratch + tiles_offset_;
      for (int number = 0; number < program_.parameter_count; ++number) {
        const std::int64_t size = is_elementwise(role(number)) ? launch_.arguments[number].element_size : 0;
        pointers[number] = tile + row * round_up(length, kernel_.lanes) * size;
        tile += room_ * size;
      }
      kernel_.run_native(call);
    }
  }

  const Launch& launch_;
  const KernelInfo& kernel_;
  const ir::Program& program_;
  Axes counts_;  // Of tiles.
  Axes sides_;
  Axes order_;             // Of the axes in the packed tiles.
  std::int64_t room_ = 0;  // In the elements of one of those.
  std::int64_t tiles_offset_ = 0;
  std::int64_t scratch_bytes_ = 0;
};

}  // namespace streamdsl::detail::cpu
