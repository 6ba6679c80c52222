// Native code in lanes of 8 or 16 bits, of which a vector has four or two times as many. Values that do not vary stay
// in the ordinary frame, and the ordinary code runs wherever this cannot.
#pragma once

#include "streamdsl/native/control.hpp"
#include "streamdsl/native/slim_plan.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// `Word` is an unsigned lane. A bool is a mask.
template <class Word>
struct Slim {
  using Vector = Native<Word>;
  using Signed = Native<std::make_signed_t<Word>>;
  static constexpr int count = vector_bytes / sizeof(Word);
  static constexpr int bits = 8 * sizeof(Word);

  template <class T>
  using InMemory = typename VectorOf<Moved<T>, count * sizeof(T)>::Type;

  template <class T>
  STREAMDSL_DETAIL_INLINE static Vector load(const std::byte* from) {
    Vector words;
    if constexpr (sizeof(T) == sizeof(Word)) {
      words = cpu::load<Vector>(from);
    } else {
      words = __builtin_bit_cast(Vector, spread_bytes<Moved<T>>(cpu::load<InMemory<T>>(from)));
    }
    return std::is_same_v<T, bool> ? __builtin_bit_cast(Vector, words != 0) : words;
  }

  template <class T>
  STREAMDSL_DETAIL_INLINE static void store(std::byte* to, Vector words) {
    cpu::store(to, __builtin_convertvector(std::is_same_v<T, bool> ? words & 1 : words, InMemory<T>));
  }

  template <class To, class From, bool Wraps>
  STREAMDSL_DETAIL_INLINE static Vector convert(Vector a) {
    if constexpr (std::is_same_v<To, bool>) {
      return __builtin_bit_cast(Vector, a != 0);
    } else if constexpr (std::is_same_v<From, bool>) {
      return a & 1;
    } else if constexpr (Wraps && sizeof(To) < sizeof(Word)) {
      return std::is_signed_v<To> ? __builtin_bit_cast(Vector, __builtin_bit_cast(Signed, a << 8) >> 8) : a & 0xff;
    } else {
      return a;
    }
  }

  // The count may pass the width of a lane.
  template <Op op, bool IsSigned>
  STREAMDSL_DETAIL_INLINE static Vector shift(Vector a, std::int32_t places) {
    const std::int32_t most_places = places < bits ? places : bits - 1;
    if constexpr (op == Op::shift_right && IsSigned) {
      return __builtin_bit_cast(Vector, __builtin_bit_cast(Signed, a) >> most_places);
    } else {
      const Word kept = places < bits ? std::numeric_limits<Word>::max() : 0;
      return (op == Op::shift_left ? a << most_places : a >> most_places) & kept;
    }
  }

  template <Op op, bool IsSigned>
  STREAMDSL_DETAIL_INLINE static Vector compute(Vector a, Vector b, Vector c) {
    using Number = std::conditional_t<IsSigned, std::make_signed_t<Word>, Word>;
    const auto x = __builtin_bit_cast(Native<Number>, a);
    const auto y = __builtin_bit_cast(Native<Number>, b);
    if constexpr (op == Op::select) {
      return __builtin_bit_cast(Signed, a) < 0 ? b : c;
    } else if constexpr (op == Op::divide || op == Op::remainder) {
      return __builtin_bit_cast(Vector, op == Op::divide ? x / y : x % y);
    } else if constexpr (has(op, ir::is::compares)) {
      return __builtin_bit_cast(Vector, compare_registers<op>(x, y));
    } else if constexpr (has(op, ir::is::formula)) {
      return __builtin_bit_cast(Vector, compute_register<op, Number>(x, y, y));
    } else {
      return a;
    }
  }
};

template <class P>
using SlimOf = Slim<Unsigned<slim_plan<P>.lane_bytes>>;

template <Id id, class P, class Vector>
STREAMDSL_DETAIL_INLINE Vector slim_value(Frame<P>& frame, const Vector* values) {
  if constexpr (P::variation(id) == Variation::varying) {
    return values[id];
  } else {
    return Vector{} + static_cast<Unsigned<slim_plan<P>.lane_bytes>>(to_lane(scalar_of<id>(frame)));
  }
}

