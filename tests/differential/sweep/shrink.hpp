// Cuts a failing kernel down to the statements that make it fail.
#pragma once

#include "differential/tree.hpp"

namespace differential {

/// Drops each statement of the block at `*link` without which `still_fails()` holds. What is left is still sound:
/// declarations and barriers stay, and so does the first statement of a while loop, which makes it end.
template <class Predicate>
void shrink(Tree& tree, NodeId* link, const Predicate& still_fails) {
  while (*link != no_node) {
    const NodeId id = *link;
    Node& node = tree.nodes[id];
    if (node.kind >= Kind::store && node.kind != Kind::barrier) {
      *link = node.next;
      if (still_fails()) {
        continue;
      }
      *link = id;
    }
    if (node.kind == Kind::branch) {
      shrink(tree, &node.children.second, still_fails);
      shrink(tree, &node.children.third, still_fails);
    } else if (node.kind == Kind::range) {
      shrink(tree, &node.children.fourth, still_fails);
    } else if (node.kind == Kind::while_loop) {
      shrink(tree, &tree.nodes[node.children.second].next, still_fails);
    }
    link = &node.next;
  }
}

}  // namespace differential
