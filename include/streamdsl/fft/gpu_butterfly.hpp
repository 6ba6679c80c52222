// Writes the transform of a few points that one thread holds, as straight code.
#pragma once

#include "streamdsl/runtime/glsl/module.hpp"

namespace streamdsl::detail::glsl {

STREAMDSL_DETAIL_BEGIN_STRICT

STREAMDSL_DETAIL_COLD inline Text real_literal(Type type, long double value) {
  return literal_text(type,
                      type == Type::f32 ? to_bits(static_cast<float>(value)) : to_bits(static_cast<double>(value)));
}

inline constexpr long double whole_turn = 6.283185307179586476925286766559005768L;

class ButterflyWriter {
 public:
  static constexpr int most_points = 16;

  // Writes butterfly_RADIX(first), which transforms that many of `own` in place.
  STREAMDSL_DETAIL_COLD static void write(Module& module, Type part, int radix) {
    if (!module.first_use({"butterfly ", radix})) {
      return;
    }
    ButterflyWriter writer(module, part);
    Text points[most_points] = {};
    module.write({"void butterfly_", radix, "(uint first) {\n"});
    for (int number = 0; number < radix; ++number) {
      points[number] = writer.define({"own(first + ", number, "u)"});
    }
    writer.transform(points, radix);
    for (int number = 0; number < radix; ++number) {
      module.write({"  set_own(first + ", number, "u, ", points[number], ");\n"});
    }
    module.write({"}\n\n"});
  }

 private:
  ButterflyWriter(Module& module, Type part) : module_(module), part_(part) {}

  STREAMDSL_DETAIL_COLD Text define(Pieces value) {
    const Text name = join({"p", count_++});
    module_.write({"  const Point ", name, " = ", join(value), ";\n"});
    return name;
  }

  [[nodiscard]] Text cosine(int turn, int period) const {
    return real_literal(part_, __builtin_cosl(whole_turn * turn / period));
  }
  [[nodiscard]] Text sine(int turn, int period) const {
    return real_literal(part_, __builtin_sinl(whole_turn * turn / period));
  }

  // Times -i.
  static Text turned(Text point) { return join({"Point(", point, ".y, -", point, ".x)"}); }

  STREAMDSL_DETAIL_COLD Text twiddled(Text point, int turn, int period) {
    if (4 * turn % period != 0) {
      return define({"product(", point, ", Point(", cosine(turn, period), ", -", sine(turn, period), "))"});
    }
    const int quarters = 4 * turn / period;
    return define({quarters >= 2 ? "-" : "", quarters % 2 == 1 ? turned(point) : point});
  }

  // Cooley and Tukey's split, by four where it can be, or else by the least prime.
  STREAMDSL_DETAIL_COLD void transform(Text* points, int count) {
    int ways = count > 4 && count % 4 == 0 ? 4 : 2;
    while (ways < count && count % ways != 0) {
      ++ways;
    }
    if (ways >= count) {
      transform_prime(points, count);
      return;
    }
    const int length = count / ways;
    Text parts[most_points] = {};
    for (int way = 0; way < ways; ++way) {
      Text* const part = parts + std::ptrdiff_t{way} * length;
      for (int number = 0; number < length; ++number) {
        part[number] = points[way + number * ways];
      }
      transform(part, length);
    }
    for (int number = 0; number < length; ++number) {
      Text column[most_points] = {};
      for (int way = 0; way < ways; ++way) {
        column[way] = twiddled(parts[way * length + number], way * number, count);
      }
      transform(column, ways);
      for (int way = 0; way < ways; ++way) {
        points[number + way * length] = column[way];
      }
    }
  }

  // Points k and count - k share their cosines, and have opposite sines.
  STREAMDSL_DETAIL_COLD void transform_prime(Text* points, int count) {
    if (count == 2) {
      const Text sum = define({points[0], " + ", points[1]});
      points[1] = define({points[0], " - ", points[1]});
      points[0] = sum;
      return;
    }
    Text sums[most_points] = {};
    Text differences[most_points] = {};
    Text total = points[0];
    for (int k = 1; 2 * k < count; ++k) {
      sums[k] = define({points[k], " + ", points[count - k]});
      differences[k] = define({points[k], " - ", points[count - k]});
      total = define({total, " + ", sums[k]});
    }
    for (int k = 1; 2 * k < count; ++k) {
      Text even = points[0];
      Text odd = define({sine(k, count), " * ", differences[1]});
      for (int j = 1; 2 * j < count; ++j) {
        even = define({"fma(Point(", cosine(j * k, count), "), ", sums[j], ", ", even, ")"});
        odd = j == 1 ? odd : define({"fma(Point(", sine(j * k, count), "), ", differences[j], ", ", odd, ")"});
      }
      points[k] = define({even, " + ", turned(odd)});
      points[count - k] = define({even, " - ", turned(odd)});
    }
    points[0] = total;
  }

  Module& module_;
  Type part_;
  int count_ = 0;
};

// Taylor's series from the term of this power on, as a macro of the square. On an eighth of a turn, the rest is lost in
// the rounding.
STREAMDSL_DETAIL_COLD inline Text series_tail(Type part, int power) {
  long double coefficient = power / 2 % 2 == 0 ? 1 : -1;
  for (int factor = 2; factor <= power; ++factor) {
    coefficient /= factor;
  }
  const Text literal = real_literal(part, coefficient);
  return power >= (part == Type::f32 ? 9 : 16) ? literal
                                               : join({"fma(", series_tail(part, power + 2), ", x, ", literal, ")"});
}

STREAMDSL_DETAIL_END_STRICT

}  // namespace streamdsl::detail::glsl
