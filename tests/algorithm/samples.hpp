// Sizes and data that the tests of the algorithms share.
#pragma once

#include <bit>
#include <cmath>
#include <functional>

#include "support/streams.hpp"
#include "support/structs.hpp"

namespace support {

inline constexpr int longest = 100'003;

// Nothing, less than a vector, less than a tile, and primes of several tiles.
inline constexpr int sizes[] = {0, 1, 2, 3, 17, 251, 1021, 8191, 32'771, longest};

// Hundreds of tiles on a GPU, and several for each thread on the CPU.
inline constexpr int millions = 2'500'009;

// A tile is a multiple of 128 elements, so these straddle its edge however it is tuned.
inline std::vector<int> tile_edges() {
  return tabulate(100, 3, [](int multiple, int offset) { return (multiple + 1) * 128 + offset - 1; });
}

template <class T>
std::vector<T> part(const std::vector<T>& values, int first, int count) {
  return {values.begin() + first, values.begin() + first + count};
}

// Integers are random in every bit. Floats are small whole numbers, so their sums are exact in any order.
template <class T>
std::vector<T> random_elements(int count, unsigned seed) {
  std::mt19937_64 engine(seed);
  const auto draw = [&]<class Field>(Field& field) {
    if constexpr (std::floating_point<Field>) {
      field = static_cast<Field>(engine() % 19) - 9;
    } else {
      field = static_cast<Field>(std::same_as<Field, bool> ? engine() % 2 : engine());
    }
  };
  return tabulate(count, [&](int) {
    T element{};
    sd::detail::for_each_field<T>(element, draw);
    return element;
  });
}

// Their sum depends on the order of the additions.
inline std::vector<float> inexact_floats(int count) {
  return tabulate(count, [](int i) { return std::sin(static_cast<float>(i)) * 100 + 1; });
}

// Indices below `limit`, of which the low ones are far the commonest.
inline std::vector<int> skewed_indices(int count, int limit) {
  std::mt19937 engine(7);
  return tabulate(count, [&](int) {
    const int index = static_cast<int>(engine() % static_cast<unsigned>(limit));
    return index >> engine() % 24;
  });
}

// Addition as the device does it: integers wrap.
template <class T>
T add_on_host(T left, T right) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
  } else {
    return left + right;
  }
}

// Associative for any type, and not commutative.
inline constexpr auto keep_second = [](auto /*first*/, auto second) { return second; };

// The bits of floats, which tell the zeros apart and make a NaN equal to itself.
template <std::floating_point T>
auto bits_of(const std::vector<T>& values) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  return tabulate(values.size(), [&](int i) { return std::bit_cast<Bits>(at(values, i)); });
}

// The elements of a matrix of three columns: `middle` between two columns of `edge`.
template <class T>
std::vector<T> between(const T& edge, const std::vector<T>& middle) {
  return tabulate(static_cast<int>(middle.size()), 3,
                  [&](int row, int column) -> T { return column == 1 ? at(middle, row) : edge; });
}

// That matrix. Its `slice(1, 1)` is a view with gaps.
template <class T>
sd::Stream<T, 2> matrix_between(const T& edge, const std::vector<T>& middle) {
  return {sd::Shape{middle.size(), 3}, between(edge, middle)};
}

}  // namespace support
