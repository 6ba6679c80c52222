// Copies between a device and ordinary pageable memory, such as a std::vector's.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Transfer {
  static constexpr Sweep sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 26, .software = 1 << 24}};

  explicit Transfer(const Trial& trial) : count(trial.size()) {}

  [[nodiscard]] Work work() const { return bytes(values.size_bytes()); }
  void check(Trial& trial, std::span<const float> result) const;

  std::size_t count;
  std::span<const float> values = random<float>(count, {.seed = 1});
};

}  // namespace bench
