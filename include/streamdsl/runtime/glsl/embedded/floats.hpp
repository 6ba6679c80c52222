// Generated from shaders/floats.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* floats = R"glsl(// Division, roots and fma within the manual's bounds, from the little that Vulkan promises. It has sections, as
// prelude.glsl has, and runtime/glsl/floats.hpp chooses among them.
//
// A reciprocal may be 2.5 ULP off, and an inverse root 2. In double they need be no closer than in float. Any step may
// flush a denormal, and fma() may round twice. So a plain fma() here is one whose product may be rounded.

//@ reciprocal any
#ifndef sd_reciprocal
#define sd_reciprocal(a) (1.0 / a)
#endif

//@ fused_residual real
// c - a * b, where the two nearly cancel.
#define sd_residual_$T(a, b, c) fma(-a, b, c)

//@ split_residual real
// Likewise, from exact products of halves. It works at half the size, as a * b may lie just past the greatest number.
$T sd_residual_$T($T a, $T b, $T c) {
  precise const $T smaller = a * $T(0.5);
  const $T a_high = sd_upper_half(smaller);
  const $T b_high = sd_upper_half(b);
  precise const $T a_low = smaller - a_high;
  precise const $T b_low = b - b_high;
  precise const $T rest = c * $T(0.5) - a_high * b_high - a_high * b_low - a_low * b_high - a_low * b_low;
  return rest + rest;
}

//@ upper_half float
float sd_upper_half(float a) { return uintBitsToFloat(floatBitsToUint(a) + 0x800u & ~0xfffu); }

//@ upper_half double
double sd_upper_half(double a) { return uint64BitsToDouble(doubleBitsToUint64(a) + 0x4000000ul & ~0x7fffffful); }

//@ exponent float
int sd_exponent(float a) { return int(floatBitsToUint(a) >> 23 & 0xffu) - 127; }
float sd_power_float(int exponent) { return intBitsToFloat(clamp(exponent, -126, 126) + 127 << 23); }

//@ exponent double
int sd_exponent(double a) { return int(unpackDouble2x32(a).y >> 20 & 0x7ffu) - 1023; }
double sd_power_double(int exponent) { return packDouble2x32(uvec2(0u, clamp(exponent, -1022, 1022) + 1023 << 20)); }

//@ fraction real
// a is the result times 2^exponent. The result's magnitude is from 2 to 4, unless a is zero, infinite or NaN.
$T sd_fraction($T a, out int exponent) {
  const bool tiny = abs(a) < $T(1e-24);
  precise const $T normal = a * $T(tiny ? 18446744073709551616.0 : 1.0);
  const int shift = 1 - sd_exponent(normal);
  exponent = (tiny ? -64 : 0) - shift;
  return normal * sd_power_$T(shift);
}

// a times 2^exponent, which need not be a number itself.
$T sd_scaled($T a, int exponent) { return a * sd_power_$T(exponent >> 1) * sd_power_$T(exponent - (exponent >> 1)); }

//@ divide float
// One Newton step, so that 15 / 3 is 5. The operands, and then the quotient, are first moved away from the ends of the
// range. A step that meets an infinity is dropped.
float sd_divide(float a, float b) {
  const float scale = min(abs(a), abs(b)) < 1e-24 ? 4294967296.0 : max(abs(a), abs(b)) > 1e37 ? 0.0625 : 1.0;
  precise const float divisor = b * scale;
  precise const float reciprocal = sd_reciprocal(divisor);
  precise const float dividend = a * scale;
  precise const float rough = dividend * reciprocal;
  const float size = abs(rough);
  precise const float numerator = dividend * (size < 1e-24 ? 4294967296.0 : size > 1e37 ? 0.0625 : 1.0);
  precise const float estimate = numerator * reciprocal;
  precise const float refined = fma(sd_residual_float(divisor, estimate, numerator), reciprocal, estimate);
  return abs(refined) > 0.0 ? refined * (size < 1e-24 ? 1.0 / 4294967296.0 : size > 1e37 ? 16.0 : 1.0) : rough;
}

