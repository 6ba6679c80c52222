// Random streams of real or complex numbers, and their elements in long double.
#pragma once

#include <complex>
#include <random>
#include <vector>

#include "support/streams.hpp"

namespace support {

using Exact = std::complex<long double>;

template <class T>
Exact exact(const T& number) {
  if constexpr (sd::detail::Complex<T>) {
    return {number.real(), number.imag()};
  } else {
    return static_cast<long double>(static_cast<sd::detail::Widened<T>>(number));
  }
}

// With no care for infinities, which makes std::complex's own slow.
inline Exact times(const Exact& a, const Exact& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <class Elements>
std::vector<Exact> exact_elements(const Elements& elements) {
  const auto given = elements.to_vector();
  return tabulate(given.size(), [&](int i) { return exact(at(given, i)); });
}

// Integers take every value of a byte, and other parts lie between -1 and 1.
template <class T, int N>
sd::Stream<T, N> random_stream(const sd::Shape<N>& shape, unsigned seed) {
  std::mt19937 engine(seed);
  const auto draw = [&] { return (static_cast<double>(engine()) + 0.37) / 0x1p31 - 1; };
  return {shape, tabulate(shape.size(), [&](int) {
            if constexpr (sd::detail::Complex<T>) {
              const double real = draw();
              return T(std::complex(real, draw()));
            } else {
              return static_cast<T>(
                  static_cast<sd::detail::Widened<T>>(std::integral<T> ? std::floor(128 * draw()) : draw()));
            }
          })};
}

}  // namespace support
