// Feeds a launch to its native code piece by piece: runs of neighbours, or whole groups.
#pragma once

#include <cstring>

#include "streamdsl/runtime/cpu/parallel.hpp"
#include "streamdsl/runtime/cpu/run_call.hpp"
#include "streamdsl/runtime/cpu/staging.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {

// A thread's scratch memory holds the kernel's own, a pointer for each parameter, and room to stage each.
class Runner {
 public:
  // With `redirected`, parameter 0 is an output that goes wherever run_instances is told.
  STREAMDSL_DETAIL_COLD explicit Runner(const Launch& launch, bool redirected = false)
      : launch_(launch), kernel_(*launch.kernel), program_(*kernel_.program), first_(redirected ? 1 : 0) {
    std::int64_t bytes = 0;
    bool contiguous = true;
    for (int number = first_; number < program_.parameter_count; ++number) {
      if (is_elementwise(role(number))) {
        bytes += launch.arguments[number].element_size;
        contiguous = contiguous && launch.arguments[number].is_contiguous();
      }
    }
    by_rows_ = kernel_.profile.uses_index || (!contiguous && launch.extents[last()] >= tuning::short_row);
    staged_count_ = program_.group.rank != 0
                        ? program_.group.product() / program_.group[last()] * padded_row()
                        : most(1, tuning::staging_bytes / most(bytes, 1) / kernel_.lanes) * kernel_.lanes;
    for (int number = first_; number < program_.parameter_count && number < 64; ++number) {
      const Region& region = launch.arguments[number];
      const bool packed =
          is_elementwise(role(number)) && (by_rows_ ? region.strides[last()] == 1 : region.is_contiguous());
      packed_ |= std::uint64_t{packed} << number;
    }
    is_one_piece_ = contiguous && !by_rows_;
    scratch_bytes_ = staging_offset() + aligned(bytes * staged_count_);
  }

  [[nodiscard]] std::int64_t scratch_bytes() const { return scratch_bytes_; }

  [[nodiscard]] bool is_worth_threads() const {
    const std::int64_t cost = most(kernel_.profile.cost, 1) * (kernel_.profile.loops ? tuning::loop_trips : 1);
    return launch_.extents.product() >= tuning::parallel_cost / cost;
  }

  [[nodiscard]] Axes group_counts() const {
    Axes counts = launch_.extents;
    for (int axis = 0; axis < counts.rank; ++axis) {
      counts[axis] = divide_up(counts[axis], program_.group[axis]);
    }
    return counts;
  }

  // Runs the instances numbered `first` to `end` in row-major order. `output` has room for one vector more.
  STREAMDSL_DETAIL_COLD void run_instances(std::int64_t first, std::int64_t end, std::byte* scratch,
                                           std::byte* output = nullptr) const {
    NativeCall call = blank_call(scratch);
    while (first < end) {
      const Axes position = position_of(first, launch_.extents);
      const std::int64_t count = piece_length(position, end - first);
      for (int axis = 0; axis < position.rank; ++axis) {
        call.index[axis] = static_cast<std::int32_t>(launch_.begin[axis] + position[axis]);
      }
      call.counts[last()] = static_cast<std::int32_t>(count);
      if (output != nullptr) {
        pointers(scratch)[0] = output;
        output += count * program_.resources[0].element_size;
      }
      move_piece(Direction::from_region, position, count, scratch);
      run_call(kernel_, call);
      move_piece(Direction::to_region, position, count, scratch);
      first += count;
    }
  }

  // Whether the kernel needs no indices and no staging. `call_for` is then all that a run of whole vectors takes.
  [[nodiscard]] bool is_one_piece() const { return is_one_piece_; }

  [[nodiscard]] NativeCall call_for(std::int64_t first, std::int64_t count, std::byte* scratch) const {
    NativeCall call{launch_.arguments, pointers(scratch), scratch};
    call.counts[last()] = static_cast<std::int32_t>(count);
    for (int number = first_; number < program_.parameter_count; ++number) {
      const Region& region = launch_.arguments[number];
      pointers(scratch)[number] =
          host_pointer<std::byte>(region.address + static_cast<std::uint64_t>(first * region.element_size));
    }
    return call;
  }

