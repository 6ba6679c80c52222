// Sparse products with sd::Csr, and an OpenMP loop.
#include "workloads/csr.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include <streamdsl/linalg.hpp>

#include "harness/bench.hpp"

namespace bench {
namespace {

SparseMatrix with_room_for(std::size_t rows, const auto& length_of_row) {
  std::vector<int> starts(rows + 1);
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < rows; ++row) {
    starts[row + 1] = length_of_row(row);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const auto entries = static_cast<std::size_t>(starts.back());
  return {std::move(starts), std::vector<int>(entries), std::vector<double>(entries)};
}

// Calls `visit(column, value)` for each entry of a row, from left to right.
void for_each_neighbour(std::size_t side, std::size_t row, const auto& visit) {
  for (const std::size_t step : {side * side, side, std::size_t{1}}) {
    if (row / step % side != 0) {
      visit(row - step, -1.0);
    }
  }
  visit(row, 6.0);
  for (const std::size_t step : {std::size_t{1}, side, side * side}) {
    if (row / step % side != side - 1) {
      visit(row + step, -1.0);
    }
  }
}

SparseMatrix laplacian(std::size_t rows) {
  const auto side = static_cast<std::size_t>(std::lround(std::cbrt(rows)));
  SparseMatrix a = with_room_for(rows, [&](std::size_t row) {
    int length = 0;
    for_each_neighbour(side, row, [&](std::size_t /*column*/, double /*value*/) { ++length; });
    return length;
  });
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < rows; ++row) {
    auto entry = static_cast<std::size_t>(a.row_starts[row]);
    for_each_neighbour(side, row, [&](std::size_t column, double value) {
      a.columns[entry] = static_cast<int>(column);
      a.values[entry++] = value;
    });
  }
  return a;
}

// The row and the column of rank r have entries in proportion to r^(-3/4). The ranks are shuffled, so that the hubs
// lie apart, which takes a number of rows that is a power of two.
SparseMatrix graph(std::size_t rows) {
  const auto shuffled = [&](std::size_t number) { return (number * 0x9e3779b1 + rows / 3) % rows; };
  SparseMatrix a = with_room_for(rows, [&](std::size_t row) {
    const auto rank = static_cast<double>(shuffled(row) + 1);
    return static_cast<int>(std::ceil(4 * std::pow(static_cast<double>(rows) / rank, 0.75)));
  });
  const std::span<const double> draws = random<double>(a.values.size(), {.seed = 4, .low = 0, .high = 1});
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t row = 0; row < rows; ++row) {
    const auto first = static_cast<std::size_t>(a.row_starts[row]);
    const std::span columns(a.columns.begin() + a.row_starts[row], a.columns.begin() + a.row_starts[row + 1]);
    // Each entry draws from a range of ranks of its own, so no two meet.
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double quantile = (static_cast<double>(i) + draws[first + i]) / static_cast<double>(columns.size());
      const double gap = quantile * quantile * quantile * quantile * static_cast<double>(rows - columns.size());
      columns[i] = static_cast<int>(shuffled(i + static_cast<std::size_t>(gap)));
      a.values[first + i] = draws[first + i];
    }
    std::sort(columns.begin(), columns.end());
  }
  return a;
}

// The latest is kept for the peer, which comes next.
const SparseMatrix& matrix_of(Pattern pattern, std::size_t rows) {
  static std::pair<Pattern, std::size_t> made;
  static SparseMatrix latest;
  if (made != std::pair(pattern, rows)) {
    latest = pattern == Pattern::laplacian ? laplacian(rows) : graph(rows);
    made = {pattern, rows};
  }
  return latest;
}

sd::Csr<double> on_device(const Csr& problem, const sd::Device& device) {
  const SparseMatrix& a = problem.a;
  const std::span<int> rows = scratch<int>(a.columns.size());
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < problem.rows; ++row) {
    std::fill(rows.begin() + a.row_starts[row], rows.begin() + a.row_starts[row + 1], static_cast<int>(row));
  }
  return sd::Csr<double>::from_triplets(sd::Shape{problem.rows, problem.rows}, sd::Stream(rows, device),
                                        sd::Stream(a.columns, device), sd::Stream(a.values, device));
}

