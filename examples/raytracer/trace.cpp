// Walks the hierarchy, one ray an instance. The tests of boxes and triangles are ordinary constexpr functions.
#include <limits>

#include "raytracer/bvh.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

// A ray is in a box from when it has entered the slabs of all three axes until it leaves one.
constexpr auto reaches_box(const auto& origin, const auto& inverse_direction, const auto& node, const auto& limit) {
  auto to_low = (node.low - origin) * inverse_direction;
  auto to_high = (node.high - origin) * inverse_direction;
  auto enters = sd::min(to_low, to_high);
  auto leaves = sd::max(to_low, to_high);
  return sd::max(sd::max(enters.x, enters.y), sd::max(enters.z, 0.f)) <=
         sd::min(sd::min(leaves.x, leaves.y), sd::min(leaves.z, limit));
}

// Möller and Trumbore's method solves origin + distance * direction = a + u * (b - a) + v * (c - a).
constexpr auto distance_to_triangle(const auto& ray, const auto& triangle) {
  constexpr float overlap = 1e-5f;  // So that rounding opens no cracks between neighbours.
  auto first_edge = triangle.b - triangle.a;
  auto second_edge = triangle.c - triangle.a;
  auto offset = ray.origin - triangle.a;
  auto p = sd::cross(ray.direction, second_edge);
  auto q = sd::cross(offset, first_edge);
  auto scale = 1.f / sd::dot(first_edge, p);
  auto u = scale * sd::dot(offset, p);
  auto v = scale * sd::dot(ray.direction, q);
  auto distance = scale * sd::dot(second_edge, q);
  return sd::select(u >= -overlap && v >= -overlap && u + v <= 1 + overlap && distance > 0.f, distance, infinity);
}

constexpr auto traverse = sd::kernel([](sd::Instance it, sd::Gather<BvhNode> nodes, sd::Gather<Triangle> triangles,
                                        sd::In<Ray> ray, sd::Uniform<bool> any_will_do, sd::Out<Hit> hit) {
  auto inverse_direction = 1.f / ray.direction;
  auto nearest = it.var(Hit{infinity, -1});
  auto next = it.var(0);
  auto unfinished = [&] { return next < nodes.extent(0) && !(any_will_do && nearest.triangle >= 0); };
  sd::while_(unfinished, [&] {
    auto node = nodes(next);
    auto reached = reaches_box(ray.origin, inverse_direction, node, nearest.distance);
    for (auto index : it.range(node.begin, sd::select(reached, node.end, node.begin))) {
      auto distance = distance_to_triangle(ray, triangles(index));
      sd::if_(distance < nearest.distance, [&] { nearest = sd::make<Hit>(distance, index); });
    }
    next = sd::select(reached, next + 1, node.skip);
  });
  hit = nearest;
});

}  // namespace

void trace(const Bvh& bvh, const sd::Stream<Ray, 2>& rays, Wanted wanted, sd::Stream<Hit, 2>& hits) {
  traverse(bvh.nodes, bvh.triangles, rays, wanted == Wanted::any_hit, hits);
}

}  // namespace examples
