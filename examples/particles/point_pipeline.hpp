// The graphics pipeline that draws each vertex as a faint point of light.
#pragma once

#include <cstdint>

#include "particles/gpu.hpp"

namespace examples {

/// A vertex is two floats, from -1 to 1. The picture is `size` pixels square.
VkPipeline make_point_pipeline(Gpu& gpu, VkRenderPass pass, std::uint32_t size);

}  // namespace examples
