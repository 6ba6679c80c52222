// Folds segments that lie along one axis of the source. A power of two of threads, its lanes, shares each segment.
//
// Generated code supplies Element, combine, finished, source_at and store_element, and the result's position_of and
// CORNER.

//@ fold_axis any
shared Element cells[THREADS];

Element fold_steps(uvec4 at, uvec4 step, uint count) {
  Element total = NO_ELEMENT;
  uint done = 0u;
  for (; done + BATCH <= count; done += BATCH) {
    Element batch[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      batch[item] = source_at(at);
      at += step;
    }
    total = done == 0u ? batch[0] : combine(total, batch[0]);
    [[unroll]] for (uint item = 1u; item < BATCH; ++item) {
      total = combine(total, batch[item]);
    }
  }
  for (; done < count; ++done) {
    const Element element = source_at(at);
    total = done == 0u ? element : combine(total, element);
    at += step;
  }
  return total;
}

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint lanes = 1u << args.lane_shift;
  // Neighbouring threads must read neighbouring elements, so lanes lie `gap` apart unless the axis is the last.
  const uint gap = args.gap;
  uint lane = thread & (lanes - 1u);
  uint number = thread >> args.lane_shift;
  if (gap != 1u) {
    lane = thread / gap;
    number = thread - lane * gap;
  }
  number += gl_WorkGroupID.x * args.abreast;
  const uvec4 axis = uvec4(equal(uvec4(args.axis), uvec4(0u, 1u, 2u, 3u)));
  const uvec4 result = position_of(min(number, args.count - 1u)) + CORNER;
  const uvec4 on_axis = result * axis;
  const uint segment = on_axis.x + on_axis.y + on_axis.z + on_axis.w;
  const uint skipped = segment % args.segments * args.segment_length;
  const uint size = number < args.count ? min(args.segment_length, args.factor - skipped) : 0u;
  const uvec4 start = result - on_axis + axis * (segment / args.segments * args.factor + skipped);

  // An operator that commutes lets neighbouring threads read neighbouring elements.
  const uint each = (args.segment_length + lanes - 1u) >> args.lane_shift;
  const uint busy = COMMUTES ? min(lanes, size) : (size + each - 1u) / each;
  const uint own = lane >= busy ? 0u : COMMUTES ? (size - lane + lanes - 1u) >> args.lane_shift
                                                : min(each, size - lane * each);
  Element total = fold_steps(start + axis * (COMMUTES ? lane : lane * each), axis * (COMMUTES ? lanes : 1u), own);
  for (uint span = 1u; span < lanes; span *= 2u) {
    if ((lane & (2u * span - 1u)) == span) {
      cells[thread] = total;
    }
    barrier();
    if ((lane & (2u * span - 1u)) == 0u && lane + span < busy) {
      total = combine(total, cells[thread + span * gap]);
    }
  }
  if (lane == 0u && size != 0u) {
    store_element(args.results, number, finished(total));
  }
}
