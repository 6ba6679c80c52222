// Poisson's equation on a rectangle, with zeros all around it.
#pragma once

#include "conjugate_gradient/conjugate_gradient.hpp"

namespace examples {

/// The five-point matrix: four times each element, less its neighbours. `x` has a halo of one row.
void apply_laplacian(Grid& x, Grid& product);

/// A smooth hill with ripples, to serve as a known solution. It has a halo of one row.
Grid rippled_hill(MPI_Comm communicator, int rows, int columns);

}  // namespace examples
