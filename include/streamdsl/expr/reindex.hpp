// Expressions that read their source at other positions: resized and gather.
#pragma once

#include "streamdsl/expr/apply.hpp"
#include "streamdsl/lang/maths/basic.hpp"
#include "streamdsl/lang/maths/bits.hpp"

namespace streamdsl {
namespace detail {

// The ratio of two extents as a whole number and a 64-bit fraction, rounded up. For an index below 2^31 the excess is
// too small to change floor(index * from / to), and no instance has to divide.
inline uint4 scale_between(std::int64_t from, std::int64_t to) {
  const auto divisor = static_cast<std::uint64_t>(most(to, 1));
  const std::uint64_t rest = static_cast<std::uint64_t>(from) % divisor << 32;
  const std::uint64_t fraction = (rest / divisor << 32) + ((rest % divisor << 32) + divisor - 1) / divisor;
  return {static_cast<std::uint32_t>(divisor - 1),
          static_cast<std::uint32_t>(static_cast<std::uint64_t>(from) / divisor),
          static_cast<std::uint32_t>(fraction >> 32), static_cast<std::uint32_t>(fraction)};
}

constexpr Value<std::int32_t> scaled(const Value<std::int32_t>& coordinate, const Value<uint4>& scale) {
  const auto index = cast<std::uint32_t>(streamdsl::clamp(coordinate, 0, cast<std::int32_t>(scale.x)));
  const auto middle = index * scale.z;
  const auto carry = middle + mul_hi(index, scale.w) < middle;
  return cast<std::int32_t>(index * scale.y + mul_hi(index, scale.z) + carry);
}

template <Node Source>
struct Resized : ReadOnlyExpression<Resized<Source>, ElementOf<Lowered<Source>>, Source::rank> {
  using Lowered = detail::Lowered<Source>;
  using ReadOnlyExpression<Resized, ElementOf<Lowered>, Source::rank>::operator=;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Source::parameter_count + rank;
  static constexpr int node_count = Source::node_count + 1;

  Source source;
  Axes extents;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    Value<std::int32_t> indices[max_rank];
    for (int axis = 0; axis < rank; ++axis) {
      const Value<uint4> scale(declare_uniform<uint4>(cursor.builder));
      indices[axis] = scaled(cursor.coordinate(axis, rank), scale);
    }
    return Source::lower({cursor.builder, rank, indices}, scope);
  }

  // The scales come first, but are known only once the source has given its shape.
  void bind(Call& call, Axes& shape) const {
    const int first_scale = call.reserve(rank);
    Axes from;
    source.bind(call, from);
    if (from.product() == 0 && extents.product() != 0) {
      fail(ErrorCode::shape_mismatch, {"resized: the empty shape ", to_text(from), " cannot fill ", to_text(extents),
                                       "; give it a source with elements"});
    }
    for (int axis = 0; axis < rank; ++axis) {
      call.set_copy(first_scale + axis, scale_between(from[axis], extents[axis]));
    }
    call.broadcast(shape, extents);
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

template <Node Source, Node... Indices>
struct Gathered
    : ReadOnlyExpression<Gathered<Source, Indices...>, ElementOf<Lowered<Source>>, Operands<Indices...>::rank> {
  using Lowered = Value<ElementOf<detail::Lowered<Source>>>;
  using ReadOnlyExpression<Gathered, ElementOf<Lowered>, Operands<Indices...>::rank>::operator=;
  static constexpr int rank = Operands<Indices...>::rank;
  static constexpr int parameter_count = Operands<Source, Indices...>::parameter_count + 1;
  static constexpr int node_count = Operands<Source, Indices...>::node_count;
  static constexpr bool is_split = Operands<Indices...>::is_split;

  Source source;
  Operands<Indices...> indices;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Value<std::int32_t> position[] = {to_index(Indices::lower(cursor, scope))...};
    const Lowered element = Source::lower({cursor.builder, Source::rank, position}, scope);
    return streamdsl::select(Value<bool>(declare_uniform<bool>(cursor.builder)), Lowered(), element);
  }

  void bind(Call& call, Axes& shape) const {
    indices.bind(call, shape);
    Axes from;
    source.bind(call, from);
    call.add_copy(from.product() == 0);
  }

  void for_each_operand(const auto& visit) const {
    indices.for_each_operand(visit);
    visit(source);
  }
};

template <Lazy Source>
constexpr void require_whole_source() {
  static_assert(!Split<Source>,
                "streamdsl: sd::gather and sd::resized cannot read other ranks' rows; give every rank the source in "
                "an sd::Stream, or use local() for the source, the indices and the result alike");
}

// As positions, a mask's elements would all be 0 or 1.
template <class Indices>
constexpr void refuse_mask() {
  if constexpr (Lazy<Indices>) {
    static_assert(rank_of<Indices> == 0 || !std::same_as<ElementOf<Indices>, bool>,
                  "streamdsl: a mask is not a list of positions; use sd::filter(x, mask) or sd::select(mask, value, "
                  "x), or sd::cast<int>(mask) for the positions 0 and 1");
  }
}

}  // namespace detail

/// `source` stretched or thinned to a shape. On each axis, position i reads floor(i * old extent / new extent).
template <Lazy Source, int N>
auto resized(const Source& source, const Shape<N>& shape) {
  static_assert(detail::rank_of<Source> == N, "streamdsl: sd::resized keeps the rank; use reshaped to change it");
  detail::require_whole_source<Source>();
  return detail::Resized<detail::NodeOf<Source>>{{}, detail::to_node(source), axes_of(shape)};
}

/// The elements of `source` at the given indices, one expression for each of its axes. Indices clamp, and an empty
/// source gives zeros. The result has the indices' shape.
template <Lazy Source, detail::AnyOperand... Indices>
auto gather(const Source& source, const Indices&... indices) {
  static_assert(sizeof...(Indices) == detail::rank_of<Source> && (Lazy<Indices> || ...),
                "streamdsl: sd::gather needs a stream of indices for each axis of its source; or use source.flat()");
  detail::require_whole_source<Source>();
  (detail::refuse_mask<Indices>(), ...);
  return detail::with_members(detail::Gathered<detail::NodeOf<Source>, detail::NodeOf<Indices>...>{
      {}, detail::to_node(source), {boost::hana::make_basic_tuple(detail::to_node(indices)...)}});
}

}  // namespace streamdsl
