// An expression in another shape of the same size.
#pragma once

#include <bit>

#include "streamdsl/expr/viewed.hpp"

namespace streamdsl::detail {

// What divides a Number below half its range by multiplying: the divisor, a fraction and a shift.
template <class Number>
Vec<Number, 3> divider_for(std::int64_t extent) {
  const auto divisor = static_cast<std::uint32_t>(most(extent, 1));
  const std::uint32_t power = std::bit_ceil(divisor);
  const uint4 scale = scale_between(power - divisor, divisor);
  const std::uint64_t fraction =
      sizeof(Number) == 8 ? std::uint64_t{scale.z} << 32 | scale.w : scale.z + (scale.w != 0 ? 1U : 0U);
  return {divisor, static_cast<Number>(fraction), static_cast<Number>(std::countr_zero(power))};
}

template <Node Source, int N>
struct Reshaped : ReadOnlyExpression<Reshaped<Source, N>, ElementOf<Lowered<Source>>, N> {
  using Lowered = detail::Lowered<Source>;
  using ReadOnlyExpression<Reshaped, ElementOf<Lowered>, N>::operator=;
  // Counts the elements. One axis holds fewer than 2^31.
  using Number = std::conditional_t<N == 1 || Source::rank == 1, std::uint32_t, std::uint64_t>;
  static constexpr int rank = N;
  static constexpr int parameter_count = Source::parameter_count + Source::rank;
  static constexpr int node_count = Source::node_count + 1;

  Source source;
  Axes from;
  Axes extents;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Position last = declare_axes(cursor.builder);
    const Position position = clamped_position(cursor, N, last);
    Value<Number> number = cast<Number>(position.at[0]);
    for (int axis = 1; axis < N; ++axis) {
      number = number * cast<Number>(last.at[axis] + 1) + cast<Number>(position.at[axis]);
    }
    Position indices;
    for (int axis = Source::rank - 1; axis > 0; --axis) {
      const Value<Vec<Number, 3>> divider(declare_uniform<Vec<Number, 3>>(cursor.builder));
      const Value<Number> quotient = (mul_hi(number, divider.y) + number) >> divider.z;
      indices.at[axis] = cast<std::int32_t>(marked(number - quotient * divider.x, ir::within_row));
      number = quotient;
    }
    indices.at[0] = cast<std::int32_t>(number);
    return Source::lower({cursor.builder, Source::rank, indices.at}, scope);
  }

  void bind(Call& call, Axes& shape) const {
    call.add_copy(last_position(extents));
    for (int axis = Source::rank - 1; axis > 0; --axis) {
      call.add_copy(divider_for<Number>(from[axis]));
    }
    Axes own;
    source.bind(call, own);
    call.broadcast(shape, extents);
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

template <Lazy X, int N>
auto reshaped_to(const char* call, const X& x, const Shape<N>& to) {
  if constexpr (check_reshapable<X>()) {
    const NodeOf<X> root = to_node(x);
    const Axes from = measure(call, root);
    if (from.product() != axes_of(to).product()) {
      fail(ErrorCode::shape_mismatch,
           {call, ": the shape ", to_text(axes_of(to)), " does not hold the ", from.product(), " elements of ",
            to_text(from), "; choose one of the same size"});
    }
    return Reshaped<NodeOf<X>, N>{{}, root, from, axes_of(to)};
  }
}

template <Lazy X>
auto flattened(const X& x) {
  const std::int64_t size = measure("flat", to_node(x)).product();
  if (size > max_extent) {
    fail(ErrorCode::invalid_argument, {"flat: ", size, " elements do not fit on one axis; use reshaped(shape)"});
  }
  return reshaped_to("flat", x, Shape<1>(size));
}

}  // namespace streamdsl::detail
