// Compares derivatives with central differences, in double.
#pragma once

#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include <streamdsl/autodiff.hpp>

#include "support/numbers.hpp"

namespace support {

using Doubles = sd::Stream<double>;

inline Verdict is_near(double found, double expected, double tolerance = 1e-6) {
  if (std::abs(found - expected) <= tolerance * (1 + std::abs(expected))) {
    return {};
  }
  return {describe(found) + ", not" + describe(expected)};
}

inline Doubles random_doubles(int count, unsigned seed) {
  return random_stream<double>(sd::Shape{count}, seed);
}

inline double inner(const Doubles& a, const Doubles& b) {
  const std::vector<double> left = a.to_vector();
  return std::inner_product(left.begin(), left.end(), b.to_vector().begin(), 0.0);
}

// Of a function of x, in one direction.
inline double central_difference(const std::function<double(Doubles&)>& f, const Doubles& x, const Doubles& direction) {
  constexpr double step = 1e-6;
  Doubles ahead = x + step * direction;
  Doubles behind = x - step * direction;
  return (f(ahead) - f(behind)) / (2 * step);
}

// `program` may overwrite its argument. Its results get random weights, so that each one's derivative shows.
inline Verdict tape_agrees(const Doubles& x, const std::function<Doubles(Doubles&)>& program) {
  Doubles watched = x;
  Doubles result;
  sd::Tape tape;
  tape.watch(watched);
  tape.record([&] { result = program(watched); });
  const Doubles weights = random_doubles(static_cast<int>(result.size()), 2);
  tape.backward(result * weights);
  const Doubles direction = random_doubles(static_cast<int>(x.size()), 3);
  const double expected =
      central_difference([&](Doubles& moved) { return inner(program(moved), weights); }, x, direction);
  return expected == 0 ? Verdict{"the program is constant"}
                       : is_near(inner(tape.gradient(watched), direction), expected);
}

}  // namespace support
