// The product of two square matrices, stored by rows.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Matmul {
  static constexpr Sweep sweep{.full = {.gpu = 1 << 24, .cpu = 1 << 18, .software = 1 << 14}, .first = 1 << 8};

  explicit Matmul(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const {
    return flops(2 * side * side * side).with_transfers(2 * a.size_bytes(), a.size_bytes());
  }
  void check(Trial& trial, std::span<const float> c) const;

  std::size_t side;
  std::span<const float> a = random<float>(side * side, {.seed = 1});
  std::span<const float> b = random<float>(side * side, {.seed = 2});
};

}  // namespace bench
