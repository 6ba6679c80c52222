// How a node hands its reduction to the planner. Binding only collects these stages, and the call runs them.
#pragma once

#include "streamdsl/algorithm/common/fold_line.hpp"
#include "streamdsl/expr/call.hpp"

namespace streamdsl::detail {

struct FoldAlong {
  const KernelInfo* source;
  OperatorInfo op;
  // The way that suits any row: it stores the totals, in as many passes as that takes.
  void (*fold)(const char* name, Backend& backend, const Launch& source, const OperatorInfo& op, const Window& totals);
  cpu::FoldLine fold_line;  // It may be null.
  Axes domain;              // The source's shape.
  int axis;
  bool has_rows_of_root;  // On axis 0, only the part that the call itself covers may be read.
  bool is_sum;            // An empty row gives zeros.
};

// Another kernel for the root, which reads the elements of a reduction's source instead of computing them again.
struct Shortcut {
  const KernelInfo* root = nullptr;
  const KernelInfo* source = nullptr;
  std::uint64_t places = 0;  // A bit for each parameter of the root at which the source's begin.

  [[nodiscard]] bool reads_at(int parameter) const { return (places >> parameter & 1) != 0; }
};

void add_shortcut(Call& call, const Shortcut& shortcut);

// Returns the call to which the source binds.
Call& begin_stage(Call& consumer, const char* name, int parameter_count);

// Ends the innermost stage. The consumer gets a parameter for its totals, and their shape joins `shape`.
void end_stage(Call& consumer, Axes& shape, const FoldAlong& fold);

}  // namespace streamdsl::detail
