// Blur and edge detection, on the default device.
#pragma once

#include "common/image.hpp"

namespace examples {

/// A Gaussian blur whose standard deviation is `sigma` pixels. A transparent pixel lends no colour to its neighbours.
Image blur(const Image& image, float sigma);

/// A grey picture of the Sobel gradient of the brightness over black. The strongest edge is white, unless it is faint.
Image find_edges(const Image& image);

}  // namespace examples
