// A reduction along an axis as a node. The tree around it sees a stream, and its own source is a kernel apart.
#pragma once

#include "streamdsl/algorithm/along/stage.hpp"
#include "streamdsl/algorithm/reduce_into/reduce_into.hpp"
#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/wrapper.hpp"

namespace streamdsl::detail {

enum class Totalling { plain, sum, mean };

// Which rows of an X are reduced. A layer with streams of its own may specialise it.
template <class X>
struct RowsAlong {
  static constexpr bool are_those_of_root = false;
  static void check_axis(const char* /*name*/, int /*axis*/) {}
};

inline namespace STREAMDSL_DETAIL_ISA {

template <Node Source, Storable Total, Totalling Kind, class Operator, class Init>
struct Folded : Wrapper<Source, Total> {
  static_assert(is_assignable<detail::Lowered<Source>, Total>,
                "streamdsl: this expression has another type than the fold, or would be narrowed; convert it with "
                "sd::cast<T>(...)");

  static constexpr int parameter_count = Kind == Totalling::mean ? 2 : 1;

  const char* name;
  int axis;
  Operator op;
  Init init;

  Folded(Source operand, const char* called, int along, const Operator& combine, const Init& first)
      : Folded::Wrapper(std::move(operand)), name(called), axis(along), op(combine), init(first) {}

  static constexpr Value<Total> lower(const Cursor& cursor, const auto& scope) {
    const Value<Total> total = StreamLeaf<Total, Source::rank>::lower(cursor, scope);
    if constexpr (Kind == Totalling::mean) {
      return total / Value<NumberIn<Total>>(declare_uniform<NumberIn<Total>>(cursor.builder));
    } else {
      return total;
    }
  }

  void bind(Call& call, Axes& shape) const {
    using Bound = BoundOperator<Total, Operator>;
    const Bound bound(name, init, op);
    Call& stage = begin_stage(call, name, 1 + Source::parameter_count);
    Axes domain;
    this->source.bind(stage, domain);
    end_stage(call, shape,
              {.source = &expression_kernel<Total, Source::rank, Source>,
               .op = bound.info(),
               .fold = &fold_blocks<Total, Source::rank, Operator>,
               .fold_line = cpu::line_folder<Total, Operator>(),
               .domain = domain,
               .axis = axis,
               .has_rows_of_root = RowsAlong<Source>::are_those_of_root,
               .is_sum = Kind != Totalling::plain});
    if constexpr (Kind == Totalling::mean) {
      call.add_copy(static_cast<NumberIn<Total>>(domain[axis]));
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/along/entries.hpp"
#endif
