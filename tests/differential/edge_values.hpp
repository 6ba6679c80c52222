// The values at which arithmetic tends to go wrong. None is a denormal, since those may flush.
#pragma once

#include <cstdint>
#include <iterator>
#include <limits>

#include "differential/number.hpp"

namespace differential {

// Small numbers, shift counts, each type's limits, and integers that round badly to float and to double.
inline constexpr std::int64_t integer_edges[] = {0,
                                                 1,
                                                 -1,
                                                 2,
                                                 3,
                                                 -3,
                                                 7,
                                                 -7,
                                                 31,
                                                 32,
                                                 63,
                                                 64,
                                                 127,
                                                 -128,
                                                 255,
                                                 32767,
                                                 -32768,
                                                 0x1000001,
                                                 INT32_MAX,
                                                 INT32_MIN,
                                                 UINT32_MAX,
                                                 1LL << 32,
                                                 INT64_MAX,
                                                 INT64_MIN,
                                                 0x20000000000001,
                                                 0x4000004000000001,
                                                 -0x7fffff7fffffffff};

// Halves, the ends of each integer type, and the sizes at which floats become whole.
inline constexpr double real_edges[] = {0.0,
                                        -0.0,
                                        1,
                                        -1,
                                        0.5,
                                        -0.5,
                                        1.5,
                                        -2.5,
                                        3,
                                        9,
                                        0.1,
                                        0x1.fffffep-2,
                                        127.5,
                                        -128.5,
                                        256,
                                        32768,
                                        -32769,
                                        65535.5,
                                        0x1.fffffep22,
                                        0x1.000002p23,
                                        0x1.fffffep30,
                                        0x1p31,
                                        -0x1.00000001p31,
                                        0x1p32,
                                        0x1.0000000000001p52,
                                        0x1p63,
                                        -0x1p63,
                                        0x1.fffffep63,
                                        0x1p64};

template <class T>
inline constexpr T extreme_edges[6] = {std::numeric_limits<T>::min(),       std::numeric_limits<T>::max(),
                                       std::numeric_limits<T>::lowest(),    std::numeric_limits<T>::infinity(),
                                       -std::numeric_limits<T>::infinity(), std::numeric_limits<T>::quiet_NaN()};

constexpr int edge_count(Type type) {
  return static_cast<int>(is_float(type)          ? std::size(real_edges) + std::size(extreme_edges<float>)
                          : type == Type::boolean ? 2
                                                  : std::size(integer_edges));
}

constexpr Number edge_value(Type type, int position) {
  if (!is_float(type)) {
    return wrapped(type, static_cast<std::uint64_t>(integer_edges[position]));
  }
  const int extreme = position - static_cast<int>(std::size(real_edges));
  if (extreme < 0) {
    return real(type, real_edges[position]);
  }
  return type == Type::f32 ? to_number(type, extreme_edges<float>[extreme])
                           : to_number(type, extreme_edges<double>[extreme]);
}

}  // namespace differential
