// Makes a picture of a scene, on the default device.
#pragma once

#include "common/pixels.hpp"
#include "raytracer/bvh.hpp"

namespace examples {

/// The camera and the light.
struct Shot {
  streamdsl::float3 eye;
  streamdsl::float3 forward;  ///< From the eye to the middle of the picture.
  streamdsl::float3 right;    ///< From one pixel to the next in its row.
  streamdsl::float3 down;     ///< From one pixel to the next in its column.
  streamdsl::float3 to_sun;   ///< Of length 1.
};

/// Each pixel is the mean of a grid of `samples` by `samples` rays.
Pixels render(const Bvh& bvh, const Shot& shot, int rows, int columns, int samples);

}  // namespace examples

STREAMDSL_STRUCT(examples::Shot, eye, forward, right, down, to_sun);
