// A 5x5 convolution of a square picture, whose edges clamp.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Convolution {
  static constexpr int width = 5;
  static constexpr int radius = width / 2;
  static constexpr Sweep sweep{.full = {.gpu = 1 << 26, .cpu = 1 << 24, .software = 1 << 18}};

  explicit Convolution(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const {
    return bytes(2 * image.size_bytes()).with_transfers(image.size_bytes(), image.size_bytes());
  }
  void check(Trial& trial, std::span<const float> result) const;

  std::size_t side;
  std::span<const float> image = random<float>(side * side, {.seed = 1});
  std::span<const float> weights = random<float>(width * width, {.seed = 2});
};

}  // namespace bench
