// A sparse matrix on the host, as a list of entries.
#pragma once

#include <vector>

namespace examples {

struct SparseMatrix {
  struct Entry {
    int row = 0;
    int column = 0;
    double value = 0;
  };

  int rows = 0;
  int columns = 0;
  std::vector<Entry> entries;  ///< In any order, counting from 0. Those at one position add up.
};

/// Convection and diffusion in a cube of `side` cubed points, by upwind differences. It is not symmetric.
SparseMatrix convection_diffusion(int side);

/// Scales by a power of two, so that the largest entry is near 1 and sums of squares stay within a double's range.
void scale_to_unit(SparseMatrix& matrix);

/// Whether every row sums to zero, up to the rounding of the sum and of entries written with 15 digits.
bool rows_sum_to_zero(const SparseMatrix& matrix);

}  // namespace examples
