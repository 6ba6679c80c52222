// Small launches that each depend on the one before, so that the time is the cost of one launch.
#pragma once

#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

/// Each launch adds one to every element.
struct LaunchChain {
  static constexpr unsigned count = 256;
  static constexpr unsigned graph_length = 1000;  ///< So a graph's milliseconds are one launch's microseconds.

  void check(Trial& trial, std::span<const std::uint32_t> result, std::uint32_t launches) const;

  std::span<const std::uint32_t> start = random<std::uint32_t>(count, {.low = 0, .high = 1e9});
};

}  // namespace bench
