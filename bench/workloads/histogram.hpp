// Counts words or bytes into 256 bins, with the least contention and with the most.
#pragma once

#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

enum class Spread { uniform, equal };

template <class Sample>
struct Histogram {
  static constexpr int bins = 256;

  Histogram(const Trial& trial, Spread spread)
      : samples(random<Sample>(trial.size(), spread == Spread::uniform ? all_bins : one_bin)) {}

  [[nodiscard]] Work work() const {
    return bytes(samples.size_bytes()).with_transfers(samples.size_bytes(), bins * sizeof(std::uint32_t));
  }
  void check(Trial& trial, std::span<const std::uint32_t> counts) const;

  std::span<const Sample> samples;

 private:
  static constexpr Distribution all_bins{.seed = 1, .low = 0, .high = bins};
  static constexpr Distribution one_bin{.seed = 1, .low = 42, .high = 42};
};

}  // namespace bench
