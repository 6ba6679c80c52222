// Generates, scales and inspects matrices on the host.
#include "gmres/sparse_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

bool rows_sum_to_zero(const SparseMatrix& matrix) {
  struct Row {
    double sum = 0;
    double magnitude = 0;
    int entries = 0;
  };
  std::vector<Row> rows(static_cast<std::size_t>(matrix.rows));
  for (const auto& entry : matrix.entries) {
    Row& row = rows[static_cast<std::size_t>(entry.row)];
    row.sum += entry.value;
    row.magnitude += std::abs(entry.value);
    ++row.entries;
  }
  constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();
  return std::ranges::all_of(
      rows, [](const Row& row) { return std::abs(row.sum) <= rounding * row.entries * row.magnitude; });
}

}  // namespace examples
