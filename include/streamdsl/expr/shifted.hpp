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

constexpr void mark_stencil_uniform(Builder& builder) {
  builder.resources[builder.program().parameter_count - 1].shapes_stencil = true;
}

// What an Edge means, as numbers on the device. Each point of a stencil has its own, so the instructions are kept few.
class EdgeRule {
 public:
  constexpr explicit EdgeRule(Builder& builder) : word_(declare_uniform<std::int32_t>(builder)) {
    mark_stencil_uniform(builder);
  }

  // Twice the slope past the edge, plus one unless there are zeros.
  static std::int32_t word_for(Edge edge) {
    const int slope = edge == Edge::wrap ? 1 : edge == Edge::mirror ? -1 : 0;
    return 2 * slope + (edge == Edge::zero ? 0 : 1);
  }

  [[nodiscard]] constexpr Value<bool> has_zeros() const { return word_ == 0; }

  // The index that stands for `moved`, which `offset` has taken past an edge. It may wrap on the way.
  [[nodiscard]] constexpr Value<std::int32_t> lead_inside(const Value<std::int32_t>& moved,
                                                          const Value<std::int32_t>& offset,
                                                          const Value<std::int32_t>& extent,
                                                          const Value<std::int32_t>& last) const {
    const Value<std::int32_t> backwards = offset >> 31;
    const Value<std::int32_t> first_outside = extent | backwards;
    const Value<std::int32_t> first_read = last & (backwards ^ stays_at_edge_);
    return slope_ * (moved - first_outside) + first_read;
  }

 private:
  Value<std::int32_t> word_;
  Value<std::int32_t> slope_ = word_ >> 1;
  Value<std::int32_t> stays_at_edge_ = (slope_ - 1) >> 31;  // All ones, unless it wraps.
};

// Edge::clamp, known at compile time.
struct ClampRule {
  constexpr explicit ClampRule(Builder& /*builder*/) {}

  static constexpr Value<std::int32_t> lead_inside(const auto& /*moved*/, const auto& offset, const auto& /*extent*/,
                                                   const auto& last) {
    return streamdsl::select(offset < 0, 0, last);
  }
};

// The edge is a uniform, or else Edge::clamp.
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
  AxisValues extents;
  AxisValues offsets;
  Edge edge;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Position shift = declare_axes(cursor.builder);
    mark_stencil_uniform(cursor.builder);
    const std::conditional_t<HasEdge, EdgeRule, ClampRule> rule(cursor.builder);
    const Position whole = declare_extents(cursor.builder);
    Position position;
    Position indices;
    for (int axis = 0; axis < rank; ++axis) {
      const Value<std::int32_t>& extent = whole.at[axis];
      const Value<std::int32_t> last = extent - 1;
      const Value<std::int32_t> given = cursor.coordinate(axis, rank);
      position.at[axis] = cursor.indices != nullptr ? streamdsl::clamp(given, 0, last) : given;
      const Value<std::int32_t> moved = position.at[axis] + shift.at[axis];
      const Value<bool> fits = cast<std::uint32_t>(moved) <= cast<std::uint32_t>(last);
      indices.at[axis] = marked(streamdsl::select(fits, moved, rule.lead_inside(moved, shift.at[axis], extent, last)),
                                ir::only_at_edges);
    }
    const Lowered element = Source::lower({cursor.builder, rank, indices.at}, scope);
    if constexpr (HasEdge) {
      const Var<ElementOf<Lowered>> result(Bound{declare_variables(cursor.builder, detail::read(element)).at});
      lower_if(cursor.builder, rule.has_zeros(), [&] {
        write_variables(result, streamdsl::select(leaves_shape(position, shift, whole), Lowered(), element));
      });
      return result;
    } else {
      return element;
    }
  }

  void bind(Call& call, Axes& shape) const {
    call.add_copy(offsets);
    if constexpr (HasEdge) {
      call.add_copy(EdgeRule::word_for(edge));
    }
    if constexpr (!is_of_stream) {
      call.add_copy(extents);
    }
    source.bind(call, shape);
  }

  void for_each_operand(const auto& visit) const { visit(source); }

 private:
  // This test is in other terms than the one for the indices, which the CPU's code needs only at the edges. g++ would
  // make a shared one for every vector. Along an axis that is broadcast, positions pass the extent with no offset.
  static constexpr Value<bool> leaves_shape(const Position& position, const Position& shift, const Position& whole) {
    Value<bool> leaves;
    for (int axis = 0; axis < rank; ++axis) {
      const Value<std::int32_t>& offset = shift.at[axis];
      const Value<bool> forwards = offset > 0;
      const Value<std::int32_t> edge = streamdsl::select(forwards, whole.at[axis], 0) - offset;
      const auto crosses =
          value_of<bool>(operate<Op::bit_xor, bool>(handle_of(position.at[axis] < edge), handle_of(forwards)));
      leaves = axis == 0 ? crosses : leaves || crosses;
    }
    return leaves;
  }

  // A stream, which is the next parameter, brings its own extents.
  static constexpr Position declare_extents(Builder& builder) {
    if constexpr (is_of_stream) {
      const int stream = builder.program().parameter_count;
      Position whole;
      for (int axis = 0; axis < rank; ++axis) {
        const Operand extent = emit(builder, {.op = Op::extent, .type = Type::i32, .resource = stream, .part = axis});
        whole.at[axis] = value_of<std::int32_t>(extent);
      }
      return whole;
    } else {
      return declare_axes(builder);
    }
  }
};

template <bool HasEdge, Lazy X>
auto shifted_by(const X& x, const Axes& offsets, Edge edge) {
  require_own_rows<X>("shifted", offsets[0] != 0, "call exchange_halo, and shift with_halo()");
  Shifted<decltype(indexable_node(x)), HasEdge> node{{}, indexable_node(x), {}, {}, edge};
  const Axes extents = measure("shifted", node.source);
  for (int axis = 0; axis < offsets.rank; ++axis) {
    node.extents[axis] = static_cast<std::int32_t>(extents[axis]);
    node.offsets[axis] = static_cast<std::int32_t>(shortest_offset(offsets[axis], extents[axis], edge));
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
