// Random choices that are the same at compile time and at run time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "differential/edge_values.hpp"

namespace differential {

/// SplitMix64. Draw in separate statements or within braces: the order of a call's arguments is the compiler's choice.
class Random {
 public:
  /// A smooth one draws moderate numbers, and mostly the type double.
  constexpr explicit Random(std::uint64_t seed, bool smooth = false) : state_(seed), smooth_(smooth) {}

  constexpr std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
  }

  constexpr int below(int end) { return static_cast<int>(bits() % static_cast<std::uint64_t>(end)); }
  constexpr int between(int least, int most) { return least + below(most - least + 1); }
  constexpr bool one_in(int count) { return below(count) == 0; }

  constexpr Type type() {
    if (smooth_) {
      return one_in(5) ? among({Type::boolean, Type::i32, Type::u32, Type::i64}) : Type::f64;
    }
    return one_in(5) ? among({Type::f32, Type::f64}) : nth_type(below(type_count));
  }

  constexpr double moderate() { return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1.8p-63; }

  template <class T, std::size_t Size>
  constexpr T among(const T (&choices)[Size]) {
    return choices[below(Size)];
  }

  /// An edge value, a small integer or any bits. Never a denormal.
  constexpr Number number(Type type) {
    if (smooth_) {
      return is_float(type) && !one_in(4) ? real(type, moderate()) : whole(type, between(-1, is_float(type) ? 2 : 9));
    }
    switch (below(3)) {
      case 0:
        return edge_value(type, below(edge_count(type)));
      case 1:
        return whole(type, between(-4, 12));
      default:
        return is_float(type) ? fraction(type) : wrapped(type, bits());
    }
  }

 private:
  constexpr Number fraction(Type type) {
    const auto numerator = static_cast<double>(static_cast<std::int64_t>(bits()));
    return real(type, numerator / static_cast<double>(std::uint64_t{1} << between(28, 63)));
  }

  std::uint64_t state_;
  bool smooth_;
};

}  // namespace differential