//@ short_divide float
// Likewise, where reciprocals are close and fma() has been seen to fuse. Only the step may overflow.
float sd_divide(float a, float b) {
  const float scale = abs(a) < 1e-24 ? 4294967296.0 : abs(b) > 8e37 ? 0.25 : 1.0;
  precise const float numerator = a * scale;
  precise const float divisor = b * scale;
  precise const float reciprocal = 1.0 / divisor;
  precise const float rough = numerator * reciprocal;
  const float estimate = clamp(rough, -3.40282347e38, 3.40282347e38);
  precise const float refined = fma(sd_residual_float(divisor, estimate, numerator), reciprocal, estimate);
  return abs(refined) > 0.0 ? refined : rough;
}

//@ divide double
// Two Newton steps from a float's reciprocal, which have 43 good bits and then 86.
double sd_divide(double a, double b) {
  int a_exponent, b_exponent;
  const double numerator = sd_fraction(a, a_exponent);
  const double divisor = sd_fraction(b, b_exponent);
  precise const double rough = double(sd_reciprocal(float(divisor)));
  precise const double reciprocal = fma(fma(-divisor, rough, 1.0lf), rough, rough);
  precise const double estimate = numerator * reciprocal;
  precise const double refined = fma(sd_residual_double(divisor, estimate, numerator), reciprocal, estimate);
  return abs(refined) > 0.0lf ? sd_scaled(refined, a_exponent - b_exponent) : numerator * rough;
}

//@ sqrt float
// As for division: one Newton step, which zero and infinity skip.
float sd_sqrt(float a) {
  const bool tiny = a < 1e-24;
  precise const float scaled = a * (tiny ? 4294967296.0 : 1.0);
  precise const float reciprocal = inversesqrt(scaled);
  precise const float estimate = scaled * reciprocal;
  precise const float root = fma(sd_residual_float(estimate, estimate, scaled), 0.5 * reciprocal, estimate);
  precise const float refined = root * (tiny ? 1.0 / 65536.0 : 1.0);
  return refined > 0.0 ? refined : a < 0.0 ? reciprocal : abs(a) < 1.0 ? a * ZERO : a;
}

//@ sqrt double
double sd_sqrt(double a) {
  int exponent;
  const double fraction = sd_fraction(a, exponent);
  precise const double scaled = (exponent & 1) != 0 ? fraction + fraction : fraction;
  precise const double rough = double(inversesqrt(float(scaled)));
  precise const double reciprocal = fma(fma(-scaled * rough, rough, 1.0lf), 0.5lf * rough, rough);
  precise const double estimate = scaled * reciprocal;
  precise const double root = fma(sd_residual_double(estimate, estimate, scaled), 0.5lf * reciprocal, estimate);
  return root > 0.0lf ? root * sd_power_double(exponent >> 1) : fraction < 0.0lf ? rough : fraction;
}

//@ rsqrt double
double sd_rsqrt(double a) { return sd_divide(1.0lf, sd_sqrt(a)); }

//@ fma real
// Adds back the rounding errors of the product and of the sum. With the factors near 1, both are exact.
$T sd_fma($T a, $T b, $T c) {
  int a_exponent, b_exponent;
  const $T x = sd_fraction(a, a_exponent);
  const $T y = sd_fraction(b, b_exponent);
  const $T z = sd_scaled(c, -a_exponent - b_exponent);
  const $T x_high = sd_upper_half(x);
  const $T y_high = sd_upper_half(y);
  precise const $T x_low = x - x_high;
  precise const $T y_low = y - y_high;
  precise const $T product = x * y;
  precise const $T product_error = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
  precise const $T sum = product + z;
  precise const $T added = sum - product;
  precise const $T sum_error = (product - (sum - added)) + (z - added);
  precise const $T result = sd_scaled(sum + (sum_error + product_error), a_exponent + b_exponent);
  const bool is_ordinary = abs(product) > $T(1) && abs(product) < $T(32);
  return !is_ordinary ? product + c : abs(z) < $T(1e36) ? result : c;
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
