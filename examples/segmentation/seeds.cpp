// Takes seeds from the command line, or chooses them.
#include "segmentation/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <stdexcept>

namespace examples {
namespace {

constexpr int seeds_along_longer_side = 64;

std::vector<Seed> parse_region(const std::string& text, int region) {
  std::vector<Seed> seeds;
  std::istringstream input(text + '+');
  while (!(input >> std::ws).eof()) {
    Seed seed{.region = region};
    char comma = 0;
    char plus = 0;
    if (!(input >> seed.column >> comma >> seed.row >> plus) || comma != ',' || plus != '+') {
      throw std::runtime_error("--seed takes X,Y or X,Y+X,Y in whole pixels, not '" + text + "'");
    }
    seeds.push_back(seed);
  }
  return seeds;
}

void check_seed(const Seed& seed, const std::vector<Seed>& earlier, int rows, int columns) {
  const std::string name = "the seed " + std::to_string(seed.column) + "," + std::to_string(seed.row);
  if (seed.row < 0 || seed.row >= rows || seed.column < 0 || seed.column >= columns) {
    throw std::runtime_error(name + " is outside the picture, which runs from 0,0 to " + std::to_string(columns - 1) +
                             "," + std::to_string(rows - 1));
  }
  const auto coincides = [&](const Seed& other) { return other.row == seed.row && other.column == seed.column; };
  if (std::ranges::any_of(earlier, coincides)) {
    throw std::runtime_error(name + " is given twice");
  }
}

float colour_difference(const Image& image, const Seed& first, const Seed& second) {
  const auto pixel = [&](const Seed& seed) {
    return static_cast<std::size_t>(std::int64_t{seed.row} * image.columns + seed.column);
  };
  float squares = 0;
  for (const Plane& plane : image.colours) {
    const float difference = plane[pixel(first)] - plane[pixel(second)];
    squares += difference * difference;
  }
  return std::sqrt(squares / 3);
}

}  // namespace

std::vector<Seed> parse_seeds(const std::vector<std::string>& texts, int rows, int columns) {
  std::vector<Seed> seeds;
  for (int region = 0; const std::string& text : texts) {
    for (const Seed& seed : parse_region(text, region++)) {
      check_seed(seed, seeds, rows, columns);
      seeds.push_back(seed);
    }
  }
  return seeds;
}

std::vector<Seed> grid_of_seeds(const Image& image, float tolerance) {
  const int spacing = std::max(1, std::max(image.rows, image.columns) / seeds_along_longer_side);
  std::vector<Seed> seeds;
  std::vector<Seed> founders;
  for (int row = (image.rows - 1) % spacing / 2; row < image.rows; row += spacing) {
    for (int column = (image.columns - 1) % spacing / 2; column < image.columns; column += spacing) {
      const Seed seed{row, column, static_cast<int>(founders.size())};
      const auto difference = [&](const Seed& founder) { return colour_difference(image, seed, founder); };
      const auto nearest = std::ranges::min_element(founders, {}, difference);
      if (nearest != founders.end() && difference(*nearest) <= tolerance) {
        seeds.push_back({row, column, nearest->region});
      } else {
        founders.push_back(seed);
        seeds.push_back(seed);
      }
    }
  }
  return seeds;
}

}  // namespace examples
