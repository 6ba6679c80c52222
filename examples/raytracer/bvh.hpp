// A bounding volume hierarchy: built on the host, and traversed on the default device.
#pragma once

#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace examples {

struct Triangle {
  streamdsl::float3 a;
  streamdsl::float3 b;
  streamdsl::float3 c;
  streamdsl::float3 colour;
};

/// A box around some triangles. Each node is followed by its descendants, so a traversal needs no stack.
struct BvhNode {
  streamdsl::float3 low;
  streamdsl::float3 high;
  int begin;  ///< A leaf's first triangle.
  int end;    ///< One past its last. Other nodes have none.
  int skip;   ///< The first node after the descendants.
};

struct Ray {
  streamdsl::float3 origin;
  streamdsl::float3 direction;
};

struct Hit {
  float distance;  ///< In lengths of the ray's direction. It is infinite for a miss.
  int triangle;    ///< A position in Bvh::triangles, or -1 for a miss.
};

}  // namespace examples

STREAMDSL_STRUCT(examples::Triangle, a, b, c, colour);
STREAMDSL_STRUCT(examples::BvhNode, low, high, begin, end, skip);
STREAMDSL_STRUCT(examples::Ray, origin, direction);
STREAMDSL_STRUCT(examples::Hit, distance, triangle);

namespace examples {

struct Bvh {
  streamdsl::Stream<BvhNode> nodes;
  streamdsl::Stream<Triangle> triangles;  ///< In the order of the leaves.
};

Bvh build_bvh(std::vector<Triangle> triangles);

/// A shadow needs only to know whether anything is in the way, which is quicker to learn.
enum class Wanted { nearest_hit, any_hit };

void trace(const Bvh& bvh, const streamdsl::Stream<Ray, 2>& rays, Wanted wanted, streamdsl::Stream<Hit, 2>& hits);

}  // namespace examples
