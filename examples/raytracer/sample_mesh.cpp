// Builds the sample model: a tube around a curve that winds on a torus.
#include <cmath>
#include <numbers>
#include <streamdsl/streamdsl.hpp>

#include "raytracer/mesh.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int rings = 400;
constexpr int sides = 40;
constexpr double tube_radius = 0.36;
constexpr double full_turn = 2 * std::numbers::pi;

sd::double3 on_curve(int ring) {
  const double angle = full_turn * ring / rings;
  const double radius = 2 + 0.8 * std::cos(5 * angle);
  return {radius * std::cos(2 * angle), 0.9 * std::sin(5 * angle), radius * std::sin(2 * angle)};
}

sd::double3 on_tube(int ring, int side) {
  const sd::double3 along = sd::normalize(on_curve(ring + 1) - on_curve(ring - 1));
  const sd::double3 across = sd::normalize(sd::cross(along, sd::double3{0, 1, 0}));
  const double angle = full_turn * side / sides;
  return on_curve(ring) + tube_radius * (std::cos(angle) * across + std::sin(angle) * sd::cross(along, across));
}

}  // namespace

Mesh sample_mesh() {
  Mesh mesh;
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      mesh.push_back({on_tube(ring, side), on_tube(ring + 1, side), on_tube(ring + 1, side + 1)});
      mesh.push_back({on_tube(ring, side), on_tube(ring + 1, side + 1), on_tube(ring, side + 1)});
    }
  }
  return mesh;
}

}  // namespace examples
