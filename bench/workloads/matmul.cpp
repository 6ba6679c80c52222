// The matmul example, and an OpenMP loop.
#include "workloads/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/bench.hpp"
#include "matmul/matmul.hpp"

namespace bench {
namespace {

void matmul_with_streamdsl(Trial& trial) {
  const Matmul problem(trial);
  const sd::Shape shape{problem.side, problem.side};
  const sd::Stream<float, 2> a(shape, problem.a, device_of(trial));
  const sd::Stream<float, 2> b(shape, problem.b, device_of(trial));
  sd::Stream<float, 2> c(shape, device_of(trial));
  trial.measure(problem.work(), [&] { examples::matmul(a, b, c); });
  problem.check(trial, fetch(c));
}

void multiply_on_host(const float* a, const float* b, float* c, std::size_t side) {
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < side; ++i) {
    std::fill_n(c + i * side, side, 0.f);
    for (std::size_t k = 0; k < side; ++k) {
      const float factor = a[i * side + k];
#pragma omp simd
      for (std::size_t j = 0; j < side; ++j) {
        c[i * side + j] += factor * b[k * side + j];
      }
    }
  }
}

void matmul_with_openmp(Trial& trial) {
  const Matmul problem(trial);
  const std::span<float> c = scratch<float>(problem.a.size());
  trial.measure(problem.work(), [&] { multiply_on_host(problem.a.data(), problem.b.data(), c.data(), problem.side); });
  problem.check(trial, c);
}

std::vector<double> times(std::span<const float> matrix, std::span<const double> x) {
  std::vector<double> y(x.size());
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < x.size(); ++row) {
    for (std::size_t k = 0; k < x.size(); ++k) {
      y[row] += matrix[row * x.size() + k] * x[k];
    }
  }
  return y;
}

const Workload matmul_workload("matmul", matmul_with_streamdsl, Matmul::sweep);
const Peer matmul_peer("matmul", "OpenMP", matmul_with_openmp, on_host);

}  // namespace

// Freivalds's test, in which every element takes part: c * x against a * (b * x). Tensor cores' rounding would fail it.
void Matmul::check(Trial& trial, std::span<const float> c) const {
  const std::span<const double> x = random<double>(side, {.seed = 3, .low = 1, .high = 2});
  const std::vector<double> found = times(c, x);
  const std::vector<double> expected = times(a, times(b, x));
  const double tolerance = 1e-7 * std::pow(static_cast<double>(side), 1.5);
  trial.check(count_wrong(std::span(found), tolerance, [&](std::size_t row) { return expected[row]; }));
}

}  // namespace bench
