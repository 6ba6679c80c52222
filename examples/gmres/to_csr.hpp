// Takes a matrix from the host to the device.
#pragma once

#include <streamdsl/linalg.hpp>

#include "gmres/sparse_matrix.hpp"

namespace examples {

/// The matrix on the default device.
streamdsl::Csr<double> to_csr(const SparseMatrix& matrix);

}  // namespace examples
