// Draws the sample picture, one disc in each colour's plane.
#include "common/sample_picture.hpp"

#include <cmath>

namespace examples {
namespace {

constexpr int rows = 480;
constexpr int columns = 640;
constexpr int square_size = 40;
constexpr int disc_radius = 130;

Plane disc_at(int centre_row, int centre_column) {
  Plane plane;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const bool in_disc = std::hypot(row - centre_row, column - centre_column) < disc_radius;
      const bool in_light_square = (row / square_size + column / square_size) % 2 == 0;
      plane.push_back((in_disc ? 0.75f : 0.1f) + (in_light_square ? 0.12f : 0.f));
    }
  }
  return plane;
}

}  // namespace

Image sample_picture() {
  return {rows, columns, {disc_at(175, 320), disc_at(305, 245), disc_at(305, 395)}, std::nullopt};
}

}  // namespace examples