// Returns false if a load would leave its row.
template <Id id, class P, class Vector>
STREAMDSL_DETAIL_INLINE bool run_slim_step(Frame<P>& frame, [[maybe_unused]] Vector* values) {
  using Code = SlimOf<P>;
  constexpr ir::Instruction instruction = P::program.code[id];
  constexpr Op op = instruction.op;
  constexpr Formula parts = formula<P, id>;
  constexpr SlimNote note = slim_plan<P>.notes[id];
  using T = Stored<instruction.type>;
  if constexpr (P::variation(id) != Variation::varying) {
    run_block<id, id + 1>(frame);
  } else if constexpr (op == Op::load) {
    const std::byte* place = nullptr;
    if (!Access<P, id>::find_run(frame, Code::count, place)) {
      return false;
    }
    values[id] = Code::template load<T>(place);
  } else if constexpr (op == Op::element && P::program.resources[instruction.resource].role == Role::output) {
    values[id] = Vector{};
  } else if constexpr (op == Op::element) {
    prefetch_beyond(ElementField<P, id>::place(frame));
    values[id] = Code::template load<T>(ElementField<P, id>::place(frame));
  } else if constexpr (op == Op::convert) {
    values[id] = Code::template convert<T, Stored<P::program.code[parts.a].type>, note.wraps>(values[parts.a]);
  } else if constexpr (op == Op::shift_left || op == Op::shift_right) {
    values[id] =
        Code::template shift<op, note.is_signed>(values[parts.a], static_cast<std::int32_t>(scalar_of<parts.b>(frame)));
  } else {
    values[parts.result] = Code::template compute<op, note.is_signed>(
        slim_value<parts.a>(frame, values), slim_value<parts.b>(frame, values), slim_value<parts.c>(frame, values));
  }
  return true;
}

template <Id id, Phase phase, class P, class Vector>
STREAMDSL_DETAIL_INLINE bool run_slim_phase([[maybe_unused]] Frame<P>& frame, [[maybe_unused]] Vector* values) {
  if constexpr (phase == Phase::body) {
    return run_slim_step<id>(frame, values);
  } else if constexpr (phase == Phase::epilogue) {
    SlimOf<P>::template store<Stored<P::program.code[id].type>>(ElementField<P, id>::place(frame), values[id]);
    return true;
  } else if constexpr (slim_plan<P>.notes[id].is_assumed) {
    return static_cast<std::uint32_t>(scalar_of<id>(frame)) <= modest_values.high;
  } else {
    return true;
  }
}

template <Phase phase, Id First, class P, class Vector, std::size_t... I>
STREAMDSL_DETAIL_INLINE bool run_slim_steps([[maybe_unused]] Frame<P>& frame, [[maybe_unused]] Vector* values,
                                            std::index_sequence<I...> /*count*/) {
  return (run_slim_phase<statements<P, phase, First, P::program.size>.at[I], phase>(frame, values) && ...);
}

// The prologue checks what was assumed of the uniforms.
template <Phase phase, Id First = 0, class P, class Vector>
STREAMDSL_DETAIL_INLINE bool run_slim_block(Frame<P>& frame, Vector* values) {
  constexpr const auto& found = statements<P, phase, First, P::program.size>;
  const bool goes_on = run_slim_steps<phase, First>(frame, values, std::make_index_sequence<found.count>{});
  if constexpr (found.next < P::program.size) {
    return goes_on && run_slim_block<phase, found.next>(frame, values);
  } else {
    return goes_on;
  }
}

template <class P>
STREAMDSL_DETAIL_INLINE bool has_modest_uniforms(Frame<P>& frame) {
  return run_slim_block<Phase::prologue>(frame, static_cast<typename SlimOf<P>::Vector*>(nullptr));
}

// Runs one vector of instances, or returns false having written nothing.
template <class P>
STREAMDSL_DETAIL_INLINE bool run_slim(Frame<P>& frame) {
  typename SlimOf<P>::Vector values[P::program.size + 1];
  return run_slim_block<Phase::body>(frame, values) && run_slim_block<Phase::epilogue>(frame, values);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
