// The gmres example's sparse product, and an OpenMP loop.
#include "workloads/csr.hpp"

#include <cmath>

#include "gmres/csr.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

// Calls `visit(column, value)` for each entry of a row, from left to right.
void for_each_entry(std::size_t side, std::size_t row, const auto& visit) {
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

void csr_with_streamdsl(Trial& trial) {
  const Csr problem(trial);
  const sd::Device device = device_of(trial);
  const examples::CsrMatrix a{sd::Stream(problem.row_starts, device), sd::Stream(problem.columns, device),
                              sd::Stream(problem.values, device)};
  const sd::Stream<double> x(problem.x, device);
  sd::Stream<double> y(problem.rows, device);
  trial.measure(problem.work(), [&] { examples::multiply(a, x, y); });
  problem.check(trial, fetch(y));
}

void multiply_on_host(const int* starts, const int* columns, const double* values, const double* x,
                      std::span<double> y) {
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < y.size(); ++row) {
    double sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
      sum += values[entry] * x[columns[entry]];
    }
    y[row] = sum;
  }
}

void csr_with_openmp(Trial& trial) {
  const Csr problem(trial);
  const std::span<double> y = scratch<double>(problem.rows);
  trial.measure(problem.work(), [&] {
    multiply_on_host(problem.row_starts.data(), problem.columns.data(), problem.values.data(), problem.x.data(), y);
  });
  problem.check(trial, y);
}

const Workload csr_workload("csr", csr_with_streamdsl, Csr::sweep);
const Peer csr_peer("csr", "OpenMP", csr_with_openmp, on_host, {.cpu = 0.9});

}  // namespace

Csr::Csr(const Trial& trial) : side(static_cast<std::size_t>(std::lround(std::cbrt(trial.size())))) {
  row_starts.reserve(rows + 1);
  columns.reserve(7 * rows);
  values.reserve(7 * rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for_each_entry(side, row, [&](std::size_t column, double value) {
      columns.push_back(static_cast<int>(column));
      values.push_back(value);
    });
    row_starts.push_back(static_cast<int>(columns.size()));
  }
}

void Csr::check(Trial& trial, std::span<const double> y) const {
  trial.check(count_wrong(y, 1e-13, [&](std::size_t row) {
    double sum = 0;
    for_each_entry(side, row, [&](std::size_t column, double value) { sum += value * x[column]; });
    return sum;
  }));
}

}  // namespace bench
