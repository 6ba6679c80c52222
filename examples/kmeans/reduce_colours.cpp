// Carries a picture's planes to the streams of palette.cpp, and back.
#include "kmeans/reduce_colours.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "kmeans/palette.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

int level_of(float value) {
  return static_cast<int>(std::lround(255 * value));
}

std::vector<sd::int3> colours_of(const Image& picture) {
  const Plane& red = picture.colours.front();
  const Plane& green = picture.colours[picture.colours.size() / 2];
  const Plane& blue = picture.colours.back();
  std::vector<sd::int3> colours;
  for (std::size_t pixel = 0; pixel < red.size(); ++pixel) {
    colours.emplace_back(level_of(red[pixel]), level_of(green[pixel]), level_of(blue[pixel]));
  }
  return colours;
}

std::vector<int> weights_of(const Image& picture) {
  std::vector<int> weights(picture.colours.front().size(), level_of(1));
  if (picture.alpha) {
    std::ranges::transform(*picture.alpha, weights.begin(), level_of);
  }
  return weights;
}

}  // namespace

Image reduce_colours(Image picture, int count, int steps) {
  const Colours pixels(colours_of(picture));
  const Weights weights(weights_of(picture));
  const Colours palette = refine_palette(first_palette(pixels, weights, count), pixels, weights, steps);

  const std::vector<sd::int3> painted = paint_with(palette, pixels).to_vector();
  for (std::size_t channel = 0; channel < picture.colours.size(); ++channel) {
    std::ranges::transform(painted, picture.colours[channel].begin(),
                           [&](const sd::int3& colour) { return static_cast<float>(colour[channel]) / 255; });
  }
  return picture;
}

std::size_t count_colours(const Image& picture) {
  std::set<int> seen;
  for (const sd::int3& colour : colours_of(picture)) {
    seen.insert(colour.x << 16 | colour.y << 8 | colour.z);
  }
  return seen.size();
}

}  // namespace examples
