// Reads a gathered stream between its elements, by linear interpolation on each axis.
#pragma once

#include "streamdsl/lang/memory.hpp"

namespace streamdsl::detail {

// The type in which the fields of a T are blended.
template <Storable T>
using Weight = std::conditional_t<Fields<T>::type(0) == Type::f64, double, float>;

template <Storable T>
struct SampleOf {
  using Type = std::conditional_t<Scalar<T>, Weight<T>, T>;
};

template <class T, int N>
struct SampleOf<Vec<T, N>> {
  using Type = Vec<Weight<T>, N>;
};

template <Storable T>
using Sampled = typename SampleOf<T>::Type;

template <Storable T>
constexpr bool can_be_sampled() {
  bool all_weights = true;
  for (int field = 0; field < Fields<T>::count; ++field) {
    all_weights = all_weights && Fields<Sampled<T>>::type(field) == type_of<Weight<T>>;
  }
  return all_weights;
}

template <Storable T, int N>
class Sampler {
  using W = Weight<T>;
  using Result = Fields<Sampled<T>>;
  using Int = Value<std::int32_t>;

 public:
  template <class... Coordinates>
  constexpr explicit Sampler(const Memory& memory, const Coordinates&... coordinates) : memory_(memory.unchecked()) {
    static_assert(sizeof...(Coordinates) == N, "streamdsl: give one coordinate for each axis, slowest first");
    static_assert(can_be_sampled<T>(),
                  "streamdsl: sample takes scalars, vectors, and elements whose members are all float or all double");
    int axis = 0;
    (place(axis++, coordinates), ...);
  }

  [[nodiscard]] constexpr Value<Sampled<T>> value() { return Value<Sampled<T>>(blend_from(0)); }

 private:
  // Where a coordinate lies on its axis.
  struct Between {
    Operand below;
    Operand above = {};
    Operand share = {};  // Of the element above.
    Operand is_whole = literal(true);
  };

  // The loads clamp the indices. Past the last element both are then the same, and so is any blend of the two.
  template <class X>
  constexpr void place(int axis, const X& coordinate) {
    static_assert(Scalar<ElementOf<X>>, "streamdsl: a coordinate must be a number, or a vector of numbers");
    if constexpr (std::integral<ElementOf<X>>) {
      axes_[axis] = {handle_of(to_index(coordinate))};
    } else {
      using C = std::conditional_t<is_weak<X>, W, Promoted<X>>;
      const Value<C> positive = operate_in<Op::max, C>(scalar_cast<C>(coordinate), C{0});  // A NaN becomes 0.
      const Value<C> finite = operate_in<Op::min, C>(positive, static_cast<C>(max_extent));
      const Value<C> whole = operate_in<Op::floor, C>(finite);
      const Int below = operate_in<Op::min, std::int32_t>(scalar_cast<std::int32_t>(whole), max_extent - 1);
      const Value<W> share = scalar_cast<W>(finite - whole);
      axes_[axis] = {handle_of(below), handle_of(below + 1), handle_of(share), handle_of(share == W{0})};
    }
  }

  // The blend over this axis and the later ones, at the corner that the earlier ones have chosen.
  constexpr Result blend_from(int axis) {
    if (axis == N) {
      return load_corner(std::make_index_sequence<static_cast<std::size_t>(N)>{});
    }
    const Between& between = axes_[axis];
    corner_[axis] = between.below;
    Result result = blend_from(axis + 1);
    if (between.is_whole.builder == nullptr && between.is_whole.bits != 0) {
      return result;
    }
    corner_[axis] = between.above;
    const Result above = blend_from(axis + 1);
    for (int field = 0; field < result.count; ++field) {
      result.at[field] = blend(value_of<W>(result.at[field]), value_of<W>(above.at[field]), between);
    }
    return result;
  }

  // Zero times an infinite neighbour would be NaN, and the two products of equal neighbours need not add up to them.
  static constexpr Operand blend(const Value<W>& below, const Value<W>& above, const Between& between) {
    const Value<W> share = value_of<W>(between.share);
    const Value<bool> is_exact = value_of<bool>(between.is_whole) || below == above;
    const Value<W> part = (W{1} - share) * below;
    return choose(type_of<W>, handle_of(is_exact), handle_of(below), handle_of(part + share * above),
                  ir::slope_of_last);
  }

  template <std::size_t... Axis>
  [[nodiscard]] constexpr Result load_corner(std::index_sequence<Axis...> /*axes*/) const {
    const Fields<T> stored = memory_.load<T, N>(value_of<std::int32_t>(corner_[Axis])...);
    Result result;
    for (int field = 0; field < result.count; ++field) {
      if constexpr (std::same_as<T, Sampled<T>>) {
        result.at[field] = stored.at[field];
      } else {
        result.at[field] = convert<W, Component<T>>(stored.at[field]);
      }
    }
    return result;
  }

  Memory memory_;
  Between axes_[N] = {};
  Operand corner_[N] = {};
};

}  // namespace streamdsl::detail
