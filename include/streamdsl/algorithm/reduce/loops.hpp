// The loop that folds a short expression as it computes it, so that the loads of its streams never pause.
#pragma once

#include "streamdsl/algorithm/common/fold_line.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr int folded_source_cost = 12;  // A dearer source gains little, and would be compiled twice.
}  // namespace tuning

// Either may be null. Both round alike.
struct ReduceLoops {
  FoldLine fold_line;
  // The call is one of the source's own, whose count is a multiple of fold_chains vectors.
  void (*fold_source)(const OperatorInfo& op, const NativeCall& call, std::byte* total);
};

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Scalar T, const ir::Program* Code, class P>
void fold_source(const OperatorInfo& op, const NativeCall& call, std::byte* total) {
  PackOperator<T, Code> combine(op);
  Frame<P> frame;
  start(frame, call);
  run_block<0, P::program.size, Phase::prologue>(frame);
  frame.running = frame.active = splat(true);
  // The chains take turns at the front, so the source is compiled once.
  Chains<T> running{};
#pragma GCC unroll 4
  for (std::int64_t position = 0, count = call.counts[P::rank - 1]; position < count; position += lanes) {
    frame.position = position;
    run_block<0, P::program.size>(frame);
    Pack<T> next = pack_of<variable_of(P::program, 0)>(frame);
    if (__builtin_expect_with_probability(position >= fold_chains * lanes, 1, 0.99)) {
      next = combine(running.at[0], next);
    }
    running = {{running.at[1], running.at[2], running.at[3], next}};
  }
  store(total, join_chains<T, Code>(op, running));
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, class Operator, const KernelInfo& Source>
ReduceLoops reduce_loops() {
  const FoldLine line = line_folder<T, Operator>();
  constexpr ir::Profile profile = Source.profile;
  if constexpr (commutes_on<Operator, T> && fills_lanes<T> && !profile.copies && !profile.uses_index &&
                !profile.loops && !profile.gathers && profile.cost <= tuning::folded_source_cost &&
                Source.scratch_bytes == 0) {
    return {line,
            native_or<&fold_source<T, BoundOperator<T, Operator>::code, Plan<Source.program, Source.rank>>, nullptr>()};
  } else {
    return {line, nullptr};
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
