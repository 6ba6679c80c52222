// Instantiates a program's native code.
#pragma once

#include <memory>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/ir/must_fit.hpp"
#include "streamdsl/native/abreast.hpp"
#include "streamdsl/native/lockstep.hpp"
#include "streamdsl/native/slim.hpp"
#include "streamdsl/native/start.hpp"
#include "streamdsl/native/without_subgroups.hpp"
#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/runtime/cpu/host_values.hpp"
#endif

namespace streamdsl::detail::cpu {
void check_given_values(const char* call, const ir::Program& program, const Region* arguments);
void check_computed_values(const char* call, const ir::Program& program, const Region* arguments);
}  // namespace streamdsl::detail::cpu

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {

// A file whose kernels need no check compiles none.
template <const ir::Program* Code>
constexpr decltype(KernelInfo::check_host_values) host_value_check() {
  constexpr auto count = [](bool given) {
    int found = 0;
    for_each_host_value(*Code, [&](ir::Id id, Type /*to*/) { found += (Code->code[id].op == Op::uniform) == given; });
    return found;
  };
  if constexpr (count(false) != 0) {
    return &check_computed_values;
  } else if constexpr (count(true) != 0) {
    return &check_given_values;
  } else {
    return nullptr;
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// They may be too many for the stack, and an algorithm's operator has no scratch memory.
template <class P>
STREAMDSL_DETAIL_INLINE auto make_homes([[maybe_unused]] Frame<P>& frame) {
  if constexpr (P::cut) {
    std::unique_ptr<Dependent<Cell, P>[]> homes(new Cell[P::analysis.home_count + 1]);
    frame.homes = homes.get();
    return homes;
  } else {
    return nullptr;
  }
}

// Gives a frame the instances from `position` on, in a run of `count` whose first has the index `first`.
template <class P>
STREAMDSL_DETAIL_INLINE void move_to(Frame<P>& frame, std::int32_t first, std::int64_t position, std::int64_t count) {
  frame.position = position;
  frame.index[P::rank - 1] = static_cast<std::int32_t>(first + position);
  frame.running = frame.active = P::alone ? splat(true) : first_lanes(static_cast<std::int32_t>(count - position));
  frame.continued = frame.returned = Mask{};
}

template <class P>
STREAMDSL_DETAIL_INLINE void run_vector(Frame<P>& frame, std::int32_t first, std::int64_t position,
                                        std::int64_t count) {
  move_to(frame, first, position, count);
  run_block<0, P::program.size>(frame);
  run_block<0, P::program.size, Phase::epilogue>(frame);
}

// Without the noexcept, g++ 12 keeps unused masked additions of AVX-512 in case they throw, and then crashes on them.
template <class P>
void run_row(const NativeCall& call) noexcept(!P::cut) {
  constexpr Id size = P::program.size;
  const std::int32_t first = call.index[P::rank - 1];
  const std::int64_t count = call.counts[P::rank - 1];
  Frame<P> frame;
  start(frame, call);
  [[maybe_unused]] const auto homes = make_homes(frame);
  run_block<0, size, Phase::prologue>(frame);
  if constexpr (constexpr Id loop = loop_to_overlap<P>(); loop != ir::no_id) {
    Frame<P> second;
    start(second, call);
    run_block<0, size, Phase::prologue>(second);
    for (std::int64_t position = 0; position < count; position += 2 * lanes) {
      move_to(frame, first, position, count);
      const bool has_second = position + lanes < count;
      move_to(second, first, has_second ? position + lanes : position, count);
      run_abreast<loop>(frame, second, has_second);
    }
  } else if constexpr (is_slim<P>()) {
    constexpr int width = SlimOf<P>::count;
    const std::int64_t slim_count = has_modest_uniforms(frame) ? count : 0;
    for (std::int64_t position = 0; position < count;) {
      while (position + width <= slim_count && (move_to(frame, first, position, count), run_slim(frame))) {
        position += width;
      }
      for (const std::int64_t end = position + width; position < end && position < count; position += lanes) {
        run_vector(frame, first, position, count);
      }
    }
  } else if constexpr (has_interior<P>()) {
    const Interior interior = find_interior(frame, count, std::make_index_sequence<steady_accesses<P>.count>{});
    for (std::int64_t position = 0; position < count;) {
      if (position >= interior.begin) {
        frame.in_interior = true;
        for (; position + lanes <= interior.end; position += lanes) {
          run_vector(frame, first, position, position + lanes);
        }
        frame.in_interior = false;
      }
      if (position < count) {
        run_vector(frame, first, position, count);
        position += lanes;
      }
    }
  } else {
    for (std::int64_t position = 0; position < count; position += P::alone ? 1 : lanes) {
      run_vector(frame, first, position, count);
    }
  }
}

// A loop that does little but follow indices, as a sparse product's does, loses more by gathering each lane's operands
// than it gains from vectors.
template <class P>
constexpr bool is_better_alone() {
  int gathers = 0;
  int work = 0;
  for (Id id = 0; id < P::program.size; ++id) {
    const ir::Instruction& instruction = P::program.code[id];
    const Op op = instruction.op;
    if (op == Op::active || op == Op::call || op == Op::store || op == Op::atomic || op == Op::fill) {
      return false;
    }
    const bool in_block = P::analysis.behaviours[id].depth != 0;
    const bool gathers_lanes = op == Op::load && P::variation(instruction.operands[0]) == Variation::varying &&
                               P::analysis.unfolded_index(P::program, instruction.operands[0]) == ir::no_id;
    gathers += in_block && gathers_lanes ? 1 : 0;
    work += in_block && is_arithmetic(op) ? 1 : 0;
  }
  return ir::profile_of(P::program).loops && gathers * tuning::work_for_a_gather > work;
}

template <const ir::Program* Code, int Rank>
inline constexpr KernelInfo kernel_info = [] {
  using P = Plan<without_subgroups<Code>(), Rank>;
  constexpr auto check = host_value_check<Code>();
  if constexpr (P::grouped) {
    return KernelInfo{
        Code,  Rank,      ir::profile_of(P::program), &Lockstep<P>::run, lanes, Lockstep<P>::scratch_bytes,
        check, dispatches};
  } else if constexpr (is_better_alone<P>()) {
    return KernelInfo{Code, Rank, ir::profile_of(*Code), &run_row<Plan<Code, Rank, 1, true>>, 1, 0, check, dispatches};
  } else {
    return KernelInfo{Code,  Rank,      ir::profile_of(*Code), &run_row<P>, lanes, P::analysis.private_bytes,
                      check, dispatches};
  }
}();

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
