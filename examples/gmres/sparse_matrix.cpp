// Generates and scales matrices on the host.
#include "gmres/sparse_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace examples {

SparseMatrix convection_diffusion(int side) {
  constexpr double wind = 0.5;
  const int points = side * side * side;
  SparseMatrix matrix{points, points, {}};
  for (int point = 0; point < points; ++point) {
    matrix.entries.push_back({point, point, 3 * (2 + wind)});
    for (const int stride : {1, side, side * side}) {
      const int coordinate = point / stride % side;
      if (coordinate > 0) {
        matrix.entries.push_back({point, point - stride, -1 - wind});
      }
      if (coordinate < side - 1) {
        matrix.entries.push_back({point, point + stride, -1});
      }
    }
  }
  return matrix;
}

void scale_to_unit(SparseMatrix& matrix) {
  double largest = 0;
  for (const auto& entry : matrix.entries) {
    largest = std::max(largest, std::abs(entry.value));
  }
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  for (auto& entry : matrix.entries) {
    entry.value = std::scalbn(entry.value, -exponent);
  }
}

}  // namespace examples
