// Instantiates a program's native code.
#pragma once

#include <cstdint>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/cpu/control.hpp"
#include "streamdsl/cpu/lockstep.hpp"
#include "streamdsl/cpu/start.hpp"

namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <class P>
void run_row(const NativeCall& call) {
  constexpr int axis = P::rank - 1;
  constexpr Id size = P::program.size;
  const std::int32_t first = call.index[axis];
  const std::int64_t count = call.counts[axis];
  Frame<P> frame;
  start(frame, call);
  run_block<0, size, Phase::prologue>(frame);
  for (std::int64_t position = 0; position < count; position += lanes) {
    frame.position = position;
    frame.index[axis] = static_cast<std::int32_t>(first + position);
    frame.running = frame.active = first_lanes(static_cast<std::int32_t>(count - position));
    frame.continued = frame.returned = Mask{};
    run_block<0, size>(frame);
    run_block<0, size, Phase::epilogue>(frame);
  }
}

template <const ir::Program* Code, int Rank>
inline constexpr KernelInfo kernel_info = [] {
  using P = Plan<Code, Rank>;
  if constexpr (P::grouped) {
    return KernelInfo{Code, Rank, ir::profile_of(*Code), &Lockstep<P>::run, lanes, Lockstep<P>::scratch_bytes};
  } else {
    return KernelInfo{Code, Rank, ir::profile_of(*Code), &run_row<P>, lanes, P::analysis.private_bytes};
  }
}();

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
