// An expression whose elements have moved by an offset, for stencils.
#pragma once

#include "streamdsl/expr/domain.hpp"
#include "streamdsl/expr/position.hpp"
#include "streamdsl/expr/rebuild.hpp"

namespace streamdsl {

/// What lies past the ends of an axis: the nearest element, the other end, a reflection in which -1 reads 0, or zeros.
enum class Edge : std::uint8_t { clamp, wrap, mirror, zero };

namespace detail {

// The offset that is nearest to zero, of those that differ from this by whole periods.
constexpr std::int64_t nearest_offset(std::int64_t offset, std::int64_t period) {
  const std::int64_t rest = (offset % period + period) % period;
  return 2 * rest > period ? rest - period : rest;
}

// An offset with the same effect that crosses at most one edge, once.
STREAMDSL_DETAIL_COLD inline std::int64_t shortest_offset(std::int64_t offset, std::int64_t extent, Edge edge) {
  // An axis of one element may be broadcast, so all positions along it must fare alike.
  if (extent <= 1) {
    return edge == Edge::zero && offset != 0 ? 1 : 0;
  }
  switch (edge) {
    case Edge::clamp:
    case Edge::zero:
      return most(-extent, least(offset, extent));
    case Edge::wrap:
      return nearest_offset(offset, extent);
    case Edge::mirror:
      return nearest_offset(offset, 2 * extent);
  }
  fail(ErrorCode::invalid_argument, {"shifted: this is no sd::Edge; use clamp, wrap, mirror or zero"});
}

// Where a position leads if its offset takes it past an edge. The terms are so ordered that only the last product and
// sum vary. They may wrap on the way.
constexpr Value<std::int32_t> past_edge(const Value<std::int32_t>& position, const Value<std::int32_t>& offset,
                                        const Value<std::int32_t>& last, const Value<std::int32_t>& edge) {
  const Value<bool> backwards = offset < 0;
  const Value<bool> wraps = edge == static_cast<int>(Edge::wrap);
  const Value<std::int32_t> slope =
      streamdsl::select(wraps, 1, streamdsl::select(edge == static_cast<int>(Edge::mirror), -1, 0));
  const Value<std::int32_t> first_outside = streamdsl::select(backwards, -1, last + 1);
  const Value<std::int32_t> first_read = streamdsl::select(backwards == wraps, last, 0);
  return slope * position + (slope * (offset - first_outside) + first_read);
}

// The edge is a uniform, or else Edge::clamp. Uniforms are few, so that a stencil's fit a GPU's push constants.
template <Node Source, bool HasEdge>
struct Shifted : ReadOnlyExpression<Shifted<Source, HasEdge>, ElementOf<Lowered<Source>>, Source::rank> {
  using Lowered = Value<ElementOf<detail::Lowered<Source>>>;
  using ReadOnlyExpression<Shifted, ElementOf<Lowered>, Source::rank>::operator=;
  static constexpr int rank = Source::rank;
  static constexpr bool is_of_stream = std::is_same_v<Source, StreamLeaf<ElementOf<Lowered>, rank>>;
  static constexpr int parameter_count = Source::parameter_count + 1 + int{HasEdge} + int{!is_of_stream};
  static constexpr int node_count = Source::node_count + 1;
  static constexpr bool is_split = SplitNode<Source>;
  static constexpr bool keeps_rows = true;

  Source source;
  Axes extents;
  AxisValues offsets;
  Edge edge;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Position shift = declare_axes(cursor.builder);
    const Value<std::int32_t> kind(HasEdge ? declare_uniform<std::int32_t>(cursor.builder) : Fields<std::int32_t>{});
    const Position last = declare_last_position(cursor.builder);
    Position indices;
    Value<bool> is_kept = true;
    for (int axis = 0; axis < rank; ++axis) {
      const Value<std::int32_t>& offset = shift.at[axis];
      const Value<std::int32_t>& end = last.at[axis];
      const Value<std::int32_t> given = cursor.coordinate(axis, rank);
      const Value<std::int32_t> position = cursor.indices != nullptr ? streamdsl::clamp(given, 0, end) : given;
      const Value<std::int32_t> moved = position + offset;
      const auto is_at_most = [&](const auto& bound) {
        return cast<std::uint32_t>(moved) <= cast<std::uint32_t>(bound);
      };
      const Value<std::int32_t> outside =
          HasEdge ? past_edge(position, offset, end, kind) : streamdsl::select(offset < 0, 0, end);
      indices.at[axis] = marked(streamdsl::select(is_at_most(end), moved, outside), ir::only_at_edges);
      if constexpr (HasEdge) {
        is_kept =
            is_kept && is_at_most(streamdsl::select(kind == static_cast<int>(Edge::zero) && offset != 0, end, -1));
      }
    }
    return streamdsl::select(is_kept, Lowered(Source::lower({cursor.builder, rank, indices.at}, scope)), Lowered());
  }

  void bind(Call& call, Axes& shape) const {
    call.add_copy(offsets);
    if constexpr (HasEdge) {
      call.add_copy(static_cast<std::int32_t>(edge));
    }
    if constexpr (!is_of_stream) {
      call.add_copy(last_position(extents));
    }
    source.bind(call, shape);
  }

  void for_each_operand(const auto& visit) const { visit(source); }

 private:
  // A stream, which is the next parameter, brings its own extents.
  static constexpr Position declare_last_position(Builder& builder) {
    if constexpr (is_of_stream) {
      const int stream = builder.program().parameter_count;
      Position last;
      for (int axis = 0; axis < rank; ++axis) {
        const Operand extent = emit(builder, {.op = Op::extent, .type = Type::i32, .resource = stream, .part = axis});
        last.at[axis] = value_of<std::int32_t>(extent) - 1;
      }
      return last;
    } else {
      return declare_axes(builder);
    }
  }
};

template <bool HasEdge, Lazy X>
auto shifted_by(const X& x, const Axes& offsets, Edge edge) {
  require_own_rows<X>("shifted", offsets[0] != 0, "call exchange_halo, and shift with_halo()");
  Shifted<decltype(indexable_node(x)), HasEdge> node{{}, indexable_node(x), measure("shifted", to_node(x)), {}, edge};
  for (int axis = 0; axis < offsets.rank; ++axis) {
    node.offsets[axis] = static_cast<std::int32_t>(shortest_offset(offsets[axis], node.extents[axis], edge));
  }
  return node;
}

}  // namespace detail

/// Element i is that of `source` at i + offsets. With `x` holding 1, 2, 3, `sd::shifted(x, {1}, sd::Edge::wrap)` is 2,
/// 3, 1.
template <Lazy Source>
auto shifted(const Source& source, const Index<detail::rank_of<Source>>& offsets, Edge edge) {
  return detail::shifted_by<true>(source, axes_of(offsets), edge);
}

/// Likewise with Edge::clamp.
template <Lazy Source>
auto shifted(const Source& source, const Index<detail::rank_of<Source>>& offsets) {
  return detail::shifted_by<false>(source, axes_of(offsets), Edge::clamp);
}

template <Lazy Source, int N>
requires(N != detail::rank_of<Source>) STREAMDSL_DETAIL_REFUSE("sd::shifted needs one offset for each axis")
Source shifted(const Source& source, const detail::Coordinate (&offsets)[N], Edge edge = Edge::clamp);

}  // namespace streamdsl
