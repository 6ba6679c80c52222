// Solves a sparse linear system by restarted GMRES.
#pragma once

#include <optional>

#include <streamdsl/linalg.hpp>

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
  double residual = 0;  ///< |b - A x| / |b|, computed from x. It is at most 1, and 0 if b is zero.
  bool converged = false;
  /// It stalled far above rounding errors. A restart that is shorter than the number of rows can do that too.
  bool looks_singular = false;
};

/// Solves A x = b for a square A, starting from zero. It gives up early if a whole cycle gains nothing.
/// The result is the best x that it found, so it is finite and never worse than zero.
GmresResult gmres(const streamdsl::Csr<double>& a, const streamdsl::Stream<double>& b,
                  const GmresOptions& options = {});

}  // namespace examples
