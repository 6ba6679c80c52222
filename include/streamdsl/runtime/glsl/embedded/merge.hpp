// Generated from shaders/merge.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* merge = R"glsl(// A stable merge sort. Generated code supplies Element, Value and less.
//
// Each tile and each thread finds by a search where in two runs its part of the output starts. If `less` is no order,
// or a run is not sorted, those parts may overlap, and items would be lost. So each is checked to start where the one
// before ends. If one does not, the items are copied as they are.

//@ merge_paths any
layout(buffer_reference, std430, buffer_reference_align = 4) buffer WordAt { uint value; };

// For each tile, the first item that it takes from its left run. One more word is set once they fail to fit together.
WordAt split_at(uint tile) { return WordAt(args.splits + uint64_t(tile) * 4ul); }

// The runs [first, middle) and [middle, end).
struct Runs {
  uint first;
  uint middle;
  uint end;
};

bool ends_pair(uint tile) {
  return tile + 1u >= args.tiles || (tile + 1u) >> args.pair_shift != tile >> args.pair_shift;
}

Runs runs_of(uint tile) {
  const uint first_tile = tile >> args.pair_shift << args.pair_shift;
  const uint first = first_tile * TILE;
  return Runs(first, min(first + args.left_length, args.size),
              min(min(first_tile + (1u << args.pair_shift), args.tiles) * TILE, args.size));
}

// A thread reads one key past the last that it takes.
shared Element tile_keys[TILE + 1u];
shared uint starts[THREADS];

// A driver may load for threads whose search has ended.
Element key_at(bool in_tile, uint number) {
  return in_tile ? tile_keys[number] : load_element(args.keys, min(number, args.size - 1u));
}

// The left item that is next when the merge has come to `place`. In memory, each trip has several loads to wait for.
uint split(bool in_tile, Runs runs, uint place) {
  uint low = place - min(place - runs.first, runs.end - runs.middle);
  uint high = min(place, runs.middle);
  while (low < high) {
    const uint start = low;
    const uint span = high - low;
    [[unroll]] for (uint step = 1u; step <= PROBES; ++step) {
      if (step == 1u || !in_tile) {
        const uint probe = in_tile ? (low + high) / 2u : start + uint(uint64_t(span) * step / (PROBES + 1u));
        const bool is_beyond = less(key_at(in_tile, runs.middle + place - 1u - probe), key_at(in_tile, probe));
        high = is_beyond ? (step == 1u ? probe : min(high, probe)) : high;
        low = is_beyond ? low : probe + 1u;
      }
    }
  }
  return low;
}

// Puts the splits of `count` tiles in `starts`.
void search_tiles(uint first_tile, uint count) {
  const uint tile = first_tile + gl_LocalInvocationID.x;
  if (gl_LocalInvocationID.x < count && tile < args.tiles) {
    starts[gl_LocalInvocationID.x] = split(false, runs_of(tile), tile * TILE);
  }
  barrier();
}

bool crosses_next(uint first_tile, uint number) {
  return !ends_pair(first_tile + number) && starts[number + 1u] - starts[number] > TILE;
}

//@ find_splits any
// A group's last thread repeats the search of the next group's first, so that all neighbours are compared.
void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint first_tile = (args.first + gl_WorkGroupID.x) * (THREADS - 1u);
  search_tiles(first_tile, THREADS);
  if (first_tile + thread < args.tiles && thread + 1u < THREADS) {
    split_at(first_tile + thread).value = starts[thread];
    if (crosses_next(first_tile, thread)) {
      atomicOr(split_at(args.tiles).value, 1u);
    }
  }
}

//@ merge_in_tile any
layout(buffer_reference, std430, buffer_reference_align = VALUE_ALIGNMENT) buffer ValueAt { Value value; };

const bool HAS_VALUES = VALUE_BYTES != 0u;

shared Value tile_values[HAS_VALUES ? TILE : 1u];
shared uint is_torn;

Element keys[ITEMS];
Value values[ITEMS];

// The items of a tile, which come from two places.
struct Parts {
  uint left;
  uint left_count;
  uint right;
  uint count;
};

ValueAt value_at(uint64_t base, uint number) { return ValueAt(base + uint64_t(number) * uint64_t(VALUE_BYTES)); }

uint origin_of(Parts parts, uint slot) {
  return slot + (slot < parts.left_count ? parts.left : parts.right - parts.left_count);
}

// The thread's items go to the slots first, first + step, and so on.
void share_items(uint first, uint step) {
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    tile_keys[first + item * step] = keys[item];
    if (HAS_VALUES) {
      tile_values[first + item * step] = values[item];
    }
  }
  barrier();
}

void load_tile(Parts parts) {
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uint origin = origin_of(parts, min(item * THREADS + gl_LocalInvocationID.x, parts.count - 1u));
    keys[item] = load_element(args.keys, origin);
    if (HAS_VALUES) {
      values[item] = value_at(args.values, origin).value;
    }
  }
  if (gl_LocalInvocationID.x == 0u) {
    is_torn = 0u;
  }
  share_items(gl_LocalInvocationID.x, THREADS);
}

