// Sum, inner product and argmax, in the library and in OpenMP.
#include "workloads/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "harness/bench.hpp"

namespace bench {
namespace {

// The peers keep this many results in flight, in several vectors. Every size is a multiple of it.
constexpr std::size_t chains = 64;

template <class Total>
Total add_up(std::size_t count, auto term_at) {
  Total total = 0;
#pragma omp parallel firstprivate(term_at) reduction(+ : total)
  {
    Total totals[chains] = {};
#pragma omp for schedule(static) nowait
    for (std::size_t first = 0; first < count; first += chains) {
#pragma GCC unroll 64
      for (std::size_t i = 0; i < chains; ++i) {
        totals[i] += term_at(first + i);
      }
    }
    total = std::accumulate(std::begin(totals), std::end(totals), Total{0});
  }
  return total;
}

// Each thread notes its block with the greatest element, and only the best of those is searched.
std::size_t position_of_greatest(std::span<const float> x) {
  using Vector [[gnu::vector_size(__BIGGEST_ALIGNMENT__)]] = float;
  constexpr std::size_t lanes = sizeof(Vector) / sizeof(float);
  const std::size_t block = std::min<std::size_t>(x.size(), 4096);
  std::pair best(-INFINITY, std::ptrdiff_t{0});  // With the block's start negated, so that the first of equals wins.
#pragma omp parallel
  {
    std::pair own(-INFINITY, std::ptrdiff_t{0});
#pragma omp for schedule(static) nowait
    for (std::size_t first = 0; first < x.size(); first += block) {
      const auto vector_at = [start = &x[first]](std::size_t number) {
        Vector loaded;
        std::memcpy(&loaded, start + number * lanes, sizeof loaded);
        return loaded;
      };
      const auto greater = [](Vector a, Vector b) { return a < b ? b : a; };
      Vector tops[4] = {vector_at(0), vector_at(1), vector_at(2), vector_at(3)};
      for (std::size_t i = 4; i < block / lanes; i += 4) {
        for (std::size_t chain = 0; chain < 4; ++chain) {
          tops[chain] = greater(tops[chain], vector_at(i + chain));
        }
      }
      const Vector top = greater(greater(tops[0], tops[1]), greater(tops[2], tops[3]));
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        own = std::max(own, {top[lane], -static_cast<std::ptrdiff_t>(first)});
      }
    }
#pragma omp critical
    best = std::max(best, own);
  }
  return static_cast<std::size_t>(std::find(x.begin() - best.second, x.end(), best.first) - x.begin());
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

void check_position(Trial& trial, const Sum& problem, std::size_t position) {
  trial.check(&problem.x[position] == &*std::max_element(problem.x.begin(), problem.x.end()) ? 0 : 1);
}

void argmax_with_streamdsl(Trial& trial) {
  const Sum problem(trial);
  const sd::Stream<float> x(problem.x, device_of(trial));
  std::int64_t position = 0;
  trial.measure(problem.work(), [&] { position = sd::argmax(x); });
  check_position(trial, problem, static_cast<std::size_t>(position));
}

void argmax_with_vectors(Trial& trial) {
  const Sum problem(trial);
  std::size_t position = 0;
  trial.measure(problem.work(), [&] { position = position_of_greatest(problem.x); });
  check_position(trial, problem, position);
}

const Workload sum("sum", sum_with_streamdsl, Reduction::sweep);
const Workload dot("dot", dot_with_streamdsl, Reduction::sweep);
const Workload large_argmax("argmax_large", argmax_with_streamdsl, {.full = {1 << 28, 1 << 26, 1 << 22}});
const Workload cached_sum("sum_cached", sum_with_streamdsl, only_at(1 << 20));
const Workload cached_dot("dot_cached", dot_with_streamdsl, only_at(1 << 20));
const Workload cached_argmax("argmax_cached", argmax_with_streamdsl, only_at(1 << 20));

const Peer sum_peer("sum", "OpenMP", reduction_with_openmp<Sum>, on_host, {.cpu = 0.9});
const Peer dot_peer("dot", "OpenMP", reduction_with_openmp<Dot>, on_host, {.cpu = 0.9});
const Peer large_argmax_peer("argmax_large", "vectors", argmax_with_vectors, on_host, {.cpu = 0.9});
const Peer cached_sum_peer("sum_cached", "OpenMP", reduction_with_openmp<Sum>, on_host, {.cpu = 0.8});
const Peer cached_dot_peer("dot_cached", "OpenMP", reduction_with_openmp<Dot>, on_host, {.cpu = 0.8});
const Peer cached_argmax_peer("argmax_cached", "vectors", argmax_with_vectors, on_host, {.cpu = 0.8});

}  // namespace

void Sum::check(Trial& trial, float result) const {
  check_total(trial, *this, result);
}

void Dot::check(Trial& trial, float result) const {
  check_total(trial, *this, result);
}

}  // namespace bench
