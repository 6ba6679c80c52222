// Givens rotations, and back substitution.
#include "gmres/least_squares.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace examples {

void HessenbergLeastSquares::Rotation::apply(double& upper, double& lower) const {
  const double rotated_upper = cosine * upper + sine * lower;
  lower = cosine * lower - sine * upper;
  upper = rotated_upper;
}

bool HessenbergLeastSquares::add_column(std::vector<double> column) {
  const std::size_t last = triangle_.size();
  double length_above = 0;
  for (std::size_t i = 0; i < last; ++i) {
    rotations_[i].apply(column[i], column[i + 1]);
    length_above = std::hypot(length_above, column[i]);
  }
  const double diagonal = std::hypot(column[last], column[last + 1]);
  if (!std::isfinite(diagonal) || diagonal <= std::numeric_limits<double>::epsilon() * length_above) {
    return false;
  }
  const Rotation rotation{column[last] / diagonal, column[last + 1] / diagonal};
  column[last] = diagonal;
  right_side_.push_back(0);
  rotation.apply(right_side_[last], right_side_[last + 1]);
  rotations_.push_back(rotation);
  triangle_.push_back(std::move(column));
  return true;
}

double HessenbergLeastSquares::residual() const {
  return std::abs(right_side_.back());
}

std::vector<double> HessenbergLeastSquares::solution(int count) const {
  std::vector<double> y(right_side_.begin(), right_side_.begin() + count);
  for (std::size_t column = y.size(); column-- > 0;) {
    y[column] /= triangle_[column][column];
    for (std::size_t row = 0; row < column; ++row) {
      y[row] -= triangle_[column][row] * y[column];
    }
  }
  return y;
}

}  // namespace examples
