// Random factors, and the check of a product against long double.
#pragma once

#include <cmath>
#include <complex>
#include <random>
#include <vector>

#include <streamdsl/linalg.hpp>

#include "support/numbers.hpp"

namespace support {

// Whether `sum` is within the manual's bound for `count` terms, whose magnitudes add up to `size`.
template <class Sum>
bool is_within_bound(const Sum& sum, Exact expected, long double size, std::int64_t count) {
  using Part = decltype(std::real(sum));
  const long double epsilon = std::integral<Sum> ? 0 : std::numeric_limits<Part>::epsilon();
  return std::abs(exact(sum) - expected) <= (sd::detail::Complex<Sum> ? 2 : 1) * (count + 1) * epsilon * size;
}

// The operands are views or streams of rank 2.
template <class Product, class A, class B>
Verdict is_product(const Product& product, const A& a, const B& b) {
  const std::int64_t depth = a.extent(1);
  const std::int64_t columns = b.extent(1);
  const std::vector<Exact> left = exact_elements(a);
  const std::vector<Exact> right = exact_elements(b);
  const auto sums = product.to_vector();
  if (std::cmp_not_equal(sums.size(), a.extent(0) * columns)) {
    return {std::to_string(sums.size()) + " results"};
  }
  const auto sizes_of = [](const std::vector<Exact>& all) {
    return tabulate(all.size(), [&](int i) { return std::abs(at(all, i)); });
  };
  const std::vector<long double> left_sizes = sizes_of(left);
  const std::vector<long double> right_sizes = sizes_of(right);
  for (std::int64_t number = 0; std::cmp_less(number, sums.size()); ++number) {
    Exact expected = 0;
    long double size = 0;
    for (std::int64_t k = 0; k < depth; ++k) {
      const std::int64_t i = number / columns * depth + k;
      const std::int64_t j = k * columns + number % columns;
      expected += times(at(left, i), at(right, j));
      size += at(left_sizes, i) * at(right_sizes, j);
    }
    if (!is_within_bound(at(sums, number), expected, size, depth)) {
      return {"result " + std::to_string(number) + " is" + describe(at(sums, number)) + ", not " +
              std::to_string(expected.real())};
    }
  }
  return {};
}

}  // namespace support
