// The one inner node of an expression: a function of its operands' elements.
#pragma once

#include <boost/hana/basic_tuple.hpp>

#include "streamdsl/expr/members.hpp"

namespace streamdsl::detail {

// A tree has no way to share a value, so reusing values can double its size at every step.
inline constexpr int most_nodes = 512;

template <Node... Nodes>
struct Operands {
  static constexpr int rank = highest_of({Nodes::rank...});
  static constexpr int parameter_count = (0 + ... + Nodes::parameter_count);
  static constexpr int node_count = (1 + ... + Nodes::node_count);
  static constexpr bool is_split = (SplitNode<Nodes> || ...);
  static_assert(node_count <= most_nodes,
                "streamdsl: this expression is too large; give sd::map a lambda with no captures, and pass the scalars "
                "as arguments");

  boost::hana::basic_tuple<Nodes...> nodes;

  void bind(Call& call, Axes& shape) const {
    boost::hana::unpack(nodes, [&](const Nodes&... node) { (node.bind(call, shape), ...); });
  }

  void for_each_operand(const auto& visit) const {
    boost::hana::unpack(nodes, [&](const Nodes&... node) { (visit(node), ...); });
  }
};

// Gives an inner node its constructors and assignments. A named expression may be replaced by one of the very same
// type. Assigning to a temporary would do nothing, and only a class that declares them all can tell the two apart.
#define STREAMDSL_DETAIL_INNER_NODE(Name, ...)                                          \
  template <class... Given>                                                             \
  explicit Name(std::in_place_t /*tag*/, Given&&... operands)                           \
      : __VA_ARGS__{boost::hana::make_basic_tuple(std::forward<Given>(operands)...)} {} \
  Name(const Name&) = default;                                                          \
  Name(Name&&) noexcept = default;                                                      \
  Name& operator=(const Name&)& = default;                                              \
  template <class Source>                                                               \
  const Name& operator=(const Source& /*source*/) const& {                              \
    refuse_reassignment<Source>();                                                      \
    return *this;                                                                       \
  }

// F is stateless. It sees each operand evaluated once.
template <class F, Node... Nodes>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<const F&, const Lowered<Nodes>&...>>;

template <class F, Node... Nodes>
struct Apply : LazyArray<Apply<F, Nodes...>, ElementOf<ResultOf<F, Nodes...>>, Operands<Nodes...>::rank>,
               Operands<Nodes...> {
  // A choice between host doubles still gives way to a float, as it does inside a kernel.
  using Lowered = std::conditional_t<std::is_same_v<ResultOf<F, Nodes...>, HostScalar<double>>, HostScalar<double>,
                                     Value<ElementOf<ResultOf<F, Nodes...>>>>;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    return InOrder<Lowered>{F{}, Nodes::lower(cursor, scope)...}.result;
  }

  STREAMDSL_DETAIL_INNER_NODE(Apply, Operands<Nodes...>)
};

template <class F>
struct Deferred {
  template <class... Arguments>
  static auto make(const Arguments&... arguments) {
    return with_members(Apply<F, NodeOf<Arguments>...>(std::in_place, to_node(arguments)...));
  }
};

}  // namespace streamdsl::detail
