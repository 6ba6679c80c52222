// The product of a square matrix, stored by rows, and a vector.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Sgemv {
  static constexpr Sweep sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 26, .software = 1 << 20}};

  explicit Sgemv(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const {
    return bytes(a.size_bytes() + 2 * x.size_bytes()).with_transfers(a.size_bytes() + x.size_bytes(), x.size_bytes());
  }
  void check(Trial& trial, std::span<const float> y) const;

  std::size_t side;
  std::span<const float> a = random<float>(side * side, {.seed = 1});
  std::span<const float> x = random<float>(side, {.seed = 2});
};

}  // namespace bench
