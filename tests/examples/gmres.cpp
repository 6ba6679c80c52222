// The upload of a matrix and the solver, against plain loops over a matrix's entries.
#include "gmres/gmres.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "common/random.hpp"
#include "gmres/to_csr.hpp"
#include "support/catch.hpp"
#include "support/features.hpp"

namespace {

using examples::SparseMatrix;
using Doubles = streamdsl::Stream<double>;

std::vector<double> random_vector(int size) {
  const std::vector<float> values = examples::random_floats(static_cast<std::size_t>(size), 1);
  return {values.begin(), values.end()};
}

std::vector<double> host_product(const SparseMatrix& a, const std::vector<double>& x) {
  std::vector<double> y(static_cast<std::size_t>(a.rows));
  for (const auto& [row, column, value] : a.entries) {
    y[static_cast<std::size_t>(row)] += value * x[static_cast<std::size_t>(column)];
  }
  return y;
}

double relative_distance(const std::vector<double>& found, const std::vector<double>& expected) {
  double distance = 0;
  double length = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    distance = std::hypot(distance, found.at(i) - expected[i]);
    length = std::hypot(length, expected[i]);
  }
  return distance / length;
}

// Its diagonal is zero, and GMRES gains nothing on the first unit vector until the very last iteration.
SparseMatrix cyclic_shift(int size) {
  SparseMatrix a{size, size, {}};
  for (int i = 0; i < size; ++i) {
    a.entries.push_back({(i + 1) % size, i, 1});
  }
  return a;
}

// That of a ring. Its range is the vectors that sum to zero.
SparseMatrix ring_laplacian(int size) {
  SparseMatrix a{size, size, {}};
  for (int i = 0; i < size; ++i) {
    a.entries.insert(a.entries.end(), {{i, i, 0.6}, {i, (i + 1) % size, -0.3}, {(i + 1) % size, i, -0.3}});
  }
  return a;
}

// A sum of `rank` outer products of small integers, so it is exactly singular.
SparseMatrix low_rank(int size, int rank, unsigned seed) {
  std::mt19937 engine(seed);
  SparseMatrix a{size, size, {}};
  std::vector<double> right(static_cast<std::size_t>(size));
  const auto digit = [&] { return static_cast<double>(engine() % 19) - 9; };
  for (int term = 0; term < rank; ++term) {
    std::ranges::generate(right, digit);
    for (int row = 0; row < size; ++row) {
      const double left = digit();
      for (int column = 0; column < size; ++column) {
        a.entries.push_back({row, column, left * right[static_cast<std::size_t>(column)]});
      }
    }
  }
  return a;
}

examples::GmresResult solve(const SparseMatrix& a, const std::vector<double>& b,
                            const examples::GmresOptions& options = {}) {
  return examples::gmres(examples::to_csr(a), Doubles(b), options);
}

}  // namespace

TEST_CASE("to_csr copes with empty rows, and with entries that repeat or are out of order", "[examples]") {
  NEEDS(double);
  const int entries = GENERATE(100, 5000);
  std::mt19937 engine(1);
  SparseMatrix a{301, 17, {}};
  for (const double value : random_vector(entries)) {
    a.entries.push_back({static_cast<int>(engine() % 301), static_cast<int>(engine() % 17), value});
  }
  const std::vector<double> x = random_vector(a.columns);
  const Doubles y = streamdsl::matmul(examples::to_csr(a), Doubles(x));
  CHECK(relative_distance(y.to_vector(), host_product(a, x)) < 1e-14);
}

TEST_CASE("gmres finds a known solution", "[examples]") {
  NEEDS(double);
  const int side = GENERATE(1, 2, 7);
  const int restart = GENERATE(3, 30);
  CAPTURE(side, restart);
  const SparseMatrix a = examples::convection_diffusion(side);
  const std::vector<double> x = random_vector(a.rows);
  const auto result = solve(a, host_product(a, x), {.restart = restart});
  CHECK(result.converged);
  CHECK(relative_distance(result.x.to_vector(), x) < 1e-8);
}

TEST_CASE("gmres reports the true residual when the iterations run out", "[examples]") {
  NEEDS(double);
  const SparseMatrix a = examples::convection_diffusion(7);
  const std::vector<double> b = random_vector(a.rows);
  const auto result = solve(a, b, {.restart = 4, .most_iterations = 6});
  CHECK_FALSE(result.converged);
  CHECK_FALSE(result.looks_singular);
  CHECK(result.iterations == 6);
  CHECK_THAT(result.residual, WithinRel(relative_distance(host_product(a, result.x.to_vector()), b), 1e-10));
}

TEST_CASE("gmres's preconditioner solves a diagonal matrix at once", "[examples]") {
  NEEDS(double);
  const auto result = solve({3, 3, {{0, 0, 1e-3}, {1, 1, -5}, {2, 2, 70}}}, {1, 2, 3});
  CHECK(result.converged);
  CHECK(result.iterations == 1);
}

