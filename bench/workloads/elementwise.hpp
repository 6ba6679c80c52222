// The four kernels of the STREAM benchmark, whose speed is that of memory.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

enum class Operation { copy, scale, add, triad };

constexpr bool reads_both(Operation operation) {
  return operation == Operation::add || operation == Operation::triad;
}

struct Elementwise {
  static constexpr float factor = 3;
  static constexpr Sweep sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 26, .software = 1 << 22}};

  Elementwise(std::size_t size, Operation chosen) : operation(chosen), count(size) {}

  [[nodiscard]] Work work() const {
    const std::size_t read = x.size_bytes() + y.size_bytes();
    return bytes(read + x.size_bytes()).with_transfers(read, x.size_bytes());
  }
  void check(Trial& trial, std::span<const float> result) const;

  Operation operation;
  std::size_t count;
  std::span<const float> x = random<float>(count, {.seed = 1});
  std::span<const float> y = random<float>(reads_both(operation) ? count : 0, {.seed = 2});
};

/// The library's triad on whole float streams, which the triads on views are compared with.
void dense_triad(Trial& trial, std::size_t count);

}  // namespace bench
