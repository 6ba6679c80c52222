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

template <Node Source>
struct Shifted : ReadOnlyExpression<Shifted<Source>, ElementOf<Lowered<Source>>, Source::rank> {
  using Lowered = Value<ElementOf<detail::Lowered<Source>>>;
  using ReadOnlyExpression<Shifted, ElementOf<Lowered>, Source::rank>::operator=;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Source::parameter_count + rank + 1;
  static constexpr int node_count = Source::node_count + 1;
  static constexpr bool is_split = SplitNode<Source>;
  static constexpr bool keeps_rows = true;

  Source source;
  int4 shifts[rank];
  bool has_zero_edges;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    Position moved;
    Position lasts;
    Position indices;
    const auto is_inside = [&](int axis) {
      return cast<std::uint32_t>(moved.at[axis]) <= cast<std::uint32_t>(lasts.at[axis]);
    };
    for (int axis = 0; axis < rank; ++axis) {
      const auto [offset, last, slope, intercept] = declare_axes(cursor.builder).at;
      const Value<std::int32_t> given = cursor.coordinate(axis, rank);
      const Value<std::int32_t> position = cursor.indices != nullptr ? streamdsl::clamp(given, 0, last) : given;
      moved.at[axis] = position + offset;
      lasts.at[axis] = last;
      indices.at[axis] =
          marked(streamdsl::select(is_inside(axis), moved.at[axis], slope * position + intercept), ir::only_at_edges);
    }
    const Value<bool> zeroes(declare_uniform<bool>(cursor.builder));
    const Lowered element = Source::lower({cursor.builder, rank, indices.at}, scope);
    const Var<ElementOf<Lowered>> result(Bound{declare_variables(cursor.builder, detail::read(element)).at});
    // In a branch, the other edges do not pay for these tests.
    lower_if(cursor.builder, zeroes, [&] {
      Value<bool> inside = is_inside(0);
      for (int axis = 1; axis < rank; ++axis) {
        inside = inside && is_inside(axis);
      }
      write_variables(result, streamdsl::select(inside, element, Lowered()));
    });
    return result;
  }

  void bind(Call& call, Axes& shape) const {
    for (const int4& shift : shifts) {
      call.add_copy(shift);
    }
    call.add_copy(has_zero_edges);
    source.bind(call, shape);
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

}  // namespace detail

/// Element i is that of `source` at i + offsets. With `x` holding 1, 2, 3, `sd::shifted(x, {1})` is 2, 3, 3.
template <Lazy Source>
auto shifted(const Source& source, const Index<detail::rank_of<Source>>& offsets, Edge edge = Edge::clamp) {
  detail::require_own_rows<Source>("shifted", offsets[0] != 0, "call exchange_halo, and shift with_halo()");
  detail::Shifted<decltype(detail::indexable_node(source))> node{
      {}, detail::indexable_node(source), {}, edge == Edge::zero};
  const detail::Axes extents = detail::measure("shifted", node.source);
  for (int axis = 0; axis < extents.rank; ++axis) {
    node.shifts[axis] = detail::shift_along(extents[axis], offsets[axis], edge).words();
  }
  return node;
}

template <Lazy Source, int N>
requires(N != detail::rank_of<Source>) STREAMDSL_DETAIL_REFUSE("sd::shifted needs one offset for each axis")
Source shifted(const Source& source, const detail::Coordinate (&offsets)[N], Edge edge = Edge::clamp);

}  // namespace streamdsl
