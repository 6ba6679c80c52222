// Solves A x = b for a matrix that is read or generated, by default with a known answer. The solver is in gmres.cpp.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/command_line.hpp"
#include "common/file.hpp"
#include "gmres/gmres.hpp"
#include "gmres/matrix_market.hpp"
#include "gmres/to_csr.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: gmres [FILE.mtx] [OPTION...]

Solves A x = b by restarted GMRES, and prints the residual. A is a square, real matrix in a Matrix Market file.
With no file, it is convection and diffusion on a grid of 16 x 16 x 16 points.

  --rhs FILE          b, as a Matrix Market file of one column; by default A*1, so that the error in x is known
  --tolerance NUMBER  the goal for |b - A x| / |b|; default 1e-10
  --restart COUNT     the iterations between restarts, up to 1000; by default as many as fit in 64 MiB, but at least 30
  --iterations COUNT  the most iterations in all; default 5000

The exit status is 1 if the goal is not reached. STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

// A system that overcommits memory grants any allocation and then kills the program, so the limit is checked first.
int rows_that_fit(const GmresOptions& options) {
  constexpr int other_vectors = 12;
  const std::int64_t memory = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  const std::int64_t bytes_a_row =
      (options.restart.value_or(shortest_default_restart) + other_vectors) * std::int64_t{sizeof(double)};
  return static_cast<int>(std::min<std::int64_t>(memory / bytes_a_row, std::numeric_limits<int>::max() - 1));
}

SparseMatrix read_square_matrix(const std::string& path, const GmresOptions& options) {
  SparseMatrix matrix = read_matrix_market(path, rows_that_fit(options));
  if (matrix.rows != matrix.columns) {
    fail_to("solve", path,
            "the matrix is " + std::to_string(matrix.rows) + " x " + std::to_string(matrix.columns) +
                ", which is not square");
  }
  return matrix;
}

// Scaling b changes x, but not the relative residual.
sd::Stream<double> read_right_side(const std::string& path, int rows, const GmresOptions& options) {
  SparseMatrix column = read_matrix_market(path, rows_that_fit(options));
  if (column.rows != rows || column.columns != 1) {
    fail_to("use", path,
            "it is " + std::to_string(column.rows) + " x " + std::to_string(column.columns) + ", but b must be " +
                std::to_string(rows) + " x 1");
  }
  scale_to_unit(column);
  std::vector<double> b(static_cast<std::size_t>(rows));
  for (const auto& entry : column.entries) {
    b[static_cast<std::size_t>(entry.row)] += entry.value;
  }
  return sd::Stream(b);
}

sd::Stream<double> row_sums(const sd::Csr<double>& a) {
  sd::Stream<double> ones(a.extent(1));
  ones.fill(1);
  return sd::matmul(a, ones);
}

void compare_with_ones(const GmresResult& result) {
  double error = 0;
  for (const double element : result.x.to_vector()) {
    error = std::max(std::abs(element - 1), error);
  }
  std::printf("Largest error |x - 1|: %.2e\n", error);
  if (result.iterations == 0 && result.residual == 0) {
    std::printf("A*1 is zero up to rounding, so the matrix is singular and x = 0 is a solution too\n");
  }
}

std::string explain_failure(const GmresResult& result, const GmresOptions& options) {
  const bool can_lengthen = result.restart < std::min<std::int64_t>(result.x.extent(0), longest_restart);
  const std::string or_restart = can_lengthen ? " or --restart" : "";
  if (result.iterations == options.most_iterations && !result.looks_singular) {
    return "the iterations ran out; raise --iterations" + or_restart;
  }
  std::string cause = "the residual stopped falling";
  if (result.looks_singular) {
    cause += ", so the matrix looks singular";
    cause += result.restart < result.x.extent(0) ? ", unless the restart is too short" : "";
  }
  return cause + "; raise --tolerance" + or_restart;
}

void solve(CommandLine& command_line) {
  GmresOptions options;
  std::optional<std::string> path;
  std::optional<std::string> right_side_path;
  command_line.option("--rhs", right_side_path);
  command_line.option("--tolerance", options.tolerance, 0, 1);
  command_line.option("--restart", options.restart, 1, longest_restart);
  command_line.option("--iterations", options.most_iterations, 1, 1'000'000'000);
  command_line.operand(path);
  command_line.parse();

  SparseMatrix matrix = path ? read_square_matrix(*path, options) : convection_diffusion(16);
  scale_to_unit(matrix);
  const int rows = matrix.rows;
  const sd::Csr<double> a = to_csr(matrix);
  const sd::Stream<double> b = right_side_path            ? read_right_side(*right_side_path, rows, options)
                               : rows_sum_to_zero(matrix) ? sd::Stream<double>(rows)
                                                          : row_sums(a);
  matrix = {};  // The basis needs the memory.
  std::printf("%d x %d with %zu entries on %s\n", rows, rows, a.values().size(), b.device().name().c_str());
  std::fflush(stdout);

  const auto start = std::chrono::steady_clock::now();
  const GmresResult result = gmres(a, b, options);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("Iterations: %d in %.1f ms%s\n", result.iterations, time.count(),
              b.device().is_cpu() ? "" : ", which includes compiling the shaders");
  std::printf("Residual |b - A x| / |b|: %.2e\n", result.residual);
  if (!right_side_path) {
    compare_with_ones(result);
  }
  std::fflush(stdout);
  if (!result.converged) {
    throw std::runtime_error("did not converge: " + explain_failure(result, options));
  }
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::solve);
}