// Each `team` of threads merges its runs, which lie in the tile, and puts the result in their place.
void merge_in_tile(Runs runs, uint team) {
  const uint thread = gl_LocalInvocationID.x;
  const uint place = min(thread * ITEMS, runs.end);
  uint left = split(true, runs, place);
  uint right = runs.middle + place - left;
  starts[thread] = right;
  Element left_key = tile_keys[left];
  Element right_key = tile_keys[right];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const bool overtakes = less(right_key, left_key);
    const bool from_right = all(bvec2(right < runs.end, any(bvec2(left >= runs.middle, overtakes))));
    const uint taken = from_right ? right : left;
    keys[item] = from_right ? right_key : left_key;
    if (HAS_VALUES) {
      values[item] = tile_values[taken];
    }
    const Element next = tile_keys[taken + 1u];
    left = from_right ? left : taken + 1u;
    right = from_right ? taken + 1u : right;
    left_key = from_right ? left_key : next;
    right_key = from_right ? next : right_key;
  }
  barrier();
  if (((thread + 1u) & (team - 1u)) != 0u && starts[thread + 1u] != right) {
    atomicOr(is_torn, 1u);
  }
  share_items(thread * ITEMS, 1u);
}

void store_tile(Parts parts, uint place) {
  if (is_torn != 0u) {
    [[dont_unroll]] for (uint slot = gl_LocalInvocationID.x; slot < parts.count; slot += THREADS) {
      const uint origin = origin_of(parts, min(slot, parts.count - 1u));
      tile_keys[slot] = load_element(args.keys, origin);
      if (HAS_VALUES) {
        tile_values[slot] = value_at(args.values, origin).value;
      }
    }
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uint slot = item * THREADS + gl_LocalInvocationID.x;
    if (slot < parts.count) {
      store_element(args.merged_keys, place + slot, tile_keys[slot]);
      if (HAS_VALUES) {
        value_at(args.merged_values, place + slot).value = tile_values[slot];
      }
    }
  }
}

//@ sort_tiles any
// Only neighbours change places, which keeps equal keys in order.
void sort_own_items(uint first, uint end) {
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    keys[item] = tile_keys[first + item];
    if (HAS_VALUES) {
      values[item] = tile_values[first + item];
    }
  }
  [[unroll]] for (uint sweep = 0u; sweep < ITEMS; ++sweep) {
    [[unroll]] for (uint pair = 0u; pair < ITEMS / 2u; ++pair) {
      const uint item = 2u * pair + sweep % 2u;
      const Element key = keys[item];
      const Element next_key = keys[item + 1u];
      const bool swaps = all(bvec2(first + item + 1u < end, less(next_key, key)));
      keys[item] = swaps ? next_key : key;
      keys[item + 1u] = swaps ? key : next_key;
      if (HAS_VALUES) {
        const Value value = values[item];
        const Value next_value = values[item + 1u];
        values[item] = swaps ? next_value : value;
        values[item + 1u] = swaps ? value : next_value;
      }
    }
  }
  share_items(first, 1u);
}

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint place = (args.first + gl_WorkGroupID.x) * TILE;
  const uint count = min(args.size - place, TILE);
  const Parts parts = Parts(place, count, 0u, count);
  if (place + thread == 0u) {
    split_at(args.tiles).value = 0u;
  }
  load_tile(parts);
  sort_own_items(thread * ITEMS, count);
  [[dont_unroll]] for (uint team = 2u; team <= THREADS && team / 2u * ITEMS < count; team *= 2u) {
    const uint first = (thread & ~(team - 1u)) * ITEMS;
    const uint middle = first + team / 2u * ITEMS;
    merge_in_tile(Runs(min(first, count), min(middle, count), min(first + team * ITEMS, count)), team);
  }
  store_tile(parts, place);
}

//@ merge_tiles any
void run_thread() {
  const uint tile = args.first + gl_WorkGroupID.x;
  const uint place = tile * TILE;
  const uint count = min(args.size - place, TILE);
  const Runs runs = runs_of(tile);
  uint left;
  uint next_left;
  bool is_crossed = false;
  if (args.searches != 0u) {
    const uint first_tile = tile >> args.pair_shift << args.pair_shift;
    const uint pair_tiles = min(1u << args.pair_shift, args.tiles - first_tile);
    search_tiles(first_tile, pair_tiles);
    for (uint number = 0u; number < pair_tiles; ++number) {
      is_crossed = crosses_next(first_tile, number) || is_crossed;
    }
    left = starts[tile - first_tile];
    next_left = starts[min(tile - first_tile + 1u, pair_tiles - 1u)];
  } else {
    left = split_at(tile).value;
    next_left = split_at(tile + 1u).value;
    is_crossed = split_at(args.tiles).value != 0u;
  }
  const uint left_count = (ends_pair(tile) ? runs.middle : next_left) - left;
  const Parts parts =
      is_crossed ? Parts(place, count, 0u, count) : Parts(left, left_count, runs.middle + place - left, count);
  load_tile(parts);
  merge_in_tile(Runs(0u, parts.left_count, count), THREADS);
  store_tile(parts, place);
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
