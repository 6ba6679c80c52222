// Escape counts of the Mandelbrot set: a loop whose length differs from one pixel to the next.
#pragma once

#include <span>

#include "harness/trial.hpp"

namespace bench {

struct Mandelbrot {
  static constexpr int limit = 256;
  static constexpr float left = -2;
  static constexpr float top = -1.25f;

  explicit Mandelbrot(const Trial& trial) : side(trial.size({.gpu = 4096, .cpu = 1024, .software = 256})) {}

  void check(Trial& trial, std::span<const int> counts) const;

  std::size_t side;
  float step = 2.5f / static_cast<float>(side);
};

}  // namespace bench
