// A reduction along an axis as a node. The tree around it sees a stream, and its own source is a kernel apart.
#pragma once

#include "streamdsl/algorithm/along/stage.hpp"
#include "streamdsl/algorithm/reduce_into/reduce_into.hpp"
#include "streamdsl/core/axes.hpp"

namespace streamdsl::detail {

enum class Totalling { plain, sum, mean };

inline namespace STREAMDSL_DETAIL_ISA {

template <Node Source, Storable Total, Totalling Kind, class Operator, class Init>
struct Folded : Expression<Total, Source::rank> {
  static_assert(is_assignable<detail::Lowered<Source>, Total>,
                "streamdsl: this expression has another type than the fold, or would be narrowed; convert it with "
                "sd::cast<T>(...)");

  using Lowered = Value<Total>;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Kind == Totalling::mean ? 2 : 1;
  static constexpr int node_count = Source::node_count + 1;
  static constexpr bool is_split = SplitNode<Source>;

  Source source;
  const char* name;
  int axis;
  Operator op;
  Init init;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Lowered total = StreamLeaf<Total, rank>::lower(cursor, scope);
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
    source.bind(stage, domain);
    end_stage(call, shape,
              {.source = &expression_kernel<Total, rank, Source>,
               .op = bound.info(),
               .fold = &fold_blocks<Total, rank, Bound::code, Bound::needs_trial>,
               .domain = domain,
               .axis = axis,
               .is_split = is_split,
               .is_sum = Kind != Totalling::plain});
    if constexpr (Kind == Totalling::mean) {
      call.add_copy(static_cast<NumberIn<Total>>(domain[axis]));
    }
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
