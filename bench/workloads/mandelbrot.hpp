// Escape counts of the Mandelbrot set: a loop whose length differs from one pixel to the next.
#pragma once

#include <span>

#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Mandelbrot {
  static constexpr int limit = 256;
  static constexpr float left = -2;
  static constexpr float top = -1.25f;
  static constexpr Sweep sweep{.full = {.gpu = 1 << 24, .cpu = 1 << 20, .software = 1 << 16}, .first = 1 << 12};

  explicit Mandelbrot(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const { return Work{}.with_transfers(0, side * side * sizeof(int)); }
  void check(Trial& trial, std::span<const int> counts) const;

  std::size_t side;
  float step = 2.5f / static_cast<float>(side);
};

}  // namespace bench
