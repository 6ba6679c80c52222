// Arranges a model and a camera, so that any model is in view.
#pragma once

#include <vector>

#include "raytracer/bvh.hpp"
#include "raytracer/mesh.hpp"
#include "raytracer/render.hpp"

namespace examples {

/// The model on a floor, scaled to fit the sphere of radius 1 at the origin. In the scene, y is up.
std::vector<Triangle> stage(const Mesh& mesh, bool z_is_up);

/// Looks at that sphere, with the sun to the left. The angles are in degrees, and at 0 the camera is on the z axis.
Shot shot_from(double turn, double tilt, int rows, int columns);

}  // namespace examples
