// Views of an expression. They pass through its elementwise nodes, so `(a + b).transposed()` is the very kernel of
// `a.transposed() + b.transposed()`. Only what has no window to change needs a node.
#pragma once

#include "streamdsl/expr/position.hpp"
#include "streamdsl/expr/rebuild.hpp"
#include "streamdsl/expr/stretched.hpp"
#include "streamdsl/ir/stride_indices.hpp"

namespace streamdsl {

template <class T, int N>
class View;

namespace detail {

// Source at indices that are affine in the position.
template <Node Source, int N, AxisOrder Order>
struct Viewed : ReadOnlyExpression<Viewed<Source, N, Order>, ElementOf<Lowered<Source>>, N> {
  using Lowered = detail::Lowered<Source>;
  using ReadOnlyExpression<Viewed, ElementOf<Lowered>, N>::operator=;
  static constexpr int rank = N;
  static constexpr int parameter_count = Source::parameter_count + 2 + Source::rank;
  static constexpr int node_count = Source::node_count + 1;

  Source source;
  Axes extents;
  AxisValues origin;               // The source's indices at position 0.
  AxisValues steps[Source::rank];  // How each of them moves along each axis.

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const Position position = clamped_position(cursor, N, declare_axes(cursor.builder));
    Position indices = declare_axes(cursor.builder);
    for (int own = 0; own < Source::rank; ++own) {
      const Position step = declare_axes(cursor.builder);
      for (int axis = 0; axis < N; ++axis) {
        if (Order == AxisOrder::any || axis == own + N - Source::rank) {
          indices.at[own] = indices.at[own] + marked(position.at[axis] * step.at[axis], ir::by_step);
        }
      }
    }
    return Source::lower({cursor.builder, Source::rank, indices.at}, scope);
  }

  void bind(Call& call, Axes& shape) const {
    call.add_copy(last_position(extents));
    call.add_copy(origin);
    for (const AxisValues& step : steps) {
      call.add_copy(step);
    }
    Axes from;
    source.bind(call, from);
    call.broadcast(shape, extents);
  }

  void for_each_operand(const auto& visit) const { visit(source); }
};

// Changes a leaf of an expression that has `shape`, as `change` does a window of that shape. The result has rank N.
template <int N, AxisOrder Order, class Change>
struct LeafViewer {
  const Axes& shape;
  const Change& change;

  template <Storable T, int Rank>
  StreamLeaf<T, N> operator()(const StreamLeaf<T, Rank>& leaf) const {
    return {{}, change(Window{leaf.window.buffer, stretched(leaf.window.region, shape)})};
  }

  // mpi/ knows which views leave each row on its rank.
  template <SplitNode X>
  auto operator()(const X& leaf) const {
    static_assert(
        requires { leaf.template viewed<N>(shape, change); },
        "streamdsl: this expression of an mpi::Stream has no views; give it to sd::eval first");
    return leaf.template viewed<N>(shape, change);
  }

  // In a window of bytes that move along one axis only, each element's address is its index on that axis.
  template <Node X>
  Viewed<X, N, Order> operator()(const X& leaf) const {
    Viewed<X, N, Order> node{{}, leaf, {}, {}, {}};
    for (int own = 0; own < X::rank; ++own) {
      Window counter{nullptr, {0, 1, shape, {}}};
      counter.region.strides[own + shape.rank - X::rank] = 1;
      const Region moved = change(counter).region;
      node.extents = moved.extents;
      node.origin[own] = static_cast<std::int32_t>(moved.address);
      for (int axis = 0; axis < N; ++axis) {
        node.steps[own][axis] = static_cast<std::int32_t>(moved.strides[axis]);
      }
    }
    return node;
  }
};

template <int N, AxisOrder Order, Node X, class Change>
auto with_windows(const X& node, const Axes& shape, const Change& change) {
  return with_leaves(node, LeafViewer<N, Order, Change>{shape, change});
}

template <Lazy X>
constexpr bool check_reshapable() {
  static_assert(!Split<X>, "streamdsl: an mpi::Stream cannot be reshaped, as its rows would change ranks; use local()");
  return !Split<X>;
}

// `make` takes a view and gives another, so an expression's views have a stream's meanings and checks.
template <AxisOrder Order, Lazy X, class Make>
auto viewed(const char* call, const X& x, const Make& make) {
  using Whole = View<const std::int32_t, rank_of<X>>;
  const NodeOf<X> root = to_node(x);
  return with_windows<rank_of<std::invoke_result_t<const Make&, Whole>>, Order>(
      root, measure(call, root), [&](const Window& window) { return Window(window_of(make(Whole(window)))); });
}

}  // namespace detail
}  // namespace streamdsl
