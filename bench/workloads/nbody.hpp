// One step of an all-pairs gravity simulation: each body's velocity, from rest, with the others read in tiles.
#pragma once

#include <span>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct NBody {
  static constexpr int tile_size = 256;
  static constexpr float softening = 0.01f;
  static constexpr float time_step = 0.001f;
  static constexpr std::size_t flops_a_pair = 20;  ///< The customary count.
  static constexpr Sweep sweep{
      .full = {.gpu = 1 << 16, .cpu = 1 << 13, .software = 1 << 11}, .first = tile_size, .factor = 2};

  explicit NBody(const Trial& trial) : count(trial.size()) {}

  [[nodiscard]] Work work() const {
    return flops(flops_a_pair * count * count).with_transfers(bodies.size_bytes(), 3 * count * sizeof(float));
  }

  /// Takes x, y and z for each body.
  void check(Trial& trial, std::span<const float> velocities) const;

  std::size_t count;
  std::span<const float> bodies = random<float>(4 * count, {.low = 0, .high = 1});  ///< x, y, z and mass for each.
};

}  // namespace bench
