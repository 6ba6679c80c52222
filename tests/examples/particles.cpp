// The particles example lights the pixels where the particles should be, and no others.
#include "particles/particles.hpp"

#include <cmath>
#include <set>

#include "support/catch.hpp"

namespace {

constexpr int size = 64;

// The particle that reaches the middle of a pixel after so many frames.
examples::Particle bound_for(int pixel, int frames) {
  const int row = pixel / size;
  const int column = pixel % size;
  const double x = (column + 0.5) * 2 / size - 1;
  const double y = (row + 0.5) * 2 / size - 1;
  const double radius = std::hypot(x, y);
  const double start = std::atan2(y, x) - frames * double{examples::orbit_speed} / (radius + examples::core_radius);
  return {static_cast<float>(radius * std::cos(start)), static_cast<float>(radius * std::sin(start))};
}

TEST_CASE("the renderer draws the particles where the last kernel left them", "[vulkan][examples]") {
  const int frames = GENERATE(1, 40);
  std::set<int> expected;
  std::vector<examples::Particle> particles;
  for (int pixel = 0; pixel < size * size; pixel += 13) {
    expected.insert(pixel);
    particles.push_back(bound_for(pixel, frames));
  }

  examples::Gpu gpu;
  const examples::Image picture = examples::animate(gpu, particles, static_cast<std::uint64_t>(frames), size);
  std::set<int> lit;
  for (int pixel = 0; pixel < size * size; ++pixel) {
    if (picture.colours.at(0).at(static_cast<std::size_t>(pixel)) > 0) {
      lit.insert(pixel);
    }
  }
  CHECK(lit == expected);
}

}  // namespace
