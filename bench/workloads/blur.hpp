// The mean of three neighbours across, and then of three such means down. The edges clamp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

constexpr Sweep blur_sweep{.full = {.gpu = 1 << 26, .cpu = 1 << 24, .software = 1 << 18}, .first = 1 << 12};

template <class T>
struct Blur {
  explicit Blur(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const {
    return bytes(2 * image.size_bytes()).with_transfers(image.size_bytes(), image.size_bytes());
  }

  void check(Trial& trial, std::span<const T> result) const {
    const auto mean_around = [&](std::size_t middle, const auto& at) {
      return (at(std::max<std::size_t>(middle, 1) - 1) + at(middle) + at(std::min(middle + 1, side - 1))) / 3;
    };
    trial.check(count_wrong(result, 2e-3, [&](std::size_t i) {
      return mean_around(i / side, [&](std::size_t row) {
        return mean_around(i % side, [&](std::size_t column) { return image[row * side + column]; });
      });
    }));
  }

  std::size_t side;
  // Samples have 12 bits, so that a peer may add them in 16.
  std::span<const T> image = random<T>(side * side, {.seed = 1, .low = 0, .high = 4096});
};

}  // namespace bench
