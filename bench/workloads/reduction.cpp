// Sum and inner product, in the library and in OpenMP.
#include "workloads/reduction.hpp"

#include <cmath>

#include "harness/bench.hpp"

namespace bench {
namespace {

template <class Total>
Total add_up(std::size_t count, auto term_at) {
  Total total = 0;
#pragma omp parallel for simd schedule(static) firstprivate(term_at) reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) {
    total += term_at(i);
  }
  return total;
}

auto terms_of(const Sum& problem) {
  return [x = problem.x.data()](std::size_t i) { return x[i]; };
}

auto terms_of(const Dot& problem) {
  return [x = problem.x.data(), y = problem.y.data()](std::size_t i) { return x[i] * y[i]; };
}

// The terms have random signs, so the total and its rounding error both grow as the root of their number.
void check_total(Trial& trial, const auto& problem, float result) {
  const double tolerance = 2e-4 * std::sqrt(static_cast<double>(problem.count));
  const double expected = add_up<double>(problem.count, terms_of(problem));
  trial.check(std::abs(result - expected) <= tolerance ? 0 : 1);
}

void sum_with_streamdsl(Trial& trial) {
  const Sum problem(trial);
  const sd::Stream<float> x(problem.x, device_of(trial));
  float result = 0;
  trial.measure(problem.work(), [&] { result = sd::sum(x); });
  problem.check(trial, result);
}

void dot_with_streamdsl(Trial& trial) {
  const Dot problem(trial);
  const sd::Stream<float> x(problem.x, device_of(trial));
  const sd::Stream<float> y(problem.y, device_of(trial));
  float result = 0;
  trial.measure(problem.work(), [&] { result = sd::sum(x * y); });
  problem.check(trial, result);
}

template <class Problem>
void reduction_with_openmp(Trial& trial) {
  const Problem problem(trial);
  float result = 0;
  trial.measure(problem.work(), [&] { result = add_up<float>(problem.count, terms_of(problem)); });
  problem.check(trial, result);
}

const Workload sum("sum", sum_with_streamdsl, Reduction::sweep);
const Workload dot("dot", dot_with_streamdsl, Reduction::sweep);

const Peer sum_peer("sum", "OpenMP", reduction_with_openmp<Sum>, on_host, {.cpu = 0.9});
const Peer dot_peer("dot", "OpenMP", reduction_with_openmp<Dot>, on_host);

}  // namespace

void Sum::check(Trial& trial, float result) const {
  check_total(trial, *this, result);
}

void Dot::check(Trial& trial, float result) const {
  check_total(trial, *this, result);
}

}  // namespace bench
