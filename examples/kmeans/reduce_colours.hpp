// Repaints a picture in a few colours.
#pragma once

#include <cstddef>

#include "common/image.hpp"

namespace examples {

/// At most `count` colours, after at most `steps` steps of k-means. Grey stays grey, and alpha is kept as it is.
/// A pixel counts in proportion to its alpha.
Image reduce_colours(Image picture, int count, int steps);

/// How many different colours the picture has at 8 bits a channel, whatever their alpha.
std::size_t count_colours(const Image& picture);

}  // namespace examples
