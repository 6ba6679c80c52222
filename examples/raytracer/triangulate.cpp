// Ear clipping: cuts off, again and again, a convex corner whose triangle holds no other corner.
#include <algorithm>
#include <streamdsl/streamdsl.hpp>

#include "raytracer/mesh.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

using Polygon = std::vector<sd::double3>;

sd::double3 normal_of(const Polygon& polygon) {
  sd::double3 normal;
  for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
    normal = normal + sd::cross(polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0]);
  }
  return normal;
}

Facet facet_at(const Polygon& polygon, std::size_t corner) {
  const std::size_t size = polygon.size();
  return {polygon[(corner + size - 1) % size], polygon[corner], polygon[(corner + 1) % size]};
}

bool is_ear(const Facet& facet, const Polygon& polygon, const sd::double3& normal) {
  const auto is_left_of_edge = [&](const sd::double3& point, std::size_t edge) {
    return sd::dot(sd::cross(facet[(edge + 1) % 3] - facet[edge], point - facet[edge]), normal) >= 0;
  };
  const auto intrudes = [&](const sd::double3& point) {
    return std::count(facet.begin(), facet.end(), point) == 0 && is_left_of_edge(point, 0) &&
           is_left_of_edge(point, 1) && is_left_of_edge(point, 2);
  };
  return is_left_of_edge(facet[2], 0) && std::ranges::none_of(polygon, intrudes);
}

}  // namespace

Mesh triangulate(Polygon polygon) {
  const sd::double3 normal = normal_of(polygon);
  Mesh mesh;
  while (polygon.size() >= 3) {
    // A polygon that crosses itself may have no ear, and then loses its last corner.
    std::size_t corner = 1;
    while (corner + 1 < polygon.size() && !is_ear(facet_at(polygon, corner), polygon, normal)) {
      ++corner;
    }
    mesh.push_back(facet_at(polygon, corner));
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(corner));
  }
  return mesh;
}

}  // namespace examples
