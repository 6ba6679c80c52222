// Halves the triangles again and again, across the axis on which their centres spread most.
#include <algorithm>
#include <limits>
#include <span>

#include "raytracer/bvh.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int largest_leaf = 4;
constexpr float unbounded = std::numeric_limits<float>::infinity();

struct Box {
  sd::float3 low{unbounded, unbounded, unbounded};
  sd::float3 high{-unbounded, -unbounded, -unbounded};

  void include(const sd::float3& point) {
    low = sd::min(low, point);
    high = sd::max(high, point);
  }
};

// The margin keeps a ray that grazes the box from missing it through rounding.
Box box_around(std::span<const Triangle> triangles) {
  Box box;
  for (const Triangle& triangle : triangles) {
    box.include(triangle.a);
    box.include(triangle.b);
    box.include(triangle.c);
  }
  const float margin = 1e-5f * sd::length(sd::max(sd::abs(box.low), sd::abs(box.high)));
  return {box.low - margin, box.high + margin};
}

sd::float3 centre_of(const Triangle& triangle) {
  return (triangle.a + triangle.b + triangle.c) / 3.f;
}

void halve(std::span<Triangle> triangles) {
  Box centres;
  for (const Triangle& triangle : triangles) {
    centres.include(centre_of(triangle));
  }
  const sd::float3 spread = centres.high - centres.low;
  const float widest = std::max({spread.x, spread.y, spread.z});
  const auto position = [&](const Triangle& triangle) {
    const sd::float3 centre = centre_of(triangle);
    return widest == spread.x ? centre.x : widest == spread.y ? centre.y : centre.z;
  };
  std::ranges::nth_element(triangles, triangles.begin() + std::ssize(triangles) / 2, {}, position);
}

// Returns the size of the first part. Large triangles, such as a floor's, go apart: they would swell every box above.
int divide(std::span<Triangle> triangles, const Box& box) {
  const float diagonal = sd::length(box.high - box.low);
  const auto is_small = [&](const Triangle& triangle) {
    return std::max(sd::length(triangle.b - triangle.a), sd::length(triangle.c - triangle.a)) < diagonal / 2;
  };
  const auto small_count = std::partition(triangles.begin(), triangles.end(), is_small) - triangles.begin();
  if (small_count > 0 && small_count < std::ssize(triangles)) {
    return static_cast<int>(small_count);
  }
  halve(triangles);
  return static_cast<int>(triangles.size() / 2);
}

void add_subtree(std::vector<BvhNode>& nodes, std::vector<Triangle>& triangles, int begin, int end) {
  const std::span<Triangle> own(triangles.begin() + begin, triangles.begin() + end);
  const Box box = box_around(own);
  const bool is_leaf = end - begin <= largest_leaf;
  const std::size_t root = nodes.size();
  nodes.push_back({box.low, box.high, begin, is_leaf ? end : begin, 0});
  if (!is_leaf) {
    const int middle = begin + divide(own, box);
    add_subtree(nodes, triangles, begin, middle);
    add_subtree(nodes, triangles, middle, end);
  }
  nodes[root].skip = static_cast<int>(nodes.size());
}

}  // namespace

Bvh build_bvh(std::vector<Triangle> triangles) {
  std::vector<BvhNode> nodes;
  add_subtree(nodes, triangles, 0, static_cast<int>(triangles.size()));
  return {sd::Stream<BvhNode>(nodes), sd::Stream<Triangle>(triangles)};
}

}  // namespace examples
