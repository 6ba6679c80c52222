// Conjugate gradients on a grid whose rows are split over the ranks. The matrix is never stored.
#pragma once

#include <functional>

#include <streamdsl/mpi.hpp>

namespace examples {

using Grid = streamdsl::mpi::Stream<double, 2>;

/// Sets its second argument to a symmetric, positive definite matrix times its first, whose halos it may exchange.
using Matrix = std::function<void(Grid&, Grid&)>;

struct Convergence {
  int iterations = 0;
  double residual = 0;  ///< |b - A x| / |b|, as the iteration tracks it.
};

/// Improves `x` until the residual is at most `tolerance`. The matrix gets grids with the halo of `x`.
Convergence conjugate_gradient(const Matrix& multiply, const Grid& b, Grid& x, double tolerance, int most_iterations);

}  // namespace examples
