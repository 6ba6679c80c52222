// The two-byte floats as the host holds them, and their conversions.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "streamdsl/core/config.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl {

struct half;      // NOLINT(readability-identifier-naming)
struct bfloat16;  // NOLINT(readability-identifier-naming)

namespace detail {

template <class T>
concept NarrowFloat = std::same_as<T, half> || std::same_as<T, bfloat16>;

// Each converts between its format's bits and a float's. Word and Real are 32-bit scalars, or the compiler's vectors of
// them, which may be too wide to pass by value here.
// A NaN keeps its sign and the top of its payload. shaders/halves.glsl must give the same bits.
template <NarrowFloat T>
struct Encoding;

// It agrees with F16C and NEON, and no step meets a denormal float.
template <>
struct Encoding<half> {
  static constexpr int digits = 11;

  template <class Real, class Word>
  STREAMDSL_DETAIL_INLINE static constexpr void widen(Word& bits) {
    const Word size = (bits & 0x7fffU) << 13;
    const Word subnormal = __builtin_bit_cast(Word, __builtin_bit_cast(Real, size + 0x38800000U) - 0x1p-14F);
    const Word finite = size < 0x00800000U ? subnormal : size + 0x38000000U;
    const Word special = size == 0x0f800000U ? size | 0x7f800000U : size | 0x7fc00000U;
    bits = (bits & 0x8000U) << 16 | (size < 0x0f800000U ? finite : special);
  }

  // The last place of 0.5 is the least subnormal half, so adding it does the rounding there.
  template <class Real, class Word>
  STREAMDSL_DETAIL_INLINE static constexpr void round(Word& bits) {
    const Word size = bits & 0x7fffffffU;
    const Word capped = size < 0x47800000U ? size : Word{} + 0x47800000U;
    const Word subnormal = __builtin_bit_cast(Word, __builtin_bit_cast(Real, capped) + 0.5F) - 0x3f000000U;
    const Word normal = (capped - 0x38000000U + 0xfffU + (capped >> 13 & 1U)) >> 13;
    const Word number = size < 0x38800000U ? subnormal : normal;
    bits = (bits >> 16 & 0x8000U) | (size > 0x7f800000U ? (size >> 13 & 0x3ffU) | 0x7e00U : number);
  }
};

template <>
struct Encoding<bfloat16> {
  static constexpr int digits = 8;

  template <class Real, class Word>
  STREAMDSL_DETAIL_INLINE static constexpr void widen(Word& bits) {
    bits <<= 16;
  }

  template <class Real, class Word>
  STREAMDSL_DETAIL_INLINE static constexpr void round(Word& bits) {
    bits = ((bits & 0x7fffffffU) > 0x7f800000U ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1U)) >> 16;
  }
};

template <NarrowFloat Self>
class TwoByteFloat {
 public:
  TwoByteFloat() = default;

  template <class X>
  requires std::is_arithmetic_v<X> || NarrowFloat<X>
  constexpr TwoByteFloat(X value) : bits_(rounded(static_cast<float>(value))) {}

  constexpr operator float() const {
    std::uint32_t bits = bits_;
    Encoding<Self>::template widen<float>(bits);
    return __builtin_bit_cast(float, bits);
  }

  friend constexpr Self& operator+=(Self& left, float right) { return left = left + right; }
  friend constexpr Self& operator-=(Self& left, float right) { return left = left - right; }
  friend constexpr Self& operator*=(Self& left, float right) { return left = left * right; }
  friend constexpr Self& operator/=(Self& left, float right) { return left = left / right; }

 private:
  STREAMDSL_DETAIL_INLINE static constexpr std::uint16_t rounded(float value) {
    auto bits = __builtin_bit_cast(std::uint32_t, value);
    Encoding<Self>::template round<float>(bits);
    return static_cast<std::uint16_t>(bits);
  }

  std::uint16_t bits_;
};

}  // namespace detail

/// IEEE's binary16: 11 significant bits, up to 65504. It converts to and from float, in which all its arithmetic is
/// done. Example: `sd::half h = 0.1f;` rounds to the nearest, 0.0999756.
struct half : detail::TwoByteFloat<half> {  // NOLINT(readability-identifier-naming)
  using TwoByteFloat::TwoByteFloat;
};

/// The upper half of a float: 8 significant bits, and a float's range. It is used as `half` is.
struct bfloat16 : detail::TwoByteFloat<bfloat16> {  // NOLINT(readability-identifier-naming)
  using TwoByteFloat::TwoByteFloat;
};

namespace detail {

// What it does not state is as for float.
template <NarrowFloat T>
class NarrowLimits : public std::numeric_limits<float> {
 public:
  static constexpr bool is_iec559 = std::same_as<T, half>;
  static constexpr int digits = Encoding<T>::digits;
  static constexpr int digits10 = (digits - 1) * 301 / 1000;
  static constexpr int max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int max_exponent = 1 << (15 - digits);
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;

  static constexpr T min() noexcept { return from(exponent_step); }
  static constexpr T max() noexcept { return from(exponent_mask - 1); }
  static constexpr T lowest() noexcept { return from(0x8000 + exponent_mask - 1); }
  static constexpr T epsilon() noexcept { return 1.0F / exponent_step; }
  static constexpr T round_error() noexcept { return 0.5F; }
  static constexpr T infinity() noexcept { return from(exponent_mask); }
  static constexpr T denorm_min() noexcept { return from(1); }
  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr T quiet_NaN() noexcept { return from(exponent_mask + exponent_step / 2); }
  static constexpr T signaling_NaN() noexcept { return from(exponent_mask + exponent_step / 4); }
  // NOLINTEND(readability-identifier-naming)

 private:
  static constexpr int exponent_step = 1 << (digits - 1);
  static constexpr int exponent_mask = 0x8000 - exponent_step;

  static constexpr T from(int bits) { return __builtin_bit_cast(T, static_cast<std::uint16_t>(bits)); }
};

}  // namespace detail
}  // namespace streamdsl
STREAMDSL_DETAIL_END_STRICT

template <>
class std::numeric_limits<streamdsl::half> : public streamdsl::detail::NarrowLimits<streamdsl::half> {};
template <>
class std::numeric_limits<streamdsl::bfloat16> : public streamdsl::detail::NarrowLimits<streamdsl::bfloat16> {};
