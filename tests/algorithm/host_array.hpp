// An array of rank 3 on the host, which broadcasts and reduces one scalar at a time, as the reference for expressions.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "support/streams.hpp"

namespace host {

using Extents = std::array<int, 3>;

struct Array {
  Extents extents{1, 1, 1};
  std::vector<double> values;

  Array(double value) : values{value} {}

  template <class F>
  Array(const Extents& shape, const F& value_at) : extents(shape) {
    for (int flat = 0; flat < shape[0] * shape[1] * shape[2]; ++flat) {
      values.push_back(value_at(Extents{flat / shape[2] / shape[1], flat / shape[2] % shape[1], flat % shape[2]}));
    }
  }

  [[nodiscard]] double at(const Extents& place) const {
    const auto on = [&](std::size_t axis) { return extents[axis] == 1 ? 0 : place[axis]; };
    return support::at(values, (on(0) * extents[1] + on(1)) * extents[2] + on(2));
  }

  [[nodiscard]] sd::Shape<3> shape() const { return {extents[0], extents[1], extents[2]}; }

  template <class T = float>
  [[nodiscard]] sd::Stream<T, 3> stream(const sd::Device& device = sd::default_device()) const {
    return {shape(), support::tabulate(values.size(), [&](int i) { return static_cast<T>(support::at(values, i)); }),
            device};
  }
};

// Whole numbers from -4 to 4.
inline Array random_array(const Extents& extents, unsigned seed) {
  std::mt19937 engine(seed);
  return {extents, [&](const Extents&) { return static_cast<double>(engine() % 9) - 4; }};
}

inline Array zip(const Array& a, const Array& b, double (*f)(double, double)) {
  Extents joined{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    joined[axis] = a.extents[axis] == 1 ? b.extents[axis] : a.extents[axis];
  }
  return {joined, [&](const Extents& place) { return f(a.at(place), b.at(place)); }};
}

inline Array operator+(const Array& a, const Array& b) {
  return zip(a, b, [](double x, double y) { return x + y; });
}
inline Array operator-(const Array& a, const Array& b) {
  return zip(a, b, [](double x, double y) { return x - y; });
}
inline Array operator*(const Array& a, const Array& b) {
  return zip(a, b, [](double x, double y) { return x * y; });
}
inline Array operator/(const Array& a, const Array& b) {
  return zip(a, b, [](double x, double y) { return x / y; });
}
inline Array exp(const Array& a) {
  return zip(a, 0, [](double x, double) { return std::exp(x); });
}
inline Array log(const Array& a) {
  return zip(a, 0, [](double x, double) { return std::log(x); });
}
inline Array sqrt(const Array& a) {
  return zip(a, 0, [](double x, double) { return std::sqrt(x); });
}

using Row = std::vector<double>;

inline Array along(const Array& a, int signed_axis, double (*total_of)(const Row&)) {
  const auto axis = static_cast<std::size_t>((signed_axis + 3) % 3);
  Extents folded = a.extents;
  folded[axis] = 1;
  return {folded, [&](Extents place) {
            Row row;
            for (; place[axis] < a.extents[axis]; ++place[axis]) {
              row.push_back(a.at(place));
            }
            return total_of(row);
          }};
}

inline double sum_of(const Row& row) {
  double total = 0;
  for (const double value : row) {
    total += value;
  }
  return total;
}

inline Array sum_along(const Array& a, int axis) {
  return along(a, axis, sum_of);
}
inline Array mean_along(const Array& a, int axis) {
  return along(a, axis, [](const Row& row) { return sum_of(row) / static_cast<double>(row.size()); });
}
inline Array min_along(const Array& a, int axis) {
  return along(a, axis, [](const Row& row) { return *std::min_element(row.begin(), row.end()); });
}
inline Array max_along(const Array& a, int axis) {
  return along(a, axis, [](const Row& row) { return *std::max_element(row.begin(), row.end()); });
}
inline Array argmin_along(const Array& a, int axis) {
  return along(a, axis, [](const Row& row) {
    return static_cast<double>(std::min_element(row.begin(), row.end()) - row.begin());
  });
}

// Whether a stream or a view has the array's shape, and its values within `tolerance` times one more than their size.
template <class Elements>
support::Verdict agrees(const Elements& actual, const Array& expected, double tolerance = 0) {
  if (actual.shape() != expected.shape()) {
    return {"the shapes differ"};
  }
  const auto values = actual.to_vector();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = static_cast<double>(values[i]);
    if (!(std::abs(value - expected.values[i]) <= tolerance * (1 + std::abs(expected.values[i])))) {
      return {"element " + std::to_string(i) + " is " + std::to_string(value) + ", not " +
              std::to_string(expected.values[i])};
    }
  }
  return {};
}

}  // namespace host
