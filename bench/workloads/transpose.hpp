// The transpose of a square matrix, a tile at a time through shared memory.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Transpose {
  static constexpr int tile_side = 32;
  static constexpr int group_rows = 8;  ///< Each instance moves tile_side / group_rows elements.
  static constexpr Sweep sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 26, .software = 1 << 20}};

  explicit Transpose(const Trial& trial) : side(trial.side()) {}

  [[nodiscard]] Work work() const {
    return bytes(2 * matrix.size_bytes()).with_transfers(matrix.size_bytes(), matrix.size_bytes());
  }
  void check(Trial& trial, std::span<const float> result) const;

  std::size_t side;
  std::span<const float> matrix = random<float>(side * side, {.seed = 1});
};

}  // namespace bench
