// One index for each axis, for nodes whose axes and extents are known only at run time.
#pragma once

#include "streamdsl/expr/node.hpp"
#include "streamdsl/ir/marks.hpp"
#include "streamdsl/lang/maths/basic.hpp"

namespace streamdsl::detail {

using AxisValues = Vec<std::int32_t, max_rank>;

struct Position {  // NOLINT(readability-identifier-naming): clang-tidy 14 sees the counter of the implicit copy.
  Value<std::int32_t> at[max_rank];
};

// A uniform that is bound to an AxisValues.
constexpr Position declare_axes(Builder& builder) {
  const Fields<AxisValues> fields = declare_uniform<AxisValues>(builder);
  Position position;
  for (int axis = 0; axis < max_rank; ++axis) {
    position.at[axis] = value_of<std::int32_t>(fields.at[axis]);
  }
  return position;
}

STREAMDSL_DETAIL_COLD inline AxisValues last_position(const Axes& extents) {
  AxisValues last{};
  for (int axis = 0; axis < extents.rank; ++axis) {
    last[axis] = static_cast<std::int32_t>(most(extents[axis] - 1, 0));
  }
  return last;
}

// Clamping broadcasts a node, and serves gathers from it.
constexpr Position clamped_position(const Cursor& cursor, int rank, const Position& last) {
  Position position;
  for (int axis = 0; axis < rank; ++axis) {
    position.at[axis] = streamdsl::clamp(cursor.coordinate(axis, rank), 0, last.at[axis]);
  }
  return position;
}

// Tells the passes about an index that is no literal.
template <class T>
constexpr Value<T> marked(const Value<T>& index, unsigned flag) {
  handle_of(index).builder->code[handle_of(index).id].flags = flag;
  return index;
}

// A branch that is no body of the builder's: a rehearsal would leave that out, and with it the parameters declared
// there.
constexpr void lower_if(Builder& builder, const Value<bool>& condition, const auto& body) {
  emit_with(builder, {.op = Op::if_begin, .flags = ir::coherent}, Type::boolean, {handle_of(condition)});
  body();
  builder.emit({.op = Op::if_end});
}

}  // namespace streamdsl::detail
