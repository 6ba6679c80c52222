// Generated from shaders/histogram.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* histogram = R"glsl(// Adds the indices in each tile of the source to 64-bit counts.
//
// The bins fit in shared memory. Generated code supplies source, and load_four if the inputs are narrower than a word.

//@ source_four any
void source_four(uint number, out Element elements[4]) {
  Operands operands[4];
  load_four(number, operands);
  [[unroll]] for (uint item = 0u; item < 4u; ++item) {
    elements[item] = finish_source(position_of(number + item), operands[item]);
  }
}

//@ histogram any
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Count { uint low; uint high; };

// Each bin has as many copies as fit, up to one for each bank, so that equal indices do not queue. One more bin takes
// whatever is out of range.
shared uint cells[CELLS];

void add_to_count(uint bin, uint amount) {
  Count count = Count(args.counts + uint64_t(bin) * 8ul);
  if (amount == 0u) {
    return;
  }
  if (args.may_carry == 0u) {
    atomicAdd(count.low, amount);
  } else if (atomicAdd(count.low, amount) > ~amount) {
    atomicAdd(count.high, 1u);
  }
}

void add_to_cell(Element index) {
  const uint copy = gl_LocalInvocationID.x & ((1u << args.copy_shift) - 1u);
  atomicAdd(cells[(min(uint(index.f0), args.bins) << args.copy_shift) + copy], 1u);
}

// Returns where the last whole batch ended.
uint add_batches_to_cells(uint first, uint end) {
#if PACKS
  for (; args.is_packed != 0u && first + 4u * BATCH * THREADS <= end; first += 4u * BATCH * THREADS) {
    Element batch[BATCH][4];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      source_four(first + 4u * (item * THREADS + gl_LocalInvocationID.x), batch[item]);
    }
    [[unroll]] for (uint item = 0u; item < 4u * BATCH; ++item) {
      add_to_cell(batch[item / 4u][item % 4u]);
    }
  }
#endif
  for (; first + BATCH * THREADS <= end; first += BATCH * THREADS) {
    Element batch[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      batch[item] = source(first + item * THREADS + gl_LocalInvocationID.x);
    }
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      add_to_cell(batch[item]);
    }
  }
  return first;
}

void run_thread() {
  const uint first = gl_WorkGroupID.x * args.tile;
  const uint end = min(first + args.tile, args.count);
  const uint thread = gl_LocalInvocationID.x;
  const uint copies = 1u << args.copy_shift;
  for (uint cell = thread; cell < args.bins * copies; cell += THREADS) {
    cells[cell] = 0u;
  }
  barrier();
  for (uint number = add_batches_to_cells(first, end) + thread; number < end; number += THREADS) {
    add_to_cell(source(number));
  }
  barrier();
  for (uint bin = thread; bin < args.bins; bin += THREADS) {
    uint amount = 0u;
    for (uint copy = 0u; copy < copies; ++copy) {
      amount += cells[bin * copies + ((copy + thread) & (copies - 1u))];
    }
    add_to_count(bin, amount);
  }
}

//@ widen_counts any
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Narrow { uint value; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Wide { uint64_t value; };

void run_thread() {
  const uint first = (args.first + gl_WorkGroupID.x) * ITEMS * THREADS + gl_LocalInvocationID.x;
  uint64_t totals[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uint64_t bin = uint64_t(min(first + item * THREADS, args.bins - 1u));
    totals[item] = uint64_t(Narrow(args.narrow + bin * 4ul).value);
    if (args.adds != 0u && first + item * THREADS < args.bins) {
      totals[item] += Wide(args.counts + bin * 8ul).value;
    }
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (first + item * THREADS < args.bins) {
      Wide(args.counts + uint64_t(first + item * THREADS) * 8ul).value = totals[item];
    }
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
