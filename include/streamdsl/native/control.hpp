// Native code for control flow: lanes that take different paths are masked.
#pragma once

#include "streamdsl/native/evaluate.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Which of a range's instructions to run.
enum class Phase {
  prologue,  // What is hoisted: once for many vectors.
  body,
  piece,     // The body's statements within one piece.
  epilogue,  // The stores of the elementwise outputs.
};

template <class P>
constexpr bool belongs_to(Phase phase, Id id) {
  const Op op = P::program.code[id].op;
  if (phase == Phase::epilogue) {
    return op == Op::element && P::program.code[id].flags != 0;
  }
  const bool is_argument = op == Op::element && P::rank <= 0;
  return op != Op::constant && op != Op::locate && op != Op::note && !is_argument &&
         P::note(id).hoisted == (phase == Phase::prologue);
}

template <class P, Phase phase, Id First, Id Last>
inline constexpr auto statements = [] {
  Ids<fold_limit> found{.next = First};
  while (found.next < Last && found.count < fold_limit) {
    const Note& note = P::note(found.next);
    const bool is_piece = phase == Phase::body && note.piece_end != 0;
    if (is_piece || belongs_to<P>(phase, found.next)) {
      found.at[found.count++] = found.next;
    }
    found.next = is_piece ? note.piece_end : note.last + 1;
  }
  return found;
}();

// These functions return whether any lane is still running.
template <Id First, Id Last, Phase phase = Phase::body, class P>
STREAMDSL_DETAIL_INLINE_IF_OPTIMISED bool run_block(Frame<P>& frame);

template <class P>
constexpr bool may_jump(Id first, Id last) {
  return P::program.contains(Op::loop_break, first, last) || P::program.contains(Op::loop_continue, first, last) ||
         P::program.contains(Op::early_return, first, last);
}