  STREAMDSL_DETAIL_COLD void run_group(std::int64_t number, std::byte* scratch) const {
    NativeCall call = blank_call(scratch);
    Axes corner = position_of(number, group_counts());
    Axes counts = corner;
    for (int axis = 0; axis < corner.rank; ++axis) {
      call.group_id[axis] = static_cast<std::int32_t>(corner[axis]);
      corner[axis] *= program_.group[axis];
      counts[axis] = least(program_.group[axis], launch_.extents[axis] - corner[axis]);
      call.index[axis] = static_cast<std::int32_t>(launch_.begin[axis] + corner[axis]);
      call.counts[axis] = static_cast<std::int32_t>(counts[axis]);
    }
    move_group(Direction::from_region, corner, counts, scratch);
    kernel_.run_native(call);
    move_group(Direction::to_region, corner, counts, scratch);
  }

 private:
  [[nodiscard]] ir::Role role(int number) const { return program_.resources[number].role; }
  [[nodiscard]] int last() const { return launch_.extents.rank - 1; }
  [[nodiscard]] std::int64_t padded_row() const { return round_up(program_.group[last()], kernel_.lanes); }

  [[nodiscard]] std::byte** pointers(std::byte* scratch) const {
    return reinterpret_cast<std::byte**>(scratch + aligned(kernel_.scratch_bytes));
  }

  [[nodiscard]] std::int64_t staging_offset() const {
    return aligned(kernel_.scratch_bytes) + aligned(program_.parameter_count * std::int64_t{sizeof(std::byte*)});
  }

  [[nodiscard]] bool moves(Direction direction, int number) const {
    return role(number) != (direction == Direction::from_region ? ir::Role::output : ir::Role::input);
  }

  [[nodiscard]] bool is_packed(int number) const { return number < 64 && (packed_ >> number & 1) != 0; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD NativeCall blank_call(std::byte* scratch) const {
    NativeCall call{launch_.arguments, pointers(scratch), scratch};
    for (int axis = 0; axis < launch_.extents.rank; ++axis) {
      call.domain[axis] = static_cast<std::int32_t>(launch_.extents[axis]);
    }
    return call;
  }

  // A piece is whole vectors, or else a last few instances, whose operands are all staged.
  [[nodiscard]] std::int64_t piece_length(const Axes& position, std::int64_t rest) const {
    std::int64_t count = least(rest, by_rows_ ? launch_.extents[last()] - position[last()] : max_extent);
    for (int number = first_; number < program_.parameter_count && count > staged_count_; ++number) {
      if (is_elementwise(role(number)) && !is_packed(number)) {
        count = staged_count_;
      }
    }
    return count < kernel_.lanes ? count : count & -std::int64_t{kernel_.lanes};
  }

  STREAMDSL_DETAIL_COLD void move_piece(Direction direction, const Axes& position, std::int64_t count,
                                        std::byte* scratch) const {
    std::byte* staged = scratch + staging_offset();
    for (int number = first_; number < program_.parameter_count; ++number) {
      if (!is_elementwise(role(number))) {
        continue;
      }
      const Region& region = launch_.arguments[number];
      const bool direct = count >= kernel_.lanes && is_packed(number);
      pointers(scratch)[number] = direct ? host_pointer<std::byte>(region.address_of(position)) : staged;
      if (!direct && moves(direction, number)) {
        stage(direction, region, position, count, staged);
      }
      staged += staged_count_ * region.element_size;
    }
  }

  // Instances past the domain read zeros.
  STREAMDSL_DETAIL_COLD void move_group(Direction direction, const Axes& corner, const Axes& counts,
                                        std::byte* scratch) const {
    std::byte* staged = scratch + staging_offset();
    for (int number = 0; number < program_.parameter_count; ++number) {
      if (!is_elementwise(role(number))) {
        continue;
      }
      const Region part = launch_.arguments[number].box(corner, counts);
      pointers(scratch)[number] = staged;
      if (direction == Direction::from_region && counts != program_.group) {
        std::memset(staged, 0, static_cast<std::size_t>(staged_count_ * part.element_size));
      }
      Axes padded = program_.group;
      padded[last()] = padded_row();
      const Region packed = Region::dense(host_address(staged), part.element_size, padded);
      Axes position = Axes::filled(counts.rank, 0);
      for (std::int64_t row = moves(direction, number) ? part.size() / counts[last()] : 0; row > 0; --row) {
        stage_row(direction, part, position, counts[last()], host_pointer<std::byte>(packed.address_of(position)));
        next_row(position, counts);
      }
      staged += staged_count_ * part.element_size;
    }
  }

  const Launch& launch_;
  const KernelInfo& kernel_;
  const ir::Program& program_;
  int first_;
  bool by_rows_ = false;
  bool is_one_piece_ = false;
  std::uint64_t packed_ = 0;  // A bit for each parameter that needs no staging.
  std::int64_t staged_count_ = 0;
  std::int64_t scratch_bytes_ = 0;
};

}  // namespace streamdsl::detail::cpu
