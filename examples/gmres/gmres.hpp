// Solves a sparse linear system by restarted GMRES.
#pragma once

#include "gmres/csr.hpp"

namespace examples {

struct GmresOptions {
  int restart = 30;
  int most_iterations = 5000;
  double tolerance = 1e-10;
};

struct GmresResult {
  streamdsl::Stream<double> x;
  int iterations = 0;
  double residual = 0;  ///< |b - A x| / |b|, computed from x. It is 0 if b is zero.
  bool converged = false;
};

/// Solves A x = b for a square A, starting from zero. It gives up early if a whole cycle gains nothing.
GmresResult gmres(const CsrMatrix& a, const streamdsl::Stream<double>& b, const GmresOptions& options = {});

}  // namespace examples
