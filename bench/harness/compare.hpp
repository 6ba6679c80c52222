// Compares every element of a result with its expected value, on all cores.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace bench {

/// How many values are further than `tolerance` from `expected_at(index)`. NaN is always wrong.
template <class T, class Expected>
std::size_t count_wrong(std::span<T> values, double tolerance, const Expected& expected_at) {
  std::size_t wrong = 0;
#pragma omp parallel for schedule(static, 4096) reduction(+ : wrong)
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double error = std::abs(static_cast<double>(values[i]) - static_cast<double>(expected_at(i)));
    wrong += error <= tolerance ? 0u : 1u;
  }
  return wrong;
}

/// For how many indices below `count` the condition fails.
template <class Condition>
std::size_t count_failures(std::size_t count, const Condition& holds_at) {
  std::size_t failures = 0;
#pragma omp parallel for schedule(static) reduction(+ : failures)
  for (std::size_t i = 0; i < count; ++i) {
    failures += holds_at(i) ? 0u : 1u;
  }
  return failures;
}

}  // namespace bench
