// The sgemv example, and an OpenMP loop.
#include "workloads/sgemv.hpp"

#include <cmath>

#include "harness/bench.hpp"
#include "sgemv/sgemv.hpp"

namespace bench {
namespace {

template <class Total>
Total row_product(const Sgemv& problem, std::size_t row) {
  const float* const a = problem.a.data() + row * problem.side;
  const float* const x = problem.x.data();
  Total total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t k = 0; k < problem.side; ++k) {
    total += a[k] * x[k];
  }
  return total;
}

void sgemv_with_streamdsl(Trial& trial) {
  const Sgemv problem(trial);
  const sd::Stream<float, 2> a(sd::Shape{problem.side, problem.side}, problem.a, device_of(trial));
  const sd::Stream<float> x(problem.x, device_of(trial));
  sd::Stream<float> y(problem.side, device_of(trial));
  trial.measure(problem.work(), [&] { examples::sgemv(1, a, x, 0, y); });
  problem.check(trial, fetch(y));
}

void sgemv_with_openmp(Trial& trial) {
  const Sgemv problem(trial);
  const std::span<float> y = scratch<float>(problem.side);
  trial.measure(problem.work(), [&] {
#pragma omp parallel for schedule(static)
    for (std::size_t row = 0; row < problem.side; ++row) {
      y[row] = row_product<float>(problem, row);
    }
  });
  problem.check(trial, y);
}

const Workload sgemv_workload("sgemv", sgemv_with_streamdsl, Sgemv::sweep);
const Peer sgemv_peer("sgemv", "OpenMP", sgemv_with_openmp, on_host);

}  // namespace

void Sgemv::check(Trial& trial, std::span<const float> y) const {
  const double tolerance = 1e-5 * std::sqrt(static_cast<double>(side));
  trial.check(count_wrong(y, tolerance, [&](std::size_t row) { return row_product<double>(*this, row); }));
}

}  // namespace bench
