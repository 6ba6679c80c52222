// Seeded region growing, on the default device.
#pragma once

#include <vector>

#include "common/pixels.hpp"
#include "segmentation/seeds.hpp"

namespace examples {

/// Gives each pixel the region of the seed with the cheapest path to it, or the lowest region in a tie.
/// A step to one of the four neighbours costs the squared change of colour, so that an edge is dearer than a slope of
/// the same height. It costs 2^-20 more, so that distance decides on flat ground.
streamdsl::Stream<int, 2> grow_regions(const Pixels& pixels, const std::vector<Seed>& seeds);

}  // namespace examples
