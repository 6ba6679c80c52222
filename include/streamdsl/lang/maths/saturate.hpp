// The conversion that rounds and clamps, where a cast would truncate or wrap.
#pragma once

#include <limits>

#include "streamdsl/lang/maths/basic.hpp"
#include "streamdsl/lang/maths/bits.hpp"

namespace streamdsl {
namespace detail {

template <class To>
class Nearest {
  using Limits = std::numeric_limits<To>;

 public:
  template <class X>
  static constexpr Operand read(const X& x) {
    using From = ElementOf<X>;
    const Value<Promoted<X>> value = scalar_cast<Promoted<X>>(x);
    if constexpr (std::integral<To> && std::integral<From>) {
      return read_cast<To>(within_range<From>(value));
    } else if constexpr (std::integral<To>) {
      return read_cast<To>(Round{}(value));
    } else if constexpr (std::same_as<From, To> ||
                         (!NarrowFloat<To> && std::numeric_limits<From>::digits <= Limits::digits)) {
      return read_cast<To>(x);
    } else if constexpr (std::integral<From>) {
      return read(rounded_integer(value));
    } else {
      return rounded(value);
    }
  }

 private:
  template <std::integral From, class T>
  static constexpr Value<T> within_range(Value<T> value) {
    if constexpr (!fits<To>(std::numeric_limits<From>::min())) {
      value = operate_in<Op::max, T>(value, T{Limits::min()});
    }
    if constexpr (!fits<To>(std::numeric_limits<From>::max())) {
      value = operate_in<Op::min, T>(value, T{Limits::max()});
    }
    return value;
  }

  // It keeps the digits that To has, so both conversions and their product are exact.
  template <std::integral T>
  static constexpr Value<Widened<To>> rounded_integer(const Value<T>& value) {
    using Real = Widened<To>;
    const auto size = scalar_cast<Bits<T>>(streamdsl::abs(value));
    const auto dropped = streamdsl::max(8 * int{sizeof(T)} - Limits::digits - streamdsl::countl_zero(size), 0);
    const auto step = Bits<T>{1} << scalar_cast<Bits<T>>(dropped);
    const auto steps = (size >> dropped) + ((size & step >> 1) != 0U);
    const auto nearest = scalar_cast<Real>(steps) * scalar_cast<Real>(step);
    return streamdsl::select(value < T{0}, -nearest, nearest);
  }

  // A cast takes a tie to even, so each value moves a little away from zero: of the bits that To lacks, the first is
  // kept and the third is set. Those fit in a float, through which a double then goes without rounding twice.
  template <std::floating_point T>
  static constexpr Operand rounded(const Value<T>& value) {
    constexpr T greatest = static_cast<T>(Limits::max());
    constexpr Bits<T> tie = Bits<T>{1} << (std::numeric_limits<T>::digits - Limits::digits - 1);
    const auto bits = bit_cast<Bits<T>>(value);
    const auto nudged = streamdsl::clamp(bit_cast<T>((bits & ~(tie - 1)) | tie / 4), -greatest, greatest);
    return read_cast<To>(streamdsl::select(streamdsl::isfinite(value), nudged, value));
  }
};

}  // namespace detail

/// The nearest value of T, with halves rounded away from zero, for each component of a vector. NaN gives the integer 0.
/// Example: `sd::saturate<std::uint8_t>(x)` turns {-3, 2.5, 300} into {0, 3, 255}.
template <Storable T, detail::AnyOperand X>
constexpr auto saturate(const X& x) {
  static_assert(!std::same_as<detail::Component<T>, bool>, "streamdsl: sd::saturate gives numbers; compare for a bool");
  using From = detail::ElementOf<X>;
  static_assert(!(detail::Vector<From> && std::same_as<detail::Component<From>, detail::Component<T>> &&
                  std::integral<detail::Component<T>> && sizeof(detail::Component<T>) < 4),
                "streamdsl: a vector of small integers keeps its type, so it has wrapped before sd::saturate sees it; "
                "widen it first, as in sd::cast<int>(pixel) + 100");
  return detail::invoke<detail::Cast<T, detail::Nearest>>(x);
}

}  // namespace streamdsl
