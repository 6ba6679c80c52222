// An expression whose elements have moved by an offset, for stencils.
#pragma once

#include "streamdsl/expr/domain.hpp"
#include "streamdsl/expr/position.hpp"
#include "streamdsl/expr/rebuild.hpp"

namespace streamdsl {

/// What lies past the ends of an axis: the nearest element, the other end, a reflection in which -1 reads 0, or zeros.
enum class Edge : std::uint8_t { clamp, wrap, mirror, zero };

namespace detail {

// Position i reads i + offset if that is within 0 to `last`, and otherwise slope * i + intercept. Any shift has this
// form once whole laps are taken off, since it then crosses one edge, once. So one kernel serves every Edge.
struct AxisShift {
  std::int64_t offset = 0;
  std::int64_t last = max_extent;
  std::int64_t slope = 0;
  std::int64_t intercept = 0;

  // The device's arithmetic wraps, as these conversions do.
  [[nodiscard]] int4 words() const {
    return {static_cast<std::int32_t>(offset), static_cast<std::int32_t>(last), static_cast<std::int32_t>(slope),
            static_cast<std::int32_t>(intercept)};
  }
};

// The offset that is nearest to zero, of those that differ from this by whole periods.
constexpr std::int64_t nearest_offset(std::int64_t offset, std::int64_t period) {
  const std::int64_t rest = (offset % period + period) % period;
  return 2 * rest > period ? rest - period : rest;
}

STREAMDSL_DETAIL_COLD inline AxisShift shift_along(std::int64_t extent, std::int64_t offset, Edge edge) {
  // An axis of one element may be broadcast, so all positions along it must fare alike.
  if (extent <= 1) {
    return edge == Edge::zero && offset != 0 ? AxisShift{1, 0} : AxisShift{};
  }
  switch (edge) {
    case Edge::clamp:
    case Edge::zero:
      return {most(-extent, least(offset, extent)), extent - 1, 0, offset < 0 ? 0 : extent - 1};
    case Edge::wrap: {
      const std::int64_t near = nearest_offset(offset, extent);
      return {near, extent - 1, 1, near < 0 ? near + extent : near - extent};
    }
    case Edge::mirror: {
      const std::int64_t near = nearest_offset(offset, 2 * extent);
      return {near, extent - 1, -1, (near < 0 ? 0 : 2 * extent) - 1 - near};
    }
  }
  fail(ErrorCode::invalid_argument, {"shifted: this is no sd::Edge; use clamp, wrap, mirror or zero"});
}

// Without `MayZero`, the edge is known not to be Edge::zero.
template <Node Source, bool MayZero>
struct Shifted : ReadOnlyExpression<Shifted<Source, MayZero>, ElementOf<Lowered<Source>>, Source::rank> {
  using Lowered = Value<ElementOf<detail::Lowered<Source>>>;
  using ReadOnlyExpression<Shifted, ElementOf<Lowered>, Source::rank>::operator=;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Source::parameter_count + rank + int{MayZero};
  static constexpr int node_count = Source::node_count + 1;
  static constexpr bool is_split = SplitNode<Source>;
  static constexpr bool keeps_rows = true;

  Source source;
  int4 shifts[rank];
  bool has_zero_edges;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    Position words[rank];
    Position position;
    Position indices;
    for (int axis = 0; axis < rank; ++axis) {
      words[axis] = declare_axes(cursor.builder);
      const auto& [offset, last, slope, intercept] = words[axis].at;
      const Value<std::int32_t> given = cursor.coordinate(axis, rank);
      position.at[axis] = cursor.indices != nullptr ? streamdsl::clamp(given, 0, last) : given;
      const Value<std::int32_t> moved = position.at[axis] + offset;
      const Value<bool> inside = cast<std::uint32_t>(moved) <= cast<std::uint32_t>(last);
      indices.at[axis] =
          marked(streamdsl::select(inside, moved, slope * position.at[axis] + intercept), ir::only_at_edges);
    }
    const Lowered element = Source::lower({cursor.builder, rank, indices.at}, scope);
    return MayZero ? with_zero_edges(cursor.builder, element, position, words) : element;
  }

  void bind(Call& call, Axes& shape) const {
    for (const int4& shift : shifts) {
      call.add_copy(shift);
    }
    source.bind(call, shape);
    if constexpr (MayZero) {
      call.add_copy(has_zero_edges);
    }
  }

  void for_each_operand(const auto& visit) const { visit(source); }

 private:
  // The test is made anew, and in other terms. The CPU's code needs the first one only at the edges, but g++ would make
  // a shared one for every vector.
  static constexpr Lowered with_zero_edges(Builder& builder, const Lowered& element, const Position& position,
                                           const Position* words) {
    const Var<ElementOf<Lowered>> result(Bound{declare_variables(builder, detail::read(element)).at});
    lower_if(builder, Value<bool>(declare_uniform<bool>(builder)), [&] {
      Value<bool> outside = false;
      for (int axis = 0; axis < rank; ++axis) {
        const auto& [offset, last, slope, intercept] = words[axis].at;
        outside = outside || position.at[axis] < -offset || position.at[axis] > last - streamdsl::max(offset, 0);
      }
      write_variables(result, streamdsl::select(outside, Lowered(), element));
    });
    return result;
  }
};

template <bool MayZero, Lazy X>
auto shifted_by(const X& x, const Axes& offsets, Edge edge) {
  require_own_rows<X>("shifted", offsets[0] != 0, "call exchange_halo, and shift with_halo()");
  Shifted<decltype(indexable_node(x)), MayZero> node{{}, indexable_node(x), {}, edge == Edge::zero};
  const Axes extents = measure("shifted", node.source);
  for (int axis = 0; axis < extents.rank; ++axis) {
    node.shifts[axis] = shift_along(extents[axis], offsets[axis], edge).words();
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