// Runs one side of a branch for the given lanes, and returns those that reach its end.
template <Id First, Id Last, class P>
STREAMDSL_DETAIL_INLINE Mask run_masked(Frame<P>& frame, Mask chosen) {
  constexpr ir::Profile profile = ir::profile_of(P::program, First, Last);
  constexpr const ir::Instruction& opener = P::program.code[First - 1];
  constexpr bool coherent = opener.op == Op::if_begin && opener.flags == ir::coherent;
  if ((profile.cost <= tuning::speculated_cost && !profile.loops && !coherent) || any(chosen)) {
    frame.running = chosen;
    run_block<First, Last>(frame);
    return frame.running;
  }
  return chosen;
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE bool run_branch(Frame<P>& frame) {
  constexpr Note note = P::note(id);
  constexpr Id condition = P::program.code[id].operands[0];
  if constexpr (!P::divergent(id)) {
    return scalar_of<condition>(frame) ? run_block<id + 1, note.middle>(frame)
                                       : run_block<note.middle + 1, note.last>(frame);
  } else {
    constexpr bool jumps = may_jump<P>(id, note.last);
    const Mask entered = frame.running;
    const Mask chosen = pack_of<condition>(frame);
    const Mask first = run_masked<id + 1, note.middle>(frame, entered & chosen);
    const Mask second = run_masked<note.middle + 1, note.last>(frame, entered & ~chosen);
    frame.running = jumps ? first | second : entered;
    return !jumps || any(frame.running);
  }
}

// The parts of the loop that starts at `id` which are not its body.
template <class P, Id id>
struct LoopHeader {
  static constexpr Id first = P::program.code[id].operands[0];
  static constexpr bool counts = P::program.code[id].op == Op::count_begin;
  static constexpr Id bound = counts ? P::program.code[id].operands[1] : first;
  static constexpr bool uniform =
      P::variation(first) == Variation::uniform && P::variation(bound) == Variation::uniform;
  using Counter = Held<P, id>;
  using T = typename Counter::Scalar;

  STREAMDSL_DETAIL_INLINE static void start(Frame<P>& frame) {
    if constexpr (counts) {
      Counter::set(cell<id>(frame), Held<P, first>::template for_use_by<Counter>(cell<first>(frame)));
    }
  }

  // Retires the lanes that are done.
  STREAMDSL_DETAIL_INLINE static bool goes_on(Frame<P>& frame) {
    if constexpr (uniform && counts) {
      return scalar_of<id>(frame) < scalar_of<bound>(frame);
    } else if constexpr (uniform) {
      return scalar_of<first>(frame);
    } else if constexpr (counts) {
      return any(frame.running &= compute<Op::less, T>(pack_of<id>(frame), pack_of<bound>(frame)));
    } else {
      return any(frame.running &= pack_of<first>(frame));
    }
  }

  STREAMDSL_DETAIL_INLINE static void step(Frame<P>& frame) {
    if constexpr (counts && Counter::varies) {
      Counter::set(cell<id>(frame), compute<Op::add, T>(pack_of<id>(frame), splat(T{1})));
    } else if constexpr (counts) {
      Counter::set(cell<id>(frame), ir::compute<Op::add, T>(scalar_of<id>(frame), 1));
    }
  }
};

template <Id id, class P>
STREAMDSL_DETAIL_INLINE bool run_trip(Frame<P>& frame) {
  constexpr Id last = P::note(id).last;
  constexpr bool continues = P::program.contains(Op::loop_continue, id, last);
  frame.continued = Mask{};
  const bool reached_end = run_block<id + 1, last>(frame);
  return continues ? any(frame.running |= frame.continued) : reached_end;
}

template <Id id, class P>
STREAMDSL_DETAIL_INLINE bool run_loop(Frame<P>& frame) {
  using Header = LoopHeader<P, id>;
  constexpr bool returns = P::program.contains(Op::early_return, id, P::note(id).last);
  const Mask entered = frame.running;
  const Mask continued_outside = frame.continued;
  Header::start(frame);
  while (Header::goes_on(frame) && run_trip<id>(frame)) {
    Header::step(frame);
  }
  frame.continued = continued_outside;
  frame.running = returns ? entered & ~frame.returned : entered;
  return !returns || any(frame.running);
}

template <Id id, class P>
[[gnu::noinline]] bool run_piece(Frame<P>& caller) {
  Frame<P> frame;
  using Shared = Surroundings<P::program.parameter_count>;
  static_cast<Shared&>(frame) = static_cast<const Shared&>(caller);
  const bool goes_on = run_block<id, P::note(id).piece_end, Phase::piece>(frame);
  caller.running = frame.running;
  caller.continued = frame.continued;
  caller.returned = frame.returned;
  return goes_on;
}

// A piece, the store of an output, or control flow.
template <Id id, Phase phase>
struct FlowStep {
  template <class P>
  STREAMDSL_DETAIL_INLINE static bool run(Frame<P>& frame, auto... /*keys*/) {
    constexpr Op op = P::program.code[id].op;
    if constexpr (phase == Phase::body && P::note(id).piece_end != 0) {
      return run_piece<id>(frame);
    } else if constexpr (phase == Phase::epilogue && P::alone) {
      store(ElementField<P, id>::place(frame), scalar_of<id>(frame));
      return true;
    } else if constexpr (phase == Phase::epilogue) {
      ElementField<P, id>::store(frame);
      return true;
    } else if constexpr (op == Op::if_begin) {
      return run_branch<id>(frame);
    } else if constexpr (is_loop(op)) {
      return run_loop<id>(frame);
    } else {
      static_assert(op == Op::loop_break || op == Op::loop_continue || op == Op::early_return, "no native code");
      if constexpr (op != Op::loop_break) {
        (op == Op::loop_continue ? frame.continued : frame.returned) |= frame.running;
      }
      frame.running = Mask{};
      return false;
    }
  }
};

template <class P>
constexpr bool is_flow(Phase phase, Id id) {
  return phase == Phase::epilogue || (phase == Phase::body && P::note(id).piece_end != 0) ||
         has(P::program.code[id].op, ir::is::control);
}

template <class P, Id id, Phase phase, bool IsShared = formula<P, id>.is_shared>
using Step = std::conditional_t<is_flow<P>(phase, id), FlowStep<id, phase>,
                                std::conditional_t<IsShared, SharedStepFor<P, id>, ValueStep<id>>>;

template <Id First, Id Last, Phase phase, class P, std::size_t... I>
STREAMDSL_DETAIL_INLINE bool run_steps(Frame<P>& frame, std::index_sequence<I...> /*count*/) {
  constexpr const Id* ids = statements<P, phase, First, Last>.at;
  return (Step<P, ids[I], phase>::run(frame, frame.cells, key<P, formula<P, ids[I]>.result>,
                                      key<P, formula<P, ids[I]>.a>, key<P, formula<P, ids[I]>.b>,
                                      key<P, formula<P, ids[I]>.c>) &&
          ...);
}

template <Id First, Id Last, Phase phase, class P>
STREAMDSL_DETAIL_INLINE_IF_OPTIMISED bool run_block([[maybe_unused]] Frame<P>& frame) {
  constexpr const auto& found = statements<P, phase, First, Last>;
  if constexpr (found.count == 0) {
    return true;
  } else if constexpr (found.next >= Last) {
    return run_steps<First, Last, phase>(frame, std::make_index_sequence<found.count>{});
  } else {
    return run_steps<First, Last, phase>(frame, std::make_index_sequence<found.count>{}) &&
           run_block<found.next, Last, phase>(frame);
  }
}

// The variable of a function's parameter, or no_id when it is unused.
constexpr Id variable_of(const ir::Program& function, int parameter) {
  for (Id id = 0; id < function.size; ++id) {
    if (function.code[id].op == Op::element && function.code[id].resource == parameter) {
      return id;
    }
  }
  return ir::no_id;
}

template <int Parameter, class P, class Value>
STREAMDSL_DETAIL_INLINE void pass(Frame<P>& frame, const Value& value) {
  constexpr Id id = variable_of(P::program, Parameter);
  if constexpr (id != ir::no_id) {
    Held<P, id>::set(cell<id>(frame), value);
  }
}

template <const ir::Program* Callee, class T>
Pack<T> call(Pack<T> a, Pack<T> b, Pack<T> c) {
  Frame<Plan<Callee, 0>> frame;
  frame.running = splat(true);
  frame.continued = frame.returned = Mask{};
  pass<0>(frame, Pack<T>{});
  pass<1>(frame, a);
  pass<2>(frame, b);
  pass<3>(frame, c);
  run_block<0, Callee->size>(frame);
  return pack_of<variable_of(*Callee, 0)>(frame);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
