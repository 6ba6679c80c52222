// A sparse matrix on a device, in compressed sparse row form, and its product with a vector.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// The entries of row i are those of `columns` and `values` from `row_starts[i]` up to `row_starts[i + 1]`.
struct CsrMatrix {
  streamdsl::Stream<int> row_starts;
  streamdsl::Stream<int> columns;
  streamdsl::Stream<double> values;
};

/// y = A x, where y has one element for each row and does not overlap x.
void multiply(const CsrMatrix& a, streamdsl::View<const double> x, streamdsl::View<double> y);

}  // namespace examples
