// Joins expressions end to end.
#pragma once

#include <limits>

#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/position.hpp"
#include "streamdsl/expr/rebuild.hpp"

namespace streamdsl {
namespace detail {

// Adds a piece's shape to that of the pieces before it.
STREAMDSL_DETAIL_COLD inline void append_piece(Axes& joined, const Axes& piece, int axis) {
  Axes expected = joined;
  expected[axis] = piece[axis];
  if (piece != expected) {
    fail(ErrorCode::shape_mismatch, {"concatenate: the shape ", to_text(piece), " cannot follow ", to_text(joined),
                                     " on axis ", axis, "; make the extents of the other axes equal"});
  }
  joined[axis] += piece[axis];
  if (joined[axis] > max_extent) {
    fail(ErrorCode::invalid_argument,
         {"concatenate: ", joined[axis], " elements do not fit on one axis; spread them over more axes"});
  }
  check_size(joined);
}

// Where a piece starts, and the first and last positions at which it is read. Those at the ends also take what lies
// beyond, and an empty one takes nothing.
STREAMDSL_DETAIL_COLD inline int3 reach_of_piece(std::int64_t begin, std::int64_t end, std::int64_t total) {
  using Limits = std::numeric_limits<std::int32_t>;
  const auto start = static_cast<std::int32_t>(begin);
  if (begin == end) {
    return {start, 1, 0};
  }
  return {start, begin == 0 ? Limits::min() : start, end == total ? Limits::max() : static_cast<std::int32_t>(end - 1)};
}

template <Storable T, Node... Pieces>
struct Concatenated : ReadOnlyExpression<Concatenated<T, Pieces...>, T, Operands<Pieces...>::rank> {
  using Lowered = Value<T>;
  using ReadOnlyExpression<Concatenated, T, Operands<Pieces...>::rank>::operator=;
  static constexpr int rank = Operands<Pieces...>::rank;
  static constexpr int parameter_count = Operands<Pieces...>::parameter_count + 1 + int{sizeof...(Pieces)};
  static constexpr int node_count = Operands<Pieces...>::node_count;
  static constexpr bool is_split = Operands<Pieces...>::is_split;
  static constexpr bool keeps_rows = true;

  Operands<Pieces...> pieces;
  int chosen_axis;
  Axes extents;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Value<std::int32_t> chosen(declare_uniform<std::int32_t>(cursor.builder));
    Value<std::int32_t> along = cursor.coordinate(0, rank);
    for (int axis = 1; axis < rank; ++axis) {
      along = streamdsl::select(chosen == axis, cursor.coordinate(axis, rank), along);
    }
    const Var<T> result(Bound{declare_variables<T>(cursor.builder, {}).at});
    (lower_piece<Pieces>(cursor, scope, chosen, along, result), ...);
    return result;
  }

  void bind(Call& call, Axes& shape) const {
    call.add_copy(chosen_axis);
    std::int64_t begin = 0;
    pieces.for_each_operand([&](const auto& piece) {
      const int reach = call.reserve(1);
      Axes own;
      piece.bind(call, own);
      call.set_copy(reach, reach_of_piece(begin, begin + own[chosen_axis], extents[chosen_axis]));
      begin += own[chosen_axis];
    });
    call.broadcast(shape, extents);
  }

  void for_each_operand(const auto& visit) const { pieces.for_each_operand(visit); }

 private:
  template <Node Piece>
  static constexpr void lower_piece(const Cursor& cursor, const auto& scope, const Value<std::int32_t>& chosen,
                                    const Value<std::int32_t>& along, const Var<T>& result) {
    const Value<int3> reach(declare_uniform<int3>(cursor.builder));
    Position position;
    for (int axis = 0; axis < rank; ++axis) {
      position.at[axis] = cursor.coordinate(axis, rank) - streamdsl::select(chosen == axis, reach.x, 0);
    }
    lower_if(cursor.builder, along >= reach.y && along <= reach.z, [&] {
      write_variables(result, Value<T>(Piece::lower({cursor.builder, rank, position.at}, scope)));
    });
  }
};

template <Storable T, Lazy X>
auto piece_of(const X& x) {
  if constexpr (std::is_same_v<T, ElementOf<X>>) {
    return indexable_node(x);
  } else {
    return indexable_node(cast<T>(x));
  }
}

template <Storable T, Lazy First, Lazy... Rest>
auto concatenate_as(int axis, const First& first, const Rest&... rest) {
  require_own_rows<First, Rest...>("concatenate", axis == 0, "collect the pieces, or join their local() views");
  Axes extents = measure("concatenate", to_node(first));
  (append_piece(extents, measure("concatenate", to_node(rest)), axis), ...);
  return Concatenated<T, decltype(piece_of<T>(first)), decltype(piece_of<T>(rest))...>{
      {}, {boost::hana::make_basic_tuple(piece_of<T>(first), piece_of<T>(rest)...)}, axis, extents};
}

}  // namespace detail

/// The pieces, one after another along `axis`. Their other extents are equal. Scalars of different types promote as in
/// `sd::select`. `sd::concatenate(0, x, 2 * x)` is twice as long as `x`.
template <Lazy First, Lazy... Rest>
auto concatenate(std::integral auto axis, const First& first, const Rest&... rest) {
  constexpr int rank = detail::rank_of<First>;
  constexpr bool one_rank = ((detail::rank_of<Rest> == rank) && ...);
  constexpr bool one_type = (std::is_same_v<ElementOf<First>, ElementOf<Rest>> && ...);
  constexpr bool scalars = (Scalar<ElementOf<First>> && ... && Scalar<ElementOf<Rest>>);
  static_assert(one_rank, "streamdsl: sd::concatenate joins pieces of one rank; add an axis with unsqueezed(axis)");
  static_assert(one_type || scalars,
                "streamdsl: sd::concatenate joins scalars, or elements of one type; convert with sd::cast<T>(...)");
  const int chosen = detail::to_axis("concatenate", detail::to_coordinate(axis), rank);
  if constexpr (one_rank && one_type) {
    return detail::concatenate_as<ElementOf<First>>(chosen, first, rest...);
  } else if constexpr (one_rank && scalars) {
    return detail::concatenate_as<detail::Promoted<First, Rest...>>(chosen, first, rest...);
  }
}

}  // namespace streamdsl
