// A sum and an inner product, each brought back to the host.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Reduction {
  static constexpr Sweep sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 27, .software = 1 << 22}};

  explicit Reduction(const Trial& trial) : count(trial.size()) {}

  std::size_t count;
  std::span<const float> x = random<float>(count, {.seed = 1});
};

struct Sum : Reduction {
  using Reduction::Reduction;

  [[nodiscard]] Work work() const { return bytes(x.size_bytes()).with_transfers(x.size_bytes(), 0); }
  void check(Trial& trial, float result) const;
};

struct Dot : Reduction {
  using Reduction::Reduction;

  [[nodiscard]] Work work() const { return bytes(2 * x.size_bytes()).with_transfers(2 * x.size_bytes(), 0); }
  void check(Trial& trial, float result) const;

  std::span<const float> y = random<float>(count, {.seed = 2});
};

}  // namespace bench
