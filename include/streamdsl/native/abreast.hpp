// Native code for a short loop whose trips differ between instances. Each trip waits for the one before, so several
// vectors take turns at it, and the processor overlaps them.
#pragma once

#include "streamdsl/native/control.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// The first such loop that is in no block, or no_id. The vectors would share their private arrays, and what comes
// before the loop may run twice.
template <class P>
constexpr Id loop_to_overlap() {
  if (P::program.size > tuning::longest_overlapped || P::analysis.private_bytes != 0 ||
      P::program.contains(Op::early_return)) {
    return ir::no_id;
  }
  for (Id id = 0; id < P::program.size; id = P::note(id).last + 1) {
    if (is_loop(P::program.code[id].op) && P::divergent(id) && !P::program.contains(Op::store, 0, id) &&
        !P::program.contains(Op::atomic, 0, id)) {
      const ir::Profile body = ir::profile_of(P::program, id + 1, P::note(id).last);
      if (!body.loops && body.cost <= tuning::overlapped_cost) {
        return id;
      }
    }
  }
  return ir::no_id;
}

template <Id loop, class P>
STREAMDSL_DETAIL_INLINE bool enter_loop(Frame<P>& frame) {
  run_block<0, loop>(frame);
  LoopHeader<P, loop>::start(frame);
  return LoopHeader<P, loop>::goes_on(frame);
}

template <Id loop, class P>
STREAMDSL_DETAIL_INLINE bool take_trip(Frame<P>& frame) {
  if (!run_trip<loop>(frame)) {
    return false;
  }
  LoopHeader<P, loop>::step(frame);
  return LoopHeader<P, loop>::goes_on(frame);
}

template <Id loop, class P>
STREAMDSL_DETAIL_INLINE void leave_loop(Frame<P>& frame) {
  frame.running = frame.active;
  frame.continued = Mask{};
  run_block<P::note(loop).last + 1, P::program.size>(frame);
  run_block<0, P::program.size, Phase::epilogue>(frame);
}

// Runs the whole program. Unless it `has_second`, the second frame only repeats the first, as far as the loop.
template <Id loop, class P>
STREAMDSL_DETAIL_INLINE void run_abreast(Frame<P>& first, Frame<P>& second, bool has_second) {
  bool first_loops = enter_loop<loop>(first);
  bool second_loops = enter_loop<loop>(second) && has_second;
  while (first_loops || second_loops) {
    first_loops = first_loops && take_trip<loop>(first);
    second_loops = second_loops && take_trip<loop>(second);
  }
  leave_loop<loop>(first);
  if (has_second) {
    leave_loop<loop>(second);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
