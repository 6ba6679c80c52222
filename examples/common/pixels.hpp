// Turns a stream of colours into a picture.
#pragma once

#include <streamdsl/streamdsl.hpp>

#include "common/image.hpp"

namespace examples {

/// Red, green and blue, each from 0 to 1.
using Pixels = streamdsl::Stream<streamdsl::float3, 2>;

inline Image to_image(const Pixels& pixels) {
  Image image{static_cast<int>(pixels.extent(0)), static_cast<int>(pixels.extent(1)), std::vector<Plane>(3), {}};
  for (const streamdsl::float3& colour : pixels.to_vector()) {
    image.colours[0].push_back(colour.x);
    image.colours[1].push_back(colour.y);
    image.colours[2].push_back(colour.z);
  }
  return image;
}

}  // namespace examples
