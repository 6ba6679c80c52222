// Finds the interior of a row of instances: those whose steady accesses all lie within their streams, and need no
// checks.
#pragma once

#include "streamdsl/native/edges.hpp"
#include "streamdsl/native/frame.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// Positions in the row.
struct Interior {
  std::int64_t begin;
  std::int64_t end;
};

// The value of a steady access's index for the row's first instance. Only the prologue need have run.
template <Id id, class P>
STREAMDSL_DETAIL_INLINE std::int32_t first_index(Frame<P>& frame) {
  constexpr ir::Instruction instruction = P::program.code[id];
  if constexpr (instruction.op == Op::index) {
    return frame.index[instruction.part];
  } else if constexpr (instruction.op == Op::constant || P::note(id).hoisted) {
    return static_cast<std::int32_t>(scalar_of<id>(frame));
  } else if constexpr (instruction.op == Op::convert) {
    return first_index<instruction.operands[0]>(frame);
  } else {
    return ir::compute<instruction.op, std::int32_t>(first_index<instruction.operands[0]>(frame),
                                                     first_index<instruction.operands[1]>(frame));
  }
}

// The steady access that is instruction `id`.
template <class P, Id id>
class Steady {
  static constexpr Id location = P::program.code[id].operands[0];
  static constexpr int number = P::program.code[id].resource;
  static constexpr const ir::Resource& resource = P::program.resources[number];
  static constexpr Id index = P::analysis.moving_index(P::program, location);
  static constexpr std::int64_t gap = P::analysis.behaviours[index].spacing;

 public:
  static constexpr std::int64_t step = gap * resource.element_size;

  // The offset of the row's first instance. The location's cell has no other use.
  STREAMDSL_DETAIL_INLINE static std::int64_t& start(Frame<P>& frame) { return cell<location>(frame).i64; }

  STREAMDSL_DETAIL_INLINE static void narrow(Frame<P>& frame, Interior& interior) {
    const std::int64_t first = first_index<index>(frame);
    start(frame) = first * resource.element_size + row_offset<resource.extents.rank - 1>(frame, interior);
    interior.begin = most(interior.begin, (gap - 1 - first) / gap);
    interior.end = least(interior.end, (frame.sources[number].dense + gap - 1 - first) / gap);
  }

  STREAMDSL_DETAIL_INLINE static std::int64_t offset(Frame<P>& frame) { return start(frame) + frame.position * step; }

 private:
  // A gather's row is clamped, but a Scatter has no elements beyond its own rows.
  template <int Count>
  STREAMDSL_DETAIL_INLINE static std::int64_t row_offset([[maybe_unused]] Frame<P>& frame,
                                                         [[maybe_unused]] Interior& interior) {
    if constexpr (Count == 0) {
      return 0;
    } else {
      const Source& source = frame.sources[number];
      const std::int32_t row = first_index<P::program.code[location].operands[Count - 1]>(frame);
      interior.end = resource.role != Role::scatter || is_inside(row, source.extents[Count - 1]) ? interior.end : 0;
      return clamp_index(row, source.extents[Count - 1]) * source.steps[Count - 1] +
             row_offset<Count - 1>(frame, interior);
    }
  }
};

// The interior has a copy of the code to itself. Beside a loop, the checks cost nothing.
template <class P>
constexpr bool has_interior() {
  return P::analysis.steady_count >= tuning::least_stencil_points && P::program.size <= tuning::longest_stencil &&
         !ir::profile_of(P::program).loops;
}

template <class P>
inline constexpr auto steady_accesses = [] {
  Ids<P::analysis.steady_count> found;
  for (Id id = 0; id < P::program.size; ++id) {
    if (P::note(id).is_steady) {
      found.at[found.count++] = id;
    }
  }
  return found;
}();

template <class P, std::size_t... I>
STREAMDSL_DETAIL_INLINE Interior find_interior(Frame<P>& frame, std::int64_t count,
                                               std::index_sequence<I...> /*accesses*/) {
  if (count < tuning::short_row) {
    ((Steady<P, steady_accesses<P>.at[I]>::start(frame) = 0), ...);  // Or g++ warns of their use.
    return {0, 0};
  }
  Interior interior{0, count};
  (Steady<P, steady_accesses<P>.at[I]>::narrow(frame, interior), ...);
  return interior;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
