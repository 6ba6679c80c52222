// Takes a matrix from the host to the device.
#pragma once

#include "gmres/csr.hpp"
#include "gmres/sparse_matrix.hpp"

namespace examples {

/// The matrix on the default device, with each row in order of column, and one entry for each position.
CsrMatrix to_csr(SparseMatrix matrix);

}  // namespace examples
