// Picks rows, columns or other slices of an expression by their indices.
#pragma once

#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/reindex.hpp"
#include "streamdsl/expr/viewed.hpp"

namespace streamdsl {
namespace detail {

// Indices has the source's rank, and an extent of 1 on each axis but the one that it indexes.
template <Node Source, Node Indices>
struct Taken : ReadOnlyExpression<Taken<Source, Indices>, ElementOf<Lowered<Source>>, Source::rank> {
  using Lowered = Value<ElementOf<detail::Lowered<Source>>>;
  using ReadOnlyExpression<Taken, ElementOf<Lowered>, Source::rank>::operator=;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Operands<Source, Indices>::parameter_count + 2;
  static constexpr int node_count = Operands<Source, Indices>::node_count;
  static constexpr bool is_split = SplitNode<Source>;
  static constexpr bool keeps_rows = true;

  Source source;
  Indices indices;
  int chosen_axis;
  Axes extents;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Value<std::int32_t> index = to_index(Indices::lower(cursor, scope));
    const Value<std::int32_t> chosen(declare_uniform<std::int32_t>(cursor.builder));
    Position position;
    for (int axis = 0; axis < rank; ++axis) {
      position.at[axis] = rank == 1 ? index : streamdsl::select(chosen == axis, index, cursor.coordinate(axis, rank));
    }
    const Lowered element = Source::lower({cursor.builder, rank, position.at}, scope);
    return streamdsl::select(Value<bool>(declare_uniform<bool>(cursor.builder)), Lowered(), element);
  }

  void bind(Call& call, Axes& shape) const {
    indices.bind(call, shape);
    call.add_copy(chosen_axis);
    Axes from;
    source.bind(call, from);
    call.add_copy(from.product() == 0);
    call.broadcast(shape, extents);
  }

  void for_each_operand(const auto& visit) const {
    visit(indices);
    visit(source);
  }
};

// A window of rank 1, turned to lie along one axis of a higher rank.
STREAMDSL_DETAIL_COLD inline Window laid_along(const Window& line, int axis, int rank) {
  Window turned{line.buffer, {line.region.address, line.region.element_size, Axes::filled(rank, 1), {}}};
  turned.region.extents[axis] = line.region.extents[0];
  turned.region.strides[axis] = line.region.strides[0];
  return turned;
}

}  // namespace detail

/// The slices of `source` along `axis` that `indices` name, in their order. Indices clamp, and an empty axis gives
/// zeros. `sd::take(table, words, 0)` has one row of the table for each word.
template <Lazy Source, Lazy Indices>
auto take(const Source& source, const Indices& indices, std::integral auto axis) {
  constexpr int rank = detail::rank_of<Source>;
  constexpr bool is_line = detail::rank_of<Indices> == 1 && !detail::Split<Indices>;
  static_assert(is_line, "streamdsl: sd::take needs indices of rank 1 that are no mpi::Stream; or else use sd::gather");
  detail::refuse_mask<Indices>();
  if constexpr (is_line) {
    const int chosen = detail::to_axis("take", detail::to_coordinate(axis), rank);
    detail::require_own_rows<Source>("take", chosen == 0, "give every rank the source in an sd::Stream");
    const auto root = detail::indexable_node(source);
    const auto line = detail::to_node(indices);
    const detail::Axes count = detail::measure("take", line);
    detail::Axes extents = detail::measure("take", root);
    extents[chosen] = count[0];
    detail::check_size(extents);
    auto turned = detail::with_windows<rank, detail::AxisOrder::any>(
        line, count, [&](const detail::Window& window) { return detail::laid_along(window, chosen, rank); });
    return detail::Taken<std::remove_const_t<decltype(root)>, decltype(turned)>{{}, root, turned, chosen, extents};
  }
}

}  // namespace streamdsl
