// The pixels from which regions grow.
#pragma once

#include <string>
#include <vector>

#include "common/image.hpp"

namespace examples {

struct Seed {
  int row = 0;
  int column = 0;
  int region = 0;  ///< Regions are numbered from 0, and may have several seeds.
};

/// One region for each text, which is "X,Y" or "X,Y+X,Y+...". Throws if a seed is outside the picture, or repeated.
std::vector<Seed> parse_seeds(const std::vector<std::string>& texts, int rows, int columns);

/// A grid over a colour picture. Each seed joins the region whose first seed is nearest in colour, or starts one if
/// none is within `tolerance`.
std::vector<Seed> grid_of_seeds(const Image& image, float tolerance);

}  // namespace examples
