// Spares the CPU from evaluating a dear source twice, once for its reduction and once in the root, as in `e / sum(e)`.
//
// A shader's compiler shares such work by itself, but native code is made from types. So the root gets a second kernel,
// which reads the source's elements wherever the source's type appears. The planner checks that the operands agree too.
#pragma once

#include "streamdsl/algorithm/along/node.hpp"

namespace streamdsl::detail {

// It takes as many parameters as Source, so that the others keep their numbers.
template <Node Source>
struct Kept {
  using Lowered = detail::Lowered<Source>;
  static constexpr int rank = Source::rank;
  static constexpr int parameter_count = Source::parameter_count;
  static constexpr int node_count = 1;

  static constexpr Lowered lower(const Cursor& cursor, const auto& /*scope*/) {
    const Lowered element = declare_input<ElementOf<Lowered>>(cursor.builder);
    for (int unused = 1; unused < parameter_count; ++unused) {
      cursor.builder.add_parameter(ir::resource_of<bool>(ir::Role::uniform));
    }
    return element;
  }

  void bind(Call& call, Axes& shape) const;
};

// X with each Source kept, and a bit for the first parameter of each.
template <class Source, class X>
struct Keeping {
  using Type = std::conditional_t<std::same_as<Source, X>, Kept<Source>, X>;
  static constexpr std::uint64_t places = std::same_as<Source, X> ? 1 : 0;
};

template <class Source, class F, class... Nodes>
requires(!std::same_as<Source, Apply<F, Nodes...>>) struct Keeping<Source, Apply<F, Nodes...>> {
  using Type = Apply<F, typename Keeping<Source, Nodes>::Type...>;
  static constexpr std::uint64_t places = [] {
    std::uint64_t found = 0;
    int first = 0;
    ((found |= Keeping<Source, Nodes>::places << first, first += Nodes::parameter_count), ...);
    return found;
  }();
};

inline namespace STREAMDSL_DETAIL_ISA {

// Each returns whether it has found a source to keep, among the reductions in one of the root's nodes.
template <Storable T, class Root, class X>
bool offer_shortcut_in(Call& /*call*/, const X* /*node*/) {
  return false;
}

template <Storable T, class Root, class Source, class Total, Totalling Kind, class Operator, class Init>
bool offer_shortcut_in([[maybe_unused]] Call& call, const Folded<Source, Total, Kind, Operator, Init>* /*node*/) {
  constexpr int rank = Source::rank;
  if constexpr (rank == Root::rank && std::same_as<Lowered<Source>, Value<Total>> &&
                Keeping<Source, Root>::places != 0 &&
                ir::program_of<ExpressionTracer<Total, rank, Source>>.contains(Op::call)) {
    add_shortcut(call, {&expression_kernel<T, rank, typename Keeping<Source, Root>::Type>,
                        &expression_kernel<Total, rank, Source>, Keeping<Source, Root>::places << 1});
    return true;
  } else {
    return false;
  }
}

template <Storable T, class Root, class F, class... Nodes>
bool offer_shortcut_in(Call& call, const Apply<F, Nodes...>* /*node*/) {
  return (offer_shortcut_in<T, Root>(call, static_cast<const Nodes*>(nullptr)) || ...);
}

template <Storable T, class Root>
void offer_shortcut([[maybe_unused]] Call& call, const Root& root) {
  if constexpr (Root::parameter_count < 63) {
    offer_shortcut_in<T, Root>(call, &root);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA

template <class Source, class Total, Totalling Kind, class Operator, class Init>
inline constexpr bool holds_reduction<Folded<Source, Total, Kind, Operator, Init>> = true;

}  // namespace streamdsl::detail
