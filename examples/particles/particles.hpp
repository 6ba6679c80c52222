// Particles that a kernel moves and a renderer draws, in the same memory.
#pragma once

#include <cstdint>
#include <vector>

#include "common/image.hpp"
#include "particles/gpu.hpp"

namespace examples {

/// The picture runs from -1 to 1, with y downwards.
struct Particle {
  float x;
  float y;
};

/// In each frame, a particle at radius r turns about the centre by orbit_speed / (r + core_radius) radians.
inline constexpr float orbit_speed = 0.05f;
inline constexpr float core_radius = 0.25f;

/// Moves and draws the particles for at least one frame, and returns the last picture, `size` pixels square.
Image animate(Gpu& gpu, const std::vector<Particle>& particles, std::uint64_t frames, std::uint32_t size);

}  // namespace examples
