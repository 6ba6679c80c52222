// The product of two square matrices, stored by rows.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Matmul {
  explicit Matmul(const Trial& trial) : side(trial.size({.gpu = 4096, .cpu = 512, .software = 128})) {}

  [[nodiscard]] Work work() const { return flops(2 * side * side * side); }
  void check(Trial& trial, std::span<const float> c) const;

  std::size_t side;
  std::span<const float> a = random<float>(side * side, {.seed = 1});
  std::span<const float> b = random<float>(side * side, {.seed = 2});
};

}  // namespace bench