TEST_CASE("gmres's preconditioner passes over a diagonal that is rounding noise", "[examples]") {
  NEEDS(double);
  const double noise = GENERATE(1e-12, 1e-17, 1e-200);
  SparseMatrix a{40, 40, {}};
  const std::vector<double> x = random_vector(a.rows);
  for (int i = 0; i < a.rows; i += 2) {
    const double random = x[static_cast<std::size_t>(i)];
    a.entries.insert(a.entries.end(),
                     {{i, i, noise * random}, {i, i + 1, 2 + random}, {i + 1, i, 2 + random}, {i + 1, i + 1, 1}});
  }
  const auto result = solve(a, host_product(a, x), {.most_iterations = a.rows});
  CHECK(result.converged);
  CHECK(relative_distance(result.x.to_vector(), x) < 1e-8);
}

TEST_CASE("gmres chooses its restart from the size", "[examples]") {
  NEEDS(double);
  std::vector<double> b(50);
  b[0] = 1;
  CHECK(solve(cyclic_shift(50), b).converged);
  CHECK(solve({1 << 16, 1 << 16, {}}, std::vector<double>(1 << 16)).restart == 128);
}

TEST_CASE("gmres needs no diagonal, and stops when a cycle gains nothing", "[examples]") {
  NEEDS(double);
  const std::vector<double> b{1, 0, 0, 0, 0};
  CHECK(solve(cyclic_shift(5), b).x.to_vector() == std::vector<double>{0, 0, 0, 0, 1});
  const auto stalled = solve(cyclic_shift(5), b, {.restart = 4});
  CHECK_FALSE(stalled.converged);
  CHECK(stalled.iterations == 4);
}

TEST_CASE("gmres stays finite on singular matrices", "[examples]") {
  NEEDS(double);
  CHECK(solve({2, 2, {}}, {0, 0}).converged);
  const auto result = solve({2, 2, {{0, 1, 1}}}, {1, 0});
  CHECK_FALSE(result.converged);
  CHECK(result.looks_singular);
  CHECK(result.residual == 1);
}

TEST_CASE("gmres solves a singular system that is consistent", "[examples]") {
  NEEDS(double);
  const SparseMatrix a = ring_laplacian(40);
  const auto result = solve(a, host_product(a, random_vector(a.rows)));
  CHECK(result.converged);
  CHECK_FALSE(result.looks_singular);
}

TEST_CASE("gmres comes near the least residual of an inconsistent system, and says that it looks singular",
          "[examples]") {
  NEEDS(double);
  const int restart = GENERATE(5, 20);
  CAPTURE(restart);
  const SparseMatrix a = ring_laplacian(20);
  std::vector<double> b = random_vector(a.rows);
  b[0] += 5;
  const double least = std::abs(std::reduce(b.begin(), b.end())) /
                       std::sqrt(a.rows * std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
  const auto result = solve(a, b, {.restart = restart});
  CHECK_FALSE(result.converged);
  CHECK(result.looks_singular);
  CHECK_THAT(result.residual, WithinRel(least, 1e-3));
  CHECK_THAT(relative_distance(host_product(a, result.x.to_vector()), b), WithinRel(least, 1e-3));
}

TEST_CASE("gmres says that a matrix looks singular when the residual only creeps", "[examples]") {
  NEEDS(double);
  const SparseMatrix a = ring_laplacian(60);
  std::vector<double> b(60, 1);
  b[0] = 2;
  const auto result = solve(a, b, {.restart = 2, .most_iterations = 40});
  CHECK(result.iterations == 40);
  CHECK(result.looks_singular);
  CHECK(result.residual < 1);
}

TEST_CASE("gmres never does worse than zero on an inconsistent system", "[examples]") {
  NEEDS(double);
  const int rank = GENERATE(1, 3, 7);
  const unsigned seed = GENERATE(range(0U, 6U));
  CAPTURE(rank, seed);
  const SparseMatrix a = low_rank(8, rank, seed);
  const std::vector<double> b = random_vector(a.rows);
  const auto result = solve(a, b);
  CHECK(result.looks_singular);
  CHECK(result.residual <= 1);
  CHECK(relative_distance(host_product(a, result.x.to_vector()), b) <= 1);
}

TEST_CASE("gmres keeps zero when its numbers overflow", "[examples]") {
  NEEDS(double);
  const auto keeps_zero = [](const examples::GmresResult& result) {
    return !result.converged && result.residual == 1 && result.x.to_vector() == std::vector<double>{0, 0};
  };
  CHECK(keeps_zero(solve({2, 2, {{0, 0, 1e-300}, {1, 1, 1e-300}}}, {1e100, 1e100})));
  CHECK(keeps_zero(solve({2, 2, {{0, 0, 1}}}, {1e200, 1e200})));
  CHECK(keeps_zero(solve({2, 2, {{0, 0, 1}, {1, 0, INFINITY}}}, {1, 1})));
}

TEST_CASE("gmres does not blame the matrix for a tolerance that rounding forbids", "[examples]") {
  NEEDS(double);
  const SparseMatrix a = examples::convection_diffusion(3);
  const auto result = solve(a, random_vector(a.rows), {.tolerance = 0});
  CHECK_FALSE(result.converged);
  CHECK_FALSE(result.looks_singular);
  CHECK(result.residual < 1e-14);
}
