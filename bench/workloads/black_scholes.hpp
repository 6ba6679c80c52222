// The prices of European calls and puts: a logarithm, a root, an exponential and two error functions an option.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

template <class T>
struct BlackScholes {
  static constexpr T rate = T(0.02);
  static constexpr T volatility = T(0.3);
  static constexpr T drift = rate + volatility * volatility / 2;
  static constexpr T root_half = T(0.70710678118654752440);
  static constexpr Sweep sweep{.full = {.gpu = 1 << 25, .cpu = 1 << 22, .software = 1 << 18}};

  explicit BlackScholes(const Trial& trial) : count(trial.size()) {}

  [[nodiscard]] Work work() const {
    return bytes(5 * spots.size_bytes()).with_transfers(3 * spots.size_bytes(), 2 * spots.size_bytes());
  }
  void check(Trial& trial, std::span<const T> calls, std::span<const T> puts) const;

  std::size_t count;
  std::span<const T> spots = random<T>(count, {.seed = 1, .low = 5, .high = 30});
  std::span<const T> strikes = random<T>(count, {.seed = 2, .low = 1, .high = 100});
  std::span<const T> years = random<T>(count, {.seed = 3, .low = 0.25, .high = 10});
};

}  // namespace bench
