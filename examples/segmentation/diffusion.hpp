// Smoothing that keeps edges, on the default device.
#pragma once

#include "common/image.hpp"
#include "common/pixels.hpp"

namespace examples {

/// The picture as it looks on a grey ground.
Pixels opaque_pixels(const Image& image);

/// Perona-Malik diffusion. Differences between neighbours even out if they are below `contrast`, and last if they are
/// well above it. A difference is the root mean square over red, green and blue.
Pixels diffuse(Pixels pixels, int steps, float contrast);

}  // namespace examples
