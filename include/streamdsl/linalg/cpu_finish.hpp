// Finishes a box of a product on the CPU, while its sums are still in the cache.
#pragma once

#include <cstring>

#include "streamdsl/linalg/product.hpp"
#include "streamdsl/runtime/cpu/runner.hpp"

namespace streamdsl::detail::cpu {

class Finisher {
 public:
  STREAMDSL_DETAIL_COLD Finisher(const Launch& finish, std::int64_t sum_bytes) : finish_(finish) {
    const Scratch room(arguments_bytes_);
    const Launch whole = part(room.data(), finish.begin, Region::dense(0, sum_bytes, finish.extents));
    scratch_bytes_ = arguments_bytes_ + Runner(whole).scratch_bytes();
  }

  [[nodiscard]] std::int64_t scratch_bytes() const { return scratch_bytes_; }

  STREAMDSL_DETAIL_COLD void run(const Axes& corner, const Region& sums, std::byte* scratch) const {
    const Launch box = part(scratch, corner, sums);
    Runner(box).run_instances(0, sums.size(), scratch + arguments_bytes_);
  }

 private:
  Launch part(std::byte* room, const Axes& corner, const Region& sums) const {
    const ir::Program& program = *finish_.kernel->program;
    auto* const arguments = reinterpret_cast<Region*>(room);
    for (int number = 0; number < program.parameter_count; ++number) {
      const Region& whole = finish_.arguments[number];
      arguments[number] = number == product_parameter                      ? sums
                          : is_elementwise(program.resources[number].role) ? whole.box(corner, sums.extents)
                                                                           : whole;
    }
    return {finish_.kernel, corner, sums.extents, arguments};
  }

  const Launch& finish_;
  std::int64_t arguments_bytes_ = aligned(finish_.kernel->program->parameter_count * std::int64_t{sizeof(Region)});
  std::int64_t scratch_bytes_ = 0;
};

}  // namespace streamdsl::detail::cpu
