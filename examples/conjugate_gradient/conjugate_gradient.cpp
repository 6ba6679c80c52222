// It reads as it would on one process. Each iteration has one exchange of halos and two global sums.
#include "conjugate_gradient/conjugate_gradient.hpp"

#include <cmath>

namespace sd = streamdsl;

namespace examples {

Convergence conjugate_gradient(const Matrix& multiply, const Grid& b, Grid& x, double tolerance, int most_iterations) {
  const double b_squared = sd::sum(b * b);
  if (b_squared == 0) {
    x.fill(0.0);
    return {};
  }
  Grid product(x.communicator(), x.shape(), 0, x.device());
  multiply(x, product);
  Grid residual = b - product;
  Grid direction(x.communicator(), x.shape(), x.halo(), x.device());
  direction = residual;

  double squared = sd::sum(residual * residual);
  int iterations = 0;
  // Every rank gets the same bits from a sum, so all leave the loop together.
  for (; iterations < most_iterations && std::sqrt(squared / b_squared) > tolerance; ++iterations) {
    multiply(direction, product);
    const double step = squared / sd::sum(direction * product);
    x += step * direction;
    residual += -step * product;
    const double before = squared;
    squared = sd::sum(residual * residual);
    direction = residual + squared / before * direction;
  }
  return {iterations, std::sqrt(squared / b_squared)};
}

}  // namespace examples
