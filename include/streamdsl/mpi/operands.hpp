// A split stream as a leaf of an expression, and the rules for a tree that has such leaves.
#pragma once

#include "streamdsl/expr/position.hpp"
#include "streamdsl/expr/viewed.hpp"
#include "streamdsl/mpi/slab.hpp"

namespace streamdsl::detail::mpi {

template <Storable T, int N>
struct IndexedSplitLeaf;

template <Storable T, int N>
struct SplitView;

// Its window is a slab's `whole`, so it binds as the whole stream would, but may be evaluated only at this rank's rows.
template <Storable T, int N>
struct SplitLeaf : StreamLeaf<T, N> {
  static constexpr bool is_split = true;

  Layout layout;

  [[nodiscard]] IndexedSplitLeaf<T, N> by_index() const { return {*this}; }

  // As `change` does a window, in an expression that has `shape`.
  template <int M, class Change>
  [[nodiscard]] SplitView<T, M> viewed(const Axes& shape, const Change& change) const {
    // Here each element's address is the number of its row.
    const Region rows = change(Window{nullptr, {0, 1, shape, {1}}}).region;
    if (shape.rank != N || shape[0] != this->window.region.extents[0] || rows.extents[0] != shape[0] ||
        rows.address != 0 || rows.strides[0] != 1) {
      fail(ErrorCode::unsupported, {"a view of an mpi::Stream of the shape ", to_text(this->window.region.extents),
                                    " must leave axis 0 whole and in place, since its rows are on different ranks; "
                                    "take the view of local(), or collect the stream"});
    }
    return {{}, {{{}, change(Window{this->window.buffer, stretched(this->window.region, shape)})}, layout}};
  }
};

// A split leaf with the members of an expression, so that views chain.
template <Storable T, int N>
struct SplitView : ReadOnlyExpression<SplitView<T, N>, T, N> {
  using Lowered = Value<T>;
  using ReadOnlyExpression<SplitView, T, N>::operator=;
  static constexpr int rank = N;
  static constexpr int parameter_count = 1;
  static constexpr int node_count = 1;
  static constexpr bool is_split = true;

  SplitLeaf<T, N> leaf;

  static constexpr Value<T> lower(const Cursor& cursor, const auto& scope) {
    return SplitLeaf<T, N>::lower(cursor, scope);
  }

  void bind(Call& call, Axes& shape) const { leaf.bind(call, shape); }
  void for_each_operand(const auto& visit) const { visit(leaf); }
  [[nodiscard]] IndexedSplitLeaf<T, N> by_index() const { return leaf.by_index(); }

  template <int M, class Change>
  [[nodiscard]] SplitView<T, M> viewed(const Axes& shape, const Change& change) const {
    return leaf.template viewed<M>(shape, change);
  }
};

// For computed indices. It gathers from this rank's rows alone, so that clamping keeps idle instances within them.
template <Storable T, int N>
struct IndexedSplitLeaf : SplitLeaf<T, N> {
  static constexpr int parameter_count = 2;

  static constexpr Value<T> lower(const Cursor& cursor, const auto& scope) {
    Position position;
    for (int axis = 0; axis < N; ++axis) {
      position.at[axis] = cursor.coordinate(axis, N);
    }
    position.at[0] = position.at[0] - Value<std::int32_t>(declare_uniform<std::int32_t>(cursor.builder));
    return StreamLeaf<T, N>::lower({cursor.builder, N, position.at}, scope);
  }

  void bind(Call& call, Axes& shape) const {
    const Axes& extents = this->window.region.extents;
    const Rows rows = this->layout.communicator ? own_rows(*this->layout.communicator, extents) : Rows{};
    call.add_copy(static_cast<std::int32_t>(rows.first));
    call.add(Slab{this->layout, rows, this->window}.local());
    call.broadcast(shape, extents);
  }
};

template <Node X>
void for_each_leaf(const X& node, const auto& visit) {
  if constexpr (requires { node.for_each_operand([](const auto& /*operand*/) {}); }) {
    node.for_each_operand([&](const auto& operand) { mpi::for_each_leaf(operand, visit); });
  } else {
    visit(node);
  }
}

// What a tree's leaves say before they are bound. It is the same on all ranks.
struct Survey {
  Layout layout;  // That of the destination, or else of the first split leaf with the widest halo of any.
  // The ranks compared their split streams when they made them. With those alone, on the same devices, binding fails on
  // all ranks or on none.
  bool ends_alike = true;
};

template <Node Root>
Survey survey_of(const char* call, const Root& root, const Layout& destination = {}) {
  Survey survey{destination};
  mpi::for_each_leaf(root, [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (!SplitNode<Leaf>) {
      survey.ends_alike = survey.ends_alike && Leaf::rank == 0;
    } else if (!survey.layout.communicator) {
      survey.layout = leaf.layout;
    } else if (leaf.layout.communicator == survey.layout.communicator) {
      survey.ends_alike = survey.ends_alike && leaf.layout.devices == survey.layout.devices;
      survey.layout.halo = destination.communicator ? destination.halo : most(survey.layout.halo, leaf.layout.halo);
    }
  });
  if (!survey.layout.communicator) {
    refuse_placeholder(call);
  }
  return survey;
}

template <Node Root>
void check_leaves(const char* call, const Root& root, const Communicator& communicator) {
  mpi::for_each_leaf(root, [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (SplitNode<Leaf>) {
      if (!leaf.layout.communicator) {
        refuse_placeholder(call);
      } else if (leaf.layout.communicator.get() != &communicator) {
        fail(ErrorCode::invalid_argument,
             {call, ": its mpi::Streams have different communicators; construct them with the same one"});
      }
    } else if constexpr (requires { leaf.window; }) {
      if (leaf.window.buffer && leaf.window.buffer->is_split) {
        fail(ErrorCode::invalid_argument,
             {call,
              ": a view of one rank's rows meets a whole mpi::Stream; use views for the operands and the result "
              "alike, as in y.local() = 2 * x.local()"});
      }
    }
  });
}

// Broadcasting a split stream's only row would read it from another rank.
template <Node Root>
void check_same_rows(const char* call, const Root& root, const Axes& result) {
  mpi::for_each_leaf(root, [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (SplitNode<Leaf>) {
      const Axes& shape = leaf.window.region.extents;
      if (shape.rank != result.rank || shape[0] != result[0]) {
        fail(ErrorCode::shape_mismatch,
             {call, ": an mpi::Stream of the shape ", to_text(shape), " cannot be broadcast to ", to_text(result),
              ", as one rank alone has its row; give every rank that row in an sd::Stream"});
      }
    }
  });
}

}  // namespace streamdsl::detail::mpi
