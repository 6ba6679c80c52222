// GMRES, preconditioned on the right by the diagonal, so that the residual it minimises is the true one.
#include "gmres/gmres.hpp"

#include <algorithm>
#include <cmath>

#include "gmres/krylov_basis.hpp"
#include "gmres/least_squares.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

// The inverse of a tiny diagonal would swamp the other rows with rounding errors, so the row's largest entry stands in
// for it. A row of zeros gets 1.
constexpr auto invert_diagonal = sd::kernel([](sd::Instance it, sd::Gather<int> row_starts, sd::Gather<int> columns,
                                               sd::Gather<double> values, sd::Out<double> inverse) {
  auto row = it.index(0);
  auto diagonal = it.var(0.0);
  auto largest = it.var(0.0);
  for (auto entry : it.range(row_starts[row], row_starts[row + 1])) {
    diagonal += sd::select(columns[entry] == row, values[entry], 0.0);
    largest = sd::max(largest, sd::abs(values[entry]));
  }
  auto scale = sd::select(sd::abs(diagonal) > 1e-6 * largest, diagonal, largest);
  inverse = sd::select(sd::isfinite(1 / scale), 1 / scale, 1.0);
});

// A restart forgets the basis and can stall the solver, so cycles are as long as a modest amount of memory allows.
int default_restart(int rows) {
  constexpr int doubles_in_64_mib = 1 << 23;
  return std::clamp(doubles_in_64_mib / std::max(rows, 1), shortest_default_restart, longest_restart);
}

class Solver {
 public:
  Solver(const CsrMatrix& a, const sd::Stream<double>& b, int restart)
      : a_(a),
        b_(b),
        basis_(restart + 1, b.extent(0), b.device()),
        jacobi_(b.shape(), b.device()),
        scratch_(b.shape(), b.device()) {
    invert_diagonal(a.row_starts, a.columns, a.values, jacobi_);
  }

  // Starts a new basis with the direction of b - A x, and returns that residual's length.
  double restart_from(const sd::Stream<double>& x) {
    multiply(a_, x, scratch_);
    basis_[0] = b_ - scratch_;
    return basis_.orthonormalize(0).back();
  }

  // Grows the basis until it can bring the residual down to the goal, moves x, and returns the iterations taken.
  int improve(sd::Stream<double>& x, double residual, double goal, int most_iterations) {
    HessenbergLeastSquares problem(residual);
    for (int i = 0; i < most_iterations && problem.residual() > goal; ++i) {
      scratch_ = jacobi_ * basis_[i];
      multiply(a_, scratch_, basis_[i + 1]);
      if (!problem.add_column(basis_.orthonormalize(i + 1))) {
        break;
      }
    }
    basis_.combine(problem.solution(), scratch_);
    x += jacobi_ * scratch_;
    return problem.columns();
  }

 private:
  const CsrMatrix& a_;
  const sd::Stream<double>& b_;
  KrylovBasis basis_;
  sd::Stream<double> jacobi_;
  sd::Stream<double> scratch_;
};

}  // namespace

GmresResult gmres(const CsrMatrix& a, const sd::Stream<double>& b, const GmresOptions& options) {
  const int rows = static_cast<int>(b.extent(0));
  const int restart = std::min(options.restart.value_or(default_restart(rows)), rows);
  Solver solver(a, b, restart);
  GmresResult result{.x = sd::Stream<double>(b.shape(), b.device()), .restart = restart};

  const double length_of_b = solver.restart_from(result.x);
  const double goal = options.tolerance * length_of_b;
  double residual = length_of_b;
  bool is_gaining = true;
  while (residual > goal && is_gaining && result.iterations < options.most_iterations) {
    const double before = residual;
    const int allowed = std::min(restart, options.most_iterations - result.iterations);
    result.iterations += solver.improve(result.x, residual, goal, allowed);
    residual = solver.restart_from(result.x);
    is_gaining = residual < before;
  }
  result.residual = length_of_b == 0 ? 0 : residual / length_of_b;
  result.converged = std::isfinite(residual) && residual <= goal;
  return result;
}

}  // namespace examples
