// Native code for a group. One thread takes each vector of instances to the next barrier in turn.
#pragma once

#include "streamdsl/native/control.hpp"
#include "streamdsl/native/start.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Each row of the group is padded to whole vectors. Scratch memory holds the shared arrays, then for each vector its
// lanes that have not returned, its values that outlive a segment, and its private arrays.
template <class P>
class Lockstep {
  static constexpr int last_axis = P::rank - 1;
  static constexpr int row_length = static_cast<int>(P::program.group[last_axis]);
  static constexpr int row_vectors = static_cast<int>(divide_up(row_length, lanes));
  static constexpr int vector_count = static_cast<int>(P::program.group.product()) / row_length * row_vectors;
  static constexpr std::int64_t shared_bytes = P::analysis.shared_bytes;
  static constexpr std::int64_t cell_bytes = (P::analysis.home_count + 1) * std::int64_t{sizeof(Cell)};
  static constexpr std::int64_t state_bytes = cell_bytes + P::analysis.private_bytes;
  static constexpr bool returns = P::program.contains(Op::early_return);
  static constexpr bool has_idle_lanes = returns || row_length % lanes != 0;

 public:
  static constexpr std::int64_t scratch_bytes = shared_bytes + vector_count * state_bytes;

  static void run(const NativeCall& call) {
    __builtin_memset(call.scratch, 0, shared_bytes);
    for (int vector = 0; vector < (has_idle_lanes ? vector_count : 1); ++vector) {
      living(call, vector) = first_lanes(row_length - vector % row_vectors * lanes);
    }
    run_range<0, P::program.size>(call);
    Frame<P> frame;
    start(frame, call);
    for (int vector = 0; vector < vector_count; ++vector) {
      turn_to(frame, call, vector);
      run_block<0, P::program.size, Phase::epilogue>(frame);
    }
  }

 private:
  enum class Outcome { finished, continued, broke };

  STREAMDSL_DETAIL_INLINE static Cell* cells(const NativeCall& call, int vector) {
    return reinterpret_cast<Cell*>(call.scratch + shared_bytes + vector * state_bytes);
  }

  STREAMDSL_DETAIL_INLINE static Mask& living(const NativeCall& call, int vector) { return cells(call, vector)->i32s; }

  template <int Axis>
  STREAMDSL_DETAIL_INLINE static void place_row(Frame<P>& frame, const NativeCall& call, int row) {
    if constexpr (Axis >= 0) {
      constexpr auto extent = static_cast<int>(P::program.group[Axis]);
      frame.group_index[Axis] = row % extent;
      frame.index[Axis] = ir::compute<Op::add>(call.index[Axis], row % extent);
      frame.active &= splat(row % extent < call.counts[Axis]);
      place_row<Axis - 1>(frame, call, row / extent);
    }
  }

  STREAMDSL_DETAIL_INLINE static void turn_to(Frame<P>& frame, const NativeCall& call, int vector) {
    const int column = vector % row_vectors * lanes;
    frame.group_index[last_axis] = column;
    frame.index[last_axis] = ir::compute<Op::add>(call.index[last_axis], column);
    frame.active = first_lanes(call.counts[last_axis] - column);
    place_row<last_axis - 1>(frame, call, vector / row_vectors);
    frame.position = std::int64_t{vector} * lanes;
    frame.homes = cells(call, vector) + 1;
    frame.privates = reinterpret_cast<std::byte*>(cells(call, vector)) + cell_bytes;
    frame.running = has_idle_lanes ? living(call, vector) : splat(true);
    frame.continued = frame.returned = Mask{};
  }

  // A break or continue that leaves a segment is taken by the whole group, or its loop could hold no barrier.
  template <Id First, Id Last>
  [[gnu::noinline]] static Outcome run_segment(const NativeCall& call) {
    Outcome outcome = Outcome::finished;
    Frame<P> frame;
    start(frame, call);
    for (int vector = 0; vector < vector_count; ++vector) {
      turn_to(frame, call, vector);
      if (returns && !any(frame.running)) {
        continue;
      }
      if (!run_block<First, Last>(frame) && !any(frame.returned)) {
        outcome = any(frame.continued) ? Outcome::continued : Outcome::broke;
      }
      if constexpr (returns) {
        living(call, vector) &= ~frame.returned;
      }
    }
    return outcome;
  }

  template <Id id>
  static void run_loop(const NativeCall& call) {
    using Header = LoopHeader<P, id>;
    Frame<P> frame;
    for (bool first_trip = true;; first_trip = false) {
      for (int vector = 0; vector < vector_count; ++vector) {
        turn_to(frame, call, vector);
        first_trip ? Header::start(frame) : Header::step(frame);
      }
      if (!Header::goes_on(frame) || run_range<id + 1, P::note(id).last>(call) == Outcome::broke ||
          !any(living(call, 0))) {
        return;
      }
    }
  }

  // A statement that holds a barrier. Its condition is the same throughout the group.
  template <Id id>
  static Outcome run_together([[maybe_unused]] const NativeCall& call) {
    constexpr ir::Instruction instruction = P::program.code[id];
    constexpr Note note = P::note(id);
    if constexpr (instruction.op == Op::if_begin) {
      Frame<P> frame;
      turn_to(frame, call, 0);
      return pack_of<instruction.operands[0]>(frame)[0] != 0 ? run_range<id + 1, note.middle>(call)
                                                             : run_range<note.middle + 1, note.last>(call);
    } else if constexpr (is_loop(instruction.op)) {
      run_loop<id>(call);
    }
    return Outcome::finished;
  }

  static constexpr Id segment_end(Id first, Id last) {
    while (first < last && !P::note(first).has_barrier) {
      first = P::note(first).last + 1;
    }
    return first;
  }

  template <Id First, Id Last>
  static Outcome run_range([[maybe_unused]] const NativeCall& call) {
    constexpr Id end = segment_end(First, Last);
    if constexpr (First >= Last) {
      return Outcome::finished;
    } else if constexpr (end != First) {
      const Outcome outcome = run_segment<First, end>(call);
      return outcome == Outcome::finished ? run_range<end, Last>(call) : outcome;
    } else {
      // Before a barrier, either every instance has returned or none has.
      const Outcome outcome = any(living(call, 0)) ? run_together<First>(call) : Outcome::broke;
      return outcome == Outcome::finished ? run_range<P::note(First).last + 1, Last>(call) : outcome;
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
