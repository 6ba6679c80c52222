// Generated from shaders/scan_columns.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* scan_columns = R"glsl(// Scans along any axis but the last. A thread takes a piece of one column, so neighbours read neighbouring elements.
//
// The box counts pieces. `pieces` has an element for each: first its total, and once those are scanned, its start.

//@ scan_columns any
void run_thread() {
  const uint number = gl_WorkGroupID.x * THREADS + gl_LocalInvocationID.x;
  const uint piece = min(number, args.count - 1u);
  const uvec4 axis = uvec4(equal(uvec4(args.axis), uvec4(0u, 1u, 2u, 3u)));
  uvec4 at = position_of(piece);
  at += at * axis * (args.piece_length - 1u);
  const uvec4 on_axis = at * axis;
  const uint skipped = on_axis.x + on_axis.y + on_axis.z + on_axis.w;
  const uint count = number < args.count ? min(args.piece_length, args.column_length - skipped) : 0u;
  const uint64_t offset = ((uint64_t(at.x) * args.extent1 + at.y) * args.extent2 + at.z) * args.extent3 + at.w;
  uint64_t result = args.results + offset * ELEMENT_BYTES;
  const Element stored = load_element(args.pieces, args.has_starts * piece);
  const Element start = args.has_starts != 0u ? stored : FIRST;
  Element previous = start;
  Element running = NO_ELEMENT;
  for (uint done = 0u; done < count; done += BATCH) {
    Element batch[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      batch[item] = source_at(at + axis * min(done + item, count - 1u));
    }
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      if (done + item < count) {
        running = done + item == 0u ? batch[item] : combine(running, batch[item]);
        if (args.writes != TOTALS) {
          const Element through = combine(start, running);
          store_element(result, 0u, args.writes == INCLUSIVE ? through : previous);
          previous = through;
          result += args.result_step;
        }
      }
    }
  }
  if (args.writes == TOTALS && count != 0u) {
    store_element(args.pieces, piece, running);
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
