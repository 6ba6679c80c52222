// fmod, exact for every quotient, with no loop on the device.
#pragma once

#include "streamdsl/lang/maths/bits.hpp"
#include "streamdsl/lang/maths/float_format.hpp"

namespace streamdsl {
namespace detail {

// Montgomery's arithmetic, for an odd modulus that leaves the top three bits of a word free.
template <class Word>
class OddModulus {
  static constexpr int width = 8 * sizeof(Word);

 public:
  constexpr explicit OddModulus(const Value<Word>& modulus) : modulus_(modulus), inverse_(modulus) {
    // An odd number is its own inverse in three bits, and each of Newton's steps doubles them.
    for (int known = 3; known < width; known *= 2) {
      inverse_ = inverse_ * (Word{2} - modulus * inverse_);
    }
  }

  // The remainder of x * 2^count, for a count of `count_width` bits.
  [[nodiscard]] constexpr Value<Word> shift_left(const Value<Word>& x, const Value<Word>& count,
                                                 int count_width) const {
    Value<Word> power = -modulus_ % modulus_;
    for (int bit = count_width - 1; bit >= 0; --bit) {
      power = multiply(power, power << ((count >> bit) & Word{1}));
    }
    const Value<Word> result = multiply(x, power);
    return pick<Word>(result < modulus_, result, result - modulus_);
  }

 private:
  // A number below twice the modulus that is congruent to x * y / 2^width.
  [[nodiscard]] constexpr Value<Word> multiply(const Value<Word>& x, const Value<Word>& y) const {
    return streamdsl::mul_hi(x, y) - streamdsl::mul_hi(x * y * inverse_, modulus_) + modulus_;
  }

  Value<Word> modulus_;
  Value<Word> inverse_;
};

// For finite magnitudes with x >= y > 0. It counts in units of y's last digit.
template <class T>
constexpr Value<T> integer_remainder(const Unpacked<T>& x, const Unpacked<T>& y) {
  using Format = FloatFormat<T>;
  using Word = Bits<T>;
  const Value<Word> gap = x.exponent - y.exponent;
  // The low bits of x, below y's trailing zeros, go straight into the remainder.
  const Value<Word> low_mask = (y.digits - Word{1}) & ~y.digits;
  const Value<Word> zeros = scalar_cast<Word>(streamdsl::popcount(low_mask));
  const Value<Word> cancelled = streamdsl::min(gap, zeros);
  const OddModulus<Word> modulus(y.digits >> zeros);
  const Value<Word> high =
      modulus.shift_left(x.digits >> (zeros - cancelled), gap - cancelled, Format::width - Format::Limits::digits);
  const Value<Word> digits = (high << zeros) | ((x.digits << cancelled) & low_mask);
  return scalar_cast<T>(digits) * Format::Limits::epsilon() * float_of<T>(y.exponent << Format::fraction_width);
}

// For any magnitudes. It compares bits, so that a device which flushes denormals does not take them for zeros.
template <class T>
constexpr Value<T> any_remainder(const Value<T>& x, const Value<T>& y) {
  using Format = FloatFormat<T>;
  const Value<bool> defined = streamdsl::isfinite(x) && !streamdsl::isnan(y) && bits_of(y) != Bits<T>{0};
  return pick<T>(defined, pick<T>(bits_of(x) < bits_of(y), x, integer_remainder(unpack(x), unpack(y))), Format::nan);
}

// The nearest whole quotient has half the digits at most, so every step is exact.
template <class T>
constexpr Value<T> short_remainder(const Value<T>& x, const Value<T>& y, const Value<T>& quotient) {
  const Value<T> n = quotient + FloatFormat<T>::rounder - FloatFormat<T>::rounder;
  const Value<T> y_high = upper_half(y);
  const Value<T> rest = x - n * y_high - n * (y - y_high);
  return pick<T>(rest < T{0}, rest + y, rest);
}

struct Fmod {
  static constexpr const char* name = "fmod";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& signed_x, const Value<T>& signed_y) const {
    using Limits = std::numeric_limits<T>;
    constexpr T quotient_limit = Bits<T>{1} << (Limits::digits / 2 - 1);
    // Between these, no step overflows or is denormal.
    constexpr T least = Limits::min() / Limits::epsilon() * 2;
    constexpr T greatest = Limits::max() / quotient_limit / 2;
    const Value<T> x = float_of<T>(bits_of(signed_x) & ~FloatFormat<T>::sign_bit);
    const Value<T> y = float_of<T>(bits_of(signed_y) & ~FloatFormat<T>::sign_bit);
    const Value<T> quotient = x / y;
    const Value<bool> usual = quotient < quotient_limit && y > least && y < greatest;
    const Value<T> rest = unless_rare(!usual, short_remainder(x, y, quotient), [&] { return any_remainder(x, y); });
    return flip_sign(rest, bits_of(signed_x));
  }
};

}  // namespace detail

/// Exact for every x and y. It is slower for quotients beyond 2^11 in float, and 2^25 in double.
STREAMDSL_DETAIL_FUNCTION_2(fmod, detail::OutOfLine<detail::Fmod>)

}  // namespace streamdsl
