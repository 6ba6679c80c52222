// Solves a sparse linear system by restarted GMRES.
#pragma once

#include <optional>

#include "gmres/csr.hpp"

namespace examples {

inline constexpr int shortest_default_restart = 30;
inline constexpr int longest_restart = 1000;

struct GmresOptions {
  std::optional<int> restart = std::nullopt;  ///< By default, it is chosen from the number of rows.
  int most_iterations = 5000;
  double tolerance = 1e-10;
};

struct GmresResult {
  streamdsl::Stream<double> x;
  int restart = 0;  ///< The one that was used, which is at most the number of rows.
  int iterations = 0;
  double residual = 0;  ///< |b - A x| / |b|, computed from x. It is 0 if b is zero.
  bool converged = false;
};

/// Solves A x = b for a square A, starting from zero. It gives up early if a whole cycle gains nothing.
GmresResult gmres(const CsrMatrix& a, const streamdsl::Stream<double>& b, const GmresOptions& options = {});

}  // namespace examples
