// The prices of European calls and puts: a logarithm, a root, an exponential and two error functions an option.
#pragma once

#include <cmath>
#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"
#include "workloads/libmvec.hpp"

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
  void price_with_libmvec(T* calls, T* puts) const;

  // Always inlined, so that each loop compiles it with the flags of its own file.
  [[gnu::always_inline]] void price(std::size_t i, T* calls, T* puts) const {
    const T spread = volatility * std::sqrt(years[i]);
    const T d = (std::log(spots[i] / strikes[i]) + drift * years[i]) / spread;
    const T discounted = strikes[i] * std::exp(-rate * years[i]);
    const T call = spots[i] * (T(0.5) + T(0.5) * std::erf(d * root_half)) -
                   discounted * (T(0.5) + T(0.5) * std::erf((d - spread) * root_half));
    puts[i] = call - spots[i] + discounted;
    calls[i] = call;
  }

  std::size_t count;
  std::span<const T> spots = random<T>(count, {.seed = 1, .low = 5, .high = 30});
  std::span<const T> strikes = random<T>(count, {.seed = 2, .low = 1, .high = 100});
  std::span<const T> years = random<T>(count, {.seed = 3, .low = 0.25, .high = 10});
};

}  // namespace bench
