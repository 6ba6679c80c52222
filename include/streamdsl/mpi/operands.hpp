// A split stream as a leaf of an expression, and the rules for a tree that has such leaves.
#pragma once

#include <memory>

#include "streamdsl/expr/node.hpp"
#include "streamdsl/mpi/slab.hpp"

namespace streamdsl::detail::mpi {

// Its window is a slab's `whole`, so it binds as the whole stream would, but may be evaluated only at this rank's rows.
template <Storable T, int N>
struct SplitLeaf : StreamLeaf<T, N> {
  static constexpr bool is_split = true;

  std::shared_ptr<const Communicator> communicator;
};

// Visits the split leaves, and the largest subtrees that have none.
template <Node X>
void for_each_leaf(const X& node, const auto& visit) {
  if constexpr (SplitNode<X> && !requires { node.communicator; }) {
    node.for_each_operand([&](const auto& operand) { mpi::for_each_leaf(operand, visit); });
  } else {
    visit(node);
  }
}

// That of the tree's split streams, and of the destination if there is one.
template <Node Root>
std::shared_ptr<const Communicator> communicator_of(const char* call, const Root& root,
                                                    std::shared_ptr<const Communicator> found = nullptr) {
  mpi::for_each_leaf(root, [&]<class Leaf>(const Leaf& leaf) {
    if constexpr (SplitNode<Leaf>) {
      if (!leaf.communicator) {
        refuse_placeholder(call);
      } else if (!found) {
        found = leaf.communicator;
      } else if (found != leaf.communicator) {
        fail(ErrorCode::invalid_argument,
             {call, ": its mpi::Streams have different communicators; construct them with the same one"});
      }
    }
  });
  if (!found) {
    refuse_placeholder(call);
  }
  return found;
}

// Whether the tree has a shape that the ranks have never compared.
template <Node Root>
bool has_unsplit_shape(const Root& root) {
  bool found = false;
  mpi::for_each_leaf(root,
                     [&]<class Leaf>(const Leaf& /*leaf*/) { found = found || (!SplitNode<Leaf> && Leaf::rank != 0); });
  return found;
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
