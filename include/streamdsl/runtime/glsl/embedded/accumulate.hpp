// Generated from shaders/accumulate.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* accumulate = R"glsl(// Applies the values in each tile of the source to the places that their indices name, by atomics.
//
// Atomics on one address queue. So a thread joins a run of equal indices by itself, and a group keeps totals in shared
// cells, each for the first index that asks for it. A common index is likely to be among those.

//@ accumulate any
layout(buffer_reference, std430, buffer_reference_align = NUMBER_BYTES) buffer Result { Number fields[FIELDS]; };

const uint CELLS = 1u << CELL_BITS;
const uint NOBODY = ~0u;

shared uint owners[CELLS];
shared Number cells[FIELDS * CELLS];

uint run_index = NOBODY;
Number run_total[FIELDS];

Result result_at(uint index) { return Result(args.results + uint64_t(index) * args.result_step); }

// With few places, each has a cell for each bank.
void end_run() {
  if (run_index >= args.places) {
    return;
  }
  const uint mixed = run_index ^ run_index >> CELL_BITS ^ run_index >> 2u * CELL_BITS;
  const uint cell = ((mixed << args.copy_shift) + (gl_LocalInvocationID.x & ((1u << args.copy_shift) - 1u))) % CELLS;
  const uint owner = atomicCompSwap(owners[cell], NOBODY, run_index);
  if (owner == NOBODY || owner == run_index) {
    [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
      UPDATE(cells[field * CELLS + cell], run_total[field]);
    }
  } else {
    [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
      UPDATE(result_at(run_index).fields[field], run_total[field]);
    }
  }
}

void take(Element entry) {
  const Number amounts[FIELDS] = AMOUNTS(entry);
  const uint index = uint(entry.f0) - args.lowest;
  const bool goes_on = index == run_index;
  if (!goes_on) {
    end_run();
  }
  run_index = index;
  [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
    run_total[field] = goes_on ? combine(run_total[field], amounts[field]) : amounts[field];
  }
}

// An index has all the copies of a cell, or there is only one.
void empty_cells(uint first) {
  uint owner = NOBODY;
  Number totals[FIELDS];
  for (uint copy = 0u; copy < 1u << args.copy_shift; ++copy) {
    const uint cell = first + ((copy + gl_LocalInvocationID.x) & ((1u << args.copy_shift) - 1u));
    owner = min(owner, owners[cell]);
    [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
      totals[field] = combine(copy == 0u ? IDENTITY : totals[field], cells[field * CELLS + cell]);
    }
  }
  if (owner != NOBODY) {
    [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
      UPDATE(result_at(owner).fields[field], totals[field]);
    }
  }
}

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  for (uint cell = thread; cell < CELLS; cell += THREADS) {
    owners[cell] = NOBODY;
    [[unroll]] for (uint field = 0u; field < FIELDS; ++field) {
      cells[field * CELLS + cell] = IDENTITY;
    }
  }
  barrier();
  const uint end = min((gl_WorkGroupID.x + 1u) * args.tile, args.count);
  for (uint first = gl_WorkGroupID.x * args.tile + thread; first < end; first += BATCH * THREADS) {
    Element batch[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      batch[item] = source(min(first + item * THREADS, end - 1u));
    }
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      if (first + item * THREADS < end) {
        take(batch[item]);
      }
    }
  }
  end_run();
  barrier();
  for (uint cell = thread << args.copy_shift; cell < CELLS; cell += THREADS << args.copy_shift) {
    empty_cells(cell);
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
