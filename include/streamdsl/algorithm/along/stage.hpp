// How a node hands its reduction to the planner. Binding only collects these stages, and the call runs them.
#pragma once

#include "streamdsl/expr/call.hpp"

namespace streamdsl::detail {

struct FoldAlong {
  const KernelInfo* source;
  OperatorInfo op;
  // The way that suits any row: it stores the totals, in as many passes as that takes.
  void (*fold)(const char* name, Backend& backend, const Launch& source, const OperatorInfo& op, const Window& totals);
  Axes domain;  // The source's shape.
  int axis;
  bool has_rows_of_root;  // On axis 0, only the part that the call itself covers may be read.
  bool is_sum;            // An empty row gives zeros.
};

// Returns the call to which the source binds.
Call& begin_stage(Call& consumer, const char* name, int parameter_count);

// Ends the innermost stage. The consumer gets a parameter for its totals, and their shape joins `shape`.
void end_stage(Call& consumer, Axes& shape, const FoldAlong& fold);

}  // namespace streamdsl::detail

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/along/entries.hpp"
#endif
