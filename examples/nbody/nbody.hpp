// Bodies that move under each other's gravity, whose constant is 1.
#pragma once

#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace examples {

class NBodySystem {
 public:
  /// Bodies at a distance r attract as if at sqrt(r^2 + softening^2), which keeps close passes finite.
  static constexpr float softening = 0.1f;

  /// A body is its position, with its mass in `w`.
  NBodySystem(const std::vector<streamdsl::float4>& bodies, const std::vector<streamdsl::float3>& velocities);

  /// Takes one leapfrog step, without waiting for the device.
  void step(float time);

  /// Kinetic plus potential energy, which exact motion would conserve.
  [[nodiscard]] float energy() const;

  [[nodiscard]] const streamdsl::Stream<streamdsl::float4>& bodies() const { return bodies_; }
  [[nodiscard]] const streamdsl::Stream<streamdsl::float3>& velocities() const { return velocities_; }

 private:
  streamdsl::Stream<streamdsl::float4> bodies_;
  streamdsl::Stream<streamdsl::float3> velocities_;
  streamdsl::Stream<streamdsl::float3> accelerations_;
  streamdsl::Stream<float> potentials_;
};

}  // namespace examples
