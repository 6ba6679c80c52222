// Replaces the leaves of an expression.
#pragma once

#include "streamdsl/expr/capture.hpp"
#include "streamdsl/expr/reindex.hpp"

namespace streamdsl::detail {

// The same tree with `change(leaf)` for each leaf that has axes. A node that reads its operands at other positions than
// its own counts as a leaf.
template <class Change>
struct Rebuild {
  const Change& change;

  template <Node X>
  auto operator()(const X& node) const {
    if constexpr (X::rank == 0) {
      return node;
    } else {
      return enter(node);
    }
  }

 private:
  template <class X>
  [[nodiscard]] auto enter(const X& leaf) const {
    return change(leaf);
  }

  template <class F, class... Nodes>
  [[nodiscard]] auto enter(const Apply<F, Nodes...>& node) const {
    return with_operands_of(
        node, []<class... New>(New... operands) { return Apply<F, New...>(std::in_place, std::move(operands)...); });
  }

  template <class Name, class First, class Body>
  [[nodiscard]] auto enter(const Let<Name, First, Body>& node) const {
    return with_operands_of(
        node, []<class... New>(New... operands) { return Let<Name, New...>(std::in_place, std::move(operands)...); });
  }

  template <class Source, class... Indices>
  [[nodiscard]] auto enter(const Gathered<Source, Indices...>& node) const {
    return with_operands_of(node.indices, [&]<class... New>(New... indices) {
      return Gathered<Source, New...>{{}, node.source, {boost::hana::make_basic_tuple(std::move(indices)...)}};
    });
  }

  template <class... Nodes>
  [[nodiscard]] auto with_operands_of(const Operands<Nodes...>& operands, const auto& make) const {
    return boost::hana::unpack(operands.nodes, [&](const Nodes&... node) { return make((*this)(node)...); });
  }
};

template <Node X, class Change>
auto with_leaves(const X& node, const Change& change) {
  return Rebuild<Change>{change}(node);
}

// A tree that may be lowered at computed indices. Where it is split, the index on axis 0 must stay the instance's own.
template <Lazy X>
auto indexable_node(const X& x) {
  if constexpr (Split<X>) {
    return with_leaves(to_node(x), []<class Leaf>(const Leaf& leaf) {
      if constexpr (requires { leaf.by_index(); }) {
        return leaf.by_index();
      } else {
        static_assert(
            !SplitNode<Leaf> || requires { Leaf::keeps_rows; },
            "streamdsl: this expression of an mpi::Stream cannot be read at other positions; give it to "
            "sd::eval first");
        return leaf;
      }
    });
  } else {
    return to_node(x);
  }
}

template <Lazy... Sources>
void require_own_rows(const char* call, bool moves_rows, const char* remedy) {
  if ((Split<Sources> || ...) && moves_rows) {
    fail(ErrorCode::unsupported, {call, ": on axis 0 of an mpi::Stream it would read other ranks' rows; ", remedy});
  }
}

}  // namespace streamdsl::detail
