// Finds the speed of waves across a unit square, from what a ring of receivers heard. It runs on the default device.
#pragma once

#include <functional>

#include <streamdsl/streamdsl.hpp>

#include "common/pixels.hpp"

namespace examples {

/// The speed of waves at each point of a square grid.
using SpeedMap = streamdsl::Stream<float, 2>;
/// The height of the surface, by time step, shot and receiver.
using Recordings = streamdsl::Stream<float, 3>;

struct Survey {
  /// With fewer steps for each point of a side, the fastest waves are unstable.
  static constexpr int least_steps_per_point = 3;

  int size;   ///< The points along each side.
  int shots;  ///< Each plucks the surface at another place.
  int steps;
};

/// A fast disc, a slow disc and a slow bar, where the speed is otherwise 1.
SpeedMap hidden_speeds(int size);

Recordings record_waves(const Survey& survey, const SpeedMap& speeds);

/// Starts from a speed of 1 everywhere. Each round reports its number, from 1, and the loss that it began with: the sum
/// of the squares of the recordings' errors.
SpeedMap recover_speeds(const Survey& survey, const Recordings& heard, int rounds,
                        const std::function<void(int round, float loss)>& report);

/// The root mean square of the difference.
float distance_between(const SpeedMap& first, const SpeedMap& second);

/// The two maps side by side, red where they are fast and blue where they are slow.
Pixels colour_speeds(const SpeedMap& left, const SpeedMap& right);

}  // namespace examples