template <int N>
void multiply_sparse(Trial& trial, const Csr& problem, const sd::Shape<N>& shape) {
  const sd::Csr<double> a = on_device(problem, device_of(trial));
  const sd::Stream<double, N> x(shape, problem.x, a.device());
  sd::Stream<double, N> y(shape, a.device());
  trial.measure(problem.work(), [&] { sd::matmul(y, a, x); });
  problem.check(trial, fetch(y));
}

void csr_with_streamdsl(Trial& trial, const Csr& problem) {
  if (problem.width == 1) {
    multiply_sparse(trial, problem, sd::Shape{problem.rows});
  } else {
    multiply_sparse(trial, problem, sd::Shape{problem.rows, problem.width});
  }
}

template <std::size_t Width>
std::array<double, Width> row_product(const SparseMatrix& a, std::size_t row, const double* x) {
  const int* const columns = a.columns.data();
  const double* const values = a.values.data();
  std::array<double, Width> sums{};
  for (int entry = a.row_starts[row]; entry < a.row_starts[row + 1]; ++entry) {
    const double* const terms = x + static_cast<std::size_t>(columns[entry]) * Width;
#pragma GCC unroll 32
    for (std::size_t j = 0; j < Width; ++j) {
      sums[j] += values[entry] * terms[j];
    }
  }
  return sums;
}

// Even rows are shared out beforehand, and uneven ones as the threads come free.
template <std::size_t Width>
void multiply_on_host(const Csr& problem, double* y) {
  const auto store = [&a = problem.a, x = problem.x.data(), y](std::size_t row) {
    const std::array sums = row_product<Width>(a, row, x);
    for (std::size_t j = 0; j < Width; ++j) {
      y[row * Width + j] = sums[j];
    }
  };
  if (problem.pattern == Pattern::laplacian) {
#pragma omp parallel for schedule(static) firstprivate(store)
    for (std::size_t row = 0; row < problem.rows; ++row) {
      store(row);
    }
  } else {
#pragma omp parallel for schedule(dynamic, 1024) firstprivate(store)
    for (std::size_t row = 0; row < problem.rows; ++row) {
      store(row);
    }
  }
}

void csr_with_openmp(Trial& trial, const Csr& problem) {
  const std::span<double> y = scratch<double>(problem.x.size());
  const auto call = problem.width == 1 ? multiply_on_host<1> : multiply_on_host<sparse_block_width>;
  trial.measure(problem.work(), [&] { call(problem, y.data()); });
  problem.check(trial, y);
}

// A weighted sum of each row. A vector stays as it is.
std::span<const double> folded(std::span<const double> matrix, std::size_t width, int slot) {
  const std::span<double> sums = scratch<double>(matrix.size() / width, slot);
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < sums.size(); ++row) {
    sums[row] = 0;
    for (std::size_t j = 0; j < width; ++j) {
      sums[row] += (1 + static_cast<double>(j) / 32) * matrix[row * width + j];
    }
  }
  return sums;
}

const CaseWorkloads<Csr> sparse_workloads(sparse_cases, csr_with_streamdsl);
const CasePeers<Csr> sparse_peers(sparse_cases, "OpenMP", csr_with_openmp, on_host);

}  // namespace

Csr::Csr(const Trial& trial, const SparseCase& chosen)
    : pattern(chosen.pattern), width(chosen.width), a(matrix_of(pattern, trial.size())) {}

// Freivalds's test: y * w against a * (x * w).
void Csr::check(Trial& trial, std::span<const double> y) const {
  const std::span<const double> found = folded(y, width, 1);
  const std::span<const double> vector = folded(x, width, 2);
  trial.check(count_failures(rows, [&](std::size_t row) {
    const double terms = static_cast<double>(width) * (a.row_starts[row + 1] - a.row_starts[row]);
    return std::abs(found[row] - row_product<1>(a, row, vector.data())[0]) <= 1e-14 * terms;
  }));
}

}  // namespace bench
