// A generated picture, so that the image examples run with no arguments.
#pragma once

#include "common/image.hpp"

namespace examples {

/// Three overlapping discs of colour on a chequered ground.
Image sample_picture();

}  // namespace examples
