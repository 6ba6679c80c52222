// A model as a list of triangles, and the places that one comes from.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include <streamdsl/core/vec.hpp>

namespace examples {

/// In double, because a surveyed model can be small and far from the origin.
using Facet = std::array<streamdsl::double3, 3>;
using Mesh = std::vector<Facet>;

/// The faces of a Wavefront OBJ file. Normals, textures, materials, groups, lines and points are passed over.
Mesh read_obj(const std::filesystem::path& path);

/// Cuts a polygon, which need not be convex, into triangles.
Mesh triangulate(std::vector<streamdsl::double3> polygon);

/// A tube tied in a knot.
Mesh sample_mesh();

}  // namespace examples
