// The product of a square matrix, stored by rows, and a vector.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Sgemv {
  explicit Sgemv(const Trial& trial) : side(trial.size({.gpu = 16384, .cpu = 8192, .software = 1024})) {}

  [[nodiscard]] Work work() const { return bytes(a.size_bytes() + 2 * x.size_bytes()); }
  void check(Trial& trial, std::span<const float> y) const;

  std::size_t side;
  std::span<const float> a = random<float>(side * side, {.seed = 1});
  std::span<const float> x = random<float>(side, {.seed = 2});
};

}  // namespace bench
