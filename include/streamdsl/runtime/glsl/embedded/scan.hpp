// Generated from shaders/scan.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* scan = R"glsl(// Scans and filters, a tile for each group.
//
// Generated code supplies Element, source and store_result; combine and FIRST for a scan; and keeps for a filter.

//@ words any
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Word { uint value; };
Word word_at(uint64_t base, uint number) { return Word(base + uint64_t(number) * 4ul); }

//@ tile any
// Neighbouring threads move neighbouring elements, but each works on a run of its own. An odd ITEMS spreads the runs
// over the banks. Past the end, the last element repeats.
const uint TILE = THREADS * ITEMS;
shared Element tile[TILE];

Element source_or_last(uint number) { return source(min(number, args.count - 1u)); }

void load_tile() {
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    tile[item * THREADS + THREAD] = source_or_last(gl_WorkGroupID.x * TILE + item * THREADS + THREAD);
  }
  barrier();
}

void store_tile(uint first, uint count) {
  const uint64_t results = args.results + uint64_t(first + THREAD) * RESULT_BYTES;
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (item * THREADS + THREAD < count) {
      store_result(results + item * THREADS * RESULT_BYTES, tile[item * THREADS + THREAD]);
    }
  }
}

//@ counts any
// Counts stop at 2^31, which is too many for a stream, rather than wrap.
#define Total uint
uint merge(uint left, uint right) { return min(left, 0x80000000u - right) + right; }
#define shifted_up sd_shift
#define to_word uint
#define from_word uint

//@ total_of_elements any
Total total_of_tile(uint number) {
  const uint first = number * TILE + THREAD * ITEMS;
  Total total;
  [[dont_unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const Element element = source_or_last(first + item);
    total = item == 0u ? element : combine(total, element);
  }
  Total unused;
  return scan_group(total, false, unused);
}

//@ start_from_look_back any
Element start_of_tile(Element total) {
  announce(OWN_TOTAL, total);
  const Element earlier = look_back();
  announce(RUNNING_TOTAL, own_tile() == 0u ? total : combine(earlier, total));
  return own_tile() == 0u ? FIRST : combine(FIRST, earlier);
}

//@ start_from_table any
// A lone tile has no table.
Element start_of_tile(Element total) {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  return number == 0u ? FIRST : load_element(args.statuses, number);
}

//@ totals any
void run_thread() {
  load_tile();
  Element total = tile[THREAD * ITEMS];
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    total = combine(total, tile[THREAD * ITEMS + item]);
  }
  Element unused;
  total = scan_group(total, false, unused);
  if (THREAD == THREADS - 1u) {
    store_element(args.statuses, args.first_tile + gl_WorkGroupID.x, total);
  }
}

//@ scan any
// What came before a run is folded in last, so that small floats are not lost one by one beside a large total.
void run_thread() {
  load_tile();
  Element run[ITEMS];
  run[0] = tile[THREAD * ITEMS];
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    run[item] = combine(run[item - 1u], tile[THREAD * ITEMS + item]);
  }
  Element before;
  Element start = start_of_tile(scan_group(run[ITEMS - 1u], false, before));
  start = THREAD == 0u ? start : combine(start, before);
  const uint place = THREAD * ITEMS + (args.inclusive != 0u ? 0u : 1u);
  tile[THREAD * ITEMS] = start;
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    if (item + 1u < ITEMS || args.inclusive != 0u) {
      tile[place + item] = combine(start, run[item]);
    }
  }
  barrier();
  store_tile(gl_WorkGroupID.x * TILE, args.count - gl_WorkGroupID.x * TILE);
}

//@ total_of_kept any
uint total_of_tile(uint number) {
  uint kept = 0u;
  [[dont_unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uint at = number * TILE + item * THREADS + THREAD;
    kept += keeps(source_or_last(at)) && at < args.count ? 1u : 0u;
  }
  uint unused;
  return scan_group(kept, false, unused);
}

//@ filter any
shared uint kept_in_tile;

void run_thread() {
  load_tile();
  Element run[ITEMS];
  uint kept = 0u;
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    run[item] = tile[THREAD * ITEMS + item];
    kept |= keeps(run[item]) ? 1u << item : 0u;
  }
  const uint first = min(gl_WorkGroupID.x * TILE + THREAD * ITEMS, args.count);
  kept &= (1u << min(args.count - first, ITEMS)) - 1u;
  uint unused;
  const uint through = scan_group(bitCount(kept), false, unused);
  announce(OWN_TOTAL, through);
  uint place = through - bitCount(kept);
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    if ((kept & 1u << item) != 0u) {
      tile[place++] = run[item];
    }
  }
  if (THREAD == THREADS - 1u) {
    kept_in_tile = through;
  }
  barrier();
  const uint start = look_back();
  announce(RUNNING_TOTAL, merge(start, through));
  store_tile(start, min(kept_in_tile, args.capacity - min(start, args.capacity)));
  if (gl_WorkGroupID.x == gl_NumWorkGroups.x - 1u && THREAD == THREADS - 1u) {
    Word(args.kept).value = merge(start, through);
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
