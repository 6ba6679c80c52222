// Generated from shaders/runs.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* runs = R"glsl(// Gives one result for each run of equal keys, from the marks of its heads. All passes have the same tiles.
//
// The end of the keys is marked too, so every run is closed by a mark. `splits` has the number of marks before each tile.

//@ marks any
uint marks_of(uint number, uint thread) { return word_at(args.marks, number * THREADS + thread).value; }

//@ copy_heads any
const uint TILE = THREADS * ITEMS;
const uint BATCH = 8u;
shared uint head_places[TILE];

// Only the heads are read, and neighbouring threads move neighbouring ones.
void run_thread() {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  const uint start = split(number);
  const uint count = min(split(number + 1u), args.segments) - start;
  uint heads = marks_of(number, THREAD);
  uint unused;
  for (uint place = scan_group(bitCount(heads), false, unused) - bitCount(heads); heads != 0u; heads &= heads - 1u) {
    head_places[place++] = number * TILE + THREAD * ITEMS + findLSB(heads);
  }
  barrier();
  for (uint done = THREAD; done < count; done += BATCH * THREADS) {
    Element batch[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      batch[item] = source(min(head_places[min(done + item * THREADS, count - 1u)], args.count - 1u));
    }
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      if (done + item * THREADS < count) {
        store_element(args.results, start + done + item * THREADS, batch[item]);
      }
    }
  }
}

//@ fold_runs any
// The run that a tile's first mark closes began earlier, and is left for `finish`. The first mark of all closes none.
void run_thread() {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  const uint start = max(split(number), 1u);
  const uint count = split(number + 1u) - start;
  const uint heads = marks_of(number, THREAD) & (number == 0u && THREAD == 0u ? ~1u : ~0u);
  load_range(number * TILE, 0u, args.count - 1u);
  barrier();
  Element run[ITEMS];
  run[0] = tile[THREAD * ITEMS];
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    const Element element = tile[THREAD * ITEMS + item];
    run[item] = (heads & 1u << item) != 0u ? element : combine(run[item - 1u], element);
  }
  Total before;
  const Total through = scan_group(Total(run[ITEMS - 1u], bitCount(heads)), false, before);
  if (THREAD == THREADS - 1u) {
    store_tail(through);
  }
  if (heads != 0u) {
    const uint first_place = through.heads - bitCount(heads);
    uint place = first_place + (heads & 1u);
    UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
      if ((heads & 1u << item) != 0u) {
        tile[place++] = run[item - 1u];
      }
    }
    if (THREAD != 0u) {
      tile[first_place] = (heads & 1u) != 0u ? before.value : combine(before.value, tile[first_place]);
    }
  }
  barrier();
  for (uint place = THREAD; place < count; place += THREADS) {
    store_element(args.results, start - 1u + place, tile[place]);
  }
}

//@ open_runs any
bool began_earlier(uint number) { return split(number) != 0u; }
bool has_piece(uint number) { return (marks_of(min(number, args.tiles - 1u), 0u) & 1u) == 0u; }
Element finished(Element total) { return total; }

// The last tile before this one that has a mark.
uint opening_tile(uint number) {
  const uint marks = split(number);
  uint low = 0u;
  for (uint step = 1u << findMSB(number); step != 0u; step /= 2u) {
    low += split(low + step) < marks ? step : 0u;
  }
  return low;
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
