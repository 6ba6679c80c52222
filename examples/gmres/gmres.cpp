// GMRES, preconditioned on the right by the diagonal, so that the residual it minimises is the true one.
#include "gmres/gmres.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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

// Rounding alone stalls the solver above this relative residual only if the condition number is 1e8 or more.
constexpr double singular_residual = 1e-8;

double length_of(const sd::Stream<double>& vector) {
  return std::sqrt(sd::matmul(vector, vector));
}

// The most that rounding can change each element of A x, in whatever order its terms are added.
constexpr auto bound_errors = sd::kernel([](sd::Instance it, sd::Gather<int> row_starts, sd::Gather<int> columns,
                                            sd::Gather<double> values, sd::Gather<double> x, sd::Out<double> bound) {
  auto begin = row_starts[it.index(0)];
  auto end = row_starts[it.index(0) + 1];
  auto magnitude = it.var(0.0);
  for (auto entry : it.range(begin, end)) {
    magnitude += sd::abs(values[entry] * x[columns[entry]]);
  }
  bound = std::numeric_limits<double>::epsilon() * (end - begin) * magnitude;
});

// A solver can also stall by gaining a little in every cycle, until the iterations run out.
class Progress {
 public:
  void note(int iterations, double residual) {
    if (residual < 0.99 * residual_) {
      iterations_ = iterations;
      residual_ = residual;
    }
  }

  [[nodiscard]] bool is_creeping(int iterations, int restart) const {
    return iterations - iterations_ >= std::max(restart, iterations / 2);
  }

 private:
  int iterations_ = 0;  // When the residual last fell by 1%.
  double residual_ = 1;
};

struct Guess {
  sd::Stream<double> x;
  sd::Stream<double> residual;  // b - A x.
  double length = 0;            // That of the residual.
  double bound = 0;             // The most that the length can be in exact arithmetic.
};

class Solver {
 public:
  Solver(const sd::Csr<double>& a, const sd::Stream<double>& b, int restart)
      : a_(a),
        b_(b),
        basis_(restart + 1, b.extent(0), b.device()),
        jacobi_(b.shape(), b.device()),
        scratch_(b.shape(), b.device()),
        best_{scratch_, b, length_of(b)},
        trial_(best_) {
    best_.bound = best_.length;
    invert_diagonal(a.row_starts(), a.columns(), a.values(), jacobi_);
  }

  [[nodiscard]] const Guess& best() const { return best_; }

  // Grows a new basis from the residual, until it can bring that down to the goal.
  HessenbergLeastSquares grow_basis(double goal, int most_iterations) {
    basis_[0] = best_.residual;
    HessenbergLeastSquares problem(basis_.orthonormalize(0).back());
    for (int i = 0; i < most_iterations && problem.residual() > goal; ++i) {
      scratch_ = jacobi_ * basis_[i];
      sd::matmul(basis_[i + 1], a_, scratch_);
      if (!problem.add_column(basis_.orthonormalize(i + 1))) {
        break;
      }
    }
    return problem;
  }

  // Moves x within the basis, unless nothing is gained. On a singular matrix the last vectors can send x so far that
  // its residual is mostly rounding error, so the bounds are compared, and fewer vectors are tried.
  bool improve(const HessenbergLeastSquares& problem) {
    for (int count = problem.columns(); count > 0; count /= 2) {
      basis_.combine(problem.solution(count), scratch_);
      trial_.x = best_.x + jacobi_ * scratch_;
      measure(trial_);
      if (trial_.bound < best_.bound && sd::count(!sd::isfinite(trial_.x)) == 0) {
        std::swap(best_, trial_);
        return true;
      }
    }
    return false;
  }

 private:
  void measure(Guess& guess) {
    const auto take_away = [](auto product, auto b) { return b - product; };
    sd::matmul(guess.residual, a_, guess.x, take_away, b_);
    bound_errors(a_.row_starts(), a_.columns(), a_.values(), guess.x, scratch_);
    guess.length = length_of(guess.residual);
    guess.bound = guess.length + length_of(scratch_);
  }

  const sd::Csr<double>& a_;
  const sd::Stream<double>& b_;
  KrylovBasis basis_;
  sd::Stream<double> jacobi_;
  sd::Stream<double> scratch_;
  Guess best_;
  Guess trial_;
};

}  // namespace

GmresResult gmres(const sd::Csr<double>& a, const sd::Stream<double>& b, const GmresOptions& options) {
  const int rows = static_cast<int>(b.extent(0));
  const int restart = std::min(options.restart.value_or(default_restart(rows)), rows);
  Solver solver(a, b, restart);
  const Guess& best = solver.best();
  const double length_of_b = best.length;
  const double goal = options.tolerance * length_of_b;

  int iterations = 0;
  double residual = length_of_b == 0 ? 0 : 1;
  Progress progress;
  bool is_stuck = false;
  while (best.length > goal && iterations < options.most_iterations) {
    const auto problem = solver.grow_basis(goal, std::min(restart, options.most_iterations - iterations));
    iterations += problem.columns();
    if (!solver.improve(problem)) {
      is_stuck = iterations < options.most_iterations;
      break;
    }
    residual = best.length / length_of_b;
    progress.note(iterations, residual);
  }
  const bool converged = std::isfinite(best.length) && best.length <= goal;
  const bool has_stalled = is_stuck || progress.is_creeping(iterations, restart);
  return {.x = best.x,
          .restart = restart,
          .iterations = iterations,
          .residual = residual,
          .converged = converged,
          .looks_singular = !converged && has_stalled && residual > singular_residual};
}

}  // namespace examples
