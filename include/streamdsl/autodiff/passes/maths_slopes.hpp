// The derivative of each maths function, from its arguments and its result.
#pragma once

#include <numbers>
#include <string_view>

#include "streamdsl/lang/maths.hpp"

namespace streamdsl::detail::derivative {

// The slope of lgamma. Ten steps of its recurrence reach the range of its asymptotic series.
struct Digamma {
  static constexpr const char* name = "digamma";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    constexpr T pi = std::numbers::pi_v<T>;
    const Value<T> positive = pick<T>(x < T{0}, T{1} - x, x);
    const Value<T> shifted = positive + T{10};
    const Value<T> square = T{1} / (shifted * shifted);
    Value<T> series = T{0};
    for (const double term : {1 / 12.0, -691 / 32760.0, 1 / 132.0, -1 / 240.0, 1 / 252.0, -1 / 120.0, 1 / 12.0}) {
      series = (series + static_cast<T>(term)) * square;
    }
    Value<T> sum = streamdsl::log(shifted) - T{0.5} / shifted - series;
    for (int step = 9; step >= 0; --step) {
      sum = sum - T{1} / (positive + static_cast<T>(step));
    }
    const Value<T> angle = pi * (x - streamdsl::round(x));
    return pick<T>(x < T{0}, sum - pi * streamdsl::cos(angle) / streamdsl::sin(angle), sum);
  }
};

template <class T>
struct MathsCall {
  const ir::Instruction& call;
  Value<T> x;
  Value<T> y;  // The second argument, if there is one.
  Value<T> result;

  // The slope by the first or the second argument. Its builder is null if the function has no rule.
  [[nodiscard]] constexpr Operand slope(bool by_first) const {
    const std::string_view name = call.callee->name;
    return handle_of(call.operands[1] == ir::no_id ? of_one(name) : by_first ? by_x(name) : by_y(name));
  }

 private:
  static constexpr T ln_2 = std::numbers::ln2_v<T>;
  static constexpr T one = 1;

  // It is approximate if the call is.
  template <class F>
  [[nodiscard]] constexpr Value<T> kindred(const Value<T>& argument) const {
    return call_function<F>(call.flags != 0, argument);
  }

  // NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table.
  [[nodiscard]] constexpr Value<T> of_one(std::string_view name) const {
    constexpr T bell = 2 * std::numbers::inv_sqrtpi_v<T>;
    // clang-format off
    return name == "exp"    ? result
         : name == "exp2"   ? result * ln_2
         : name == "expm1"  ? kindred<Exp>(x)
         : name == "log"    ? one / x
         : name == "log2"   ? one / (x * ln_2)
         : name == "log10"  ? one / (x * std::numbers::ln10_v<T>)
         : name == "log1p"  ? one / (x + one)
         : name == "sin"    ? kindred<Cos>(x)
         : name == "cos"    ? -kindred<Sin>(x)
         : name == "tan"    ? result * result + one
         : name == "asin"   ? streamdsl::rsqrt((one - x) * (one + x))
         : name == "acos"   ? -streamdsl::rsqrt((one - x) * (one + x))
         : name == "atan"   ? one / (x * x + one)
         : name == "sinh"   ? kindred<Cosh>(x)
         : name == "cosh"   ? kindred<Sinh>(x)
         : name == "tanh"   ? (one - result) * (one + result)
         : name == "asinh"  ? one / streamdsl::hypot(x, one)
         : name == "acosh"  ? streamdsl::rsqrt(x - one) * streamdsl::rsqrt(x + one)
         : name == "atanh"  ? one / ((one - x) * (one + x))
         : name == "sqrt"   ? T{0.5} / result
         : name == "rsqrt"  ? T{-0.5} * result * (result * result)
         : name == "cbrt"   ? one / (T{3} * result * result)
         : name == "erf"    ? bell * kindred<Exp>(-(x * x))
         : name == "erfc"   ? -bell * kindred<Exp>(-(x * x))
         : name == "lgamma" ? kindred<Digamma>(x)
         : name == "tgamma" ? result * kindred<Digamma>(x)
                            : Value<T>();
    // clang-format on
  }

  [[nodiscard]] constexpr Value<T> by_x(std::string_view name) const {
    // clang-format off
    return name == "divide" ? one / y
         : name == "pow"    ? pick_exact<T>(y == T{0}, T{0}, y * with_second(y - one))
         : name == "hypot"  ? share_of(x, result)
         : name == "atan2"  ? share_of(share_of(y, streamdsl::hypot(x, y)), streamdsl::hypot(x, y))
         : name == "fmod"   ? value_of<T>({handle_of(x).builder, handle_of(x).builder->constant(type_of<T>, to_bits(one))})
                            : Value<T>();
    // clang-format on
  }

  [[nodiscard]] constexpr Value<T> by_y(std::string_view name) const {
    // clang-format off
    return name == "divide" ? -result / y
         : name == "pow"    ? pick<T>(x == T{0} && y >= T{0}, T{0}, result * kindred<Log>(x))
         : name == "hypot"  ? share_of(y, result)
         : name == "atan2"  ? -share_of(share_of(x, streamdsl::hypot(x, y)), streamdsl::hypot(x, y))
         : name == "fmod"   ? streamdsl::round((result - x) / y)
                            : Value<T>();
    // clang-format on
  }

  static constexpr Value<T> share_of(const Value<T>& part, const Value<T>& length) {
    return pick<T>(length == T{0}, T{0}, part / length);
  }

  // The same function, of x and another second argument.
  [[nodiscard]] constexpr Value<T> with_second(const Value<T>& second) const {
    return value_of<T>(emit_with(*handle_of(x).builder, call, type_of<T>, {handle_of(x), handle_of(second)}));
  }
};

}  // namespace streamdsl::detail::derivative
