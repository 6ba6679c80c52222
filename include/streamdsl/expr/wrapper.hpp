// The base of a node that has one operand, and keeps its rank.
#pragma once

#include "streamdsl/expr/node.hpp"

namespace streamdsl::detail {

template <Node Source, class T>
struct Wrapper : Expression<T, Source::rank> {
  using Lowered = Value<T>;
  static constexpr int rank = Source::rank;
  static constexpr int node_count = Source::node_count + 1;
  static constexpr bool is_split = SplitNode<Source>;

  Source source;

  explicit Wrapper(Source operand) : source(std::move(operand)) {}

  void for_each_operand(const auto& visit) const { visit(source); }
};

}  // namespace streamdsl::detail
