// Fits the model into the unit sphere, and points the camera at it.
#include "raytracer/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr sd::float3 model_colour{0.85f, 0.25f, 0.08f};
constexpr sd::float3 floor_colour{0.62f, 0.62f, 0.6f};
constexpr float floor_reach = 40;
constexpr float camera_distance = 4;

struct Sphere {
  sd::double3 centre;
  double radius = 0;
};

Sphere sphere_around(const Mesh& mesh) {
  sd::double3 low = mesh.at(0)[0];
  sd::double3 high = low;
  for (const Facet& facet : mesh) {
    for (const sd::double3& corner : facet) {
      low = sd::min(low, corner);
      high = sd::max(high, corner);
    }
  }
  Sphere sphere{(low + high) / 2.0};
  for (const Facet& facet : mesh) {
    for (const sd::double3& corner : facet) {
      sphere.radius = std::max(sphere.radius, sd::length(corner - sphere.centre));
    }
  }
  return sphere;
}

sd::float3 direction_at(double turn, double tilt) {
  constexpr double degree = std::numbers::pi / 180;
  const double level = std::cos(tilt * degree);
  return sd::cast<float>(
      sd::double3{level * std::sin(turn * degree), std::sin(tilt * degree), level * std::cos(turn * degree)});
}

}  // namespace

std::vector<Triangle> stage(const Mesh& mesh, bool z_is_up) {
  const Sphere sphere = sphere_around(mesh);
  if (!std::isnormal(sphere.radius)) {
    throw std::runtime_error("cannot scale the model: it is a single point, or too large to measure");
  }
  const auto place = [&](const sd::double3& corner) {
    const sd::float3 point = sd::cast<float>((corner - sphere.centre) / sphere.radius);
    return z_is_up ? sd::float3{point.x, point.z, -point.y} : point;
  };

  std::vector<Triangle> triangles;
  float bottom = 0;
  for (const Facet& facet : mesh) {
    const Triangle triangle{place(facet[0]), place(facet[1]), place(facet[2]), model_colour};
    bottom = std::min({bottom, triangle.a.y, triangle.b.y, triangle.c.y});
    triangles.push_back(triangle);
  }

  // The floor is a little lower, so that it does not show through a flat model.
  const auto floor_at = [&](float x, float z) { return sd::float3{x * floor_reach, bottom - 0.002f, z * floor_reach}; };
  triangles.push_back({floor_at(-1, -1), floor_at(-1, 1), floor_at(1, 1), floor_colour});
  triangles.push_back({floor_at(-1, -1), floor_at(1, 1), floor_at(1, -1), floor_colour});
  return triangles;
}

Shot shot_from(double turn, double tilt, int rows, int columns) {
  const float pixel_size = 2.1f / camera_distance / static_cast<float>(std::min(rows, columns));
  return {.eye = camera_distance * direction_at(turn, tilt),
          .forward = -direction_at(turn, tilt),
          .right = pixel_size * direction_at(turn + 90, 0),
          .down = pixel_size * direction_at(turn, tilt - 90),
          .to_sun = direction_at(turn - 60, 50)};
}

}  // namespace examples
