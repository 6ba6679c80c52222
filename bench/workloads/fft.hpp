// A batch of complex transforms of length 1024, out of place.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct FftBatch {
  static constexpr std::size_t length = 1024;
  static constexpr Sweep sweep{.full = {.gpu = 1 << 27, .cpu = 1 << 21, .software = 1 << 16}, .first = length};

  explicit FftBatch(const Trial& trial) : rows(trial.size() / length) {}

  [[nodiscard]] Work work() const {
    return bytes(2 * parts.size_bytes()).with_transfers(parts.size_bytes(), parts.size_bytes());
  }
  void check(Trial& trial, std::span<const float> spectra) const;

  std::size_t rows;
  std::span<const float> parts = random<float>(2 * rows * length, {.seed = 1});  ///< Real and imaginary, in turn.
};

}  // namespace bench
