// Shows a segmentation as a picture.
#pragma once

#include <vector>

#include "common/image.hpp"

namespace examples {

/// Fills each region with its mean colour in `image`, and draws dark lines between regions.
Image paint_regions(Image image, const std::vector<int>& regions);

}  // namespace examples
