// Generated from shaders/sort_short.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* sort_short = R"glsl(// A group sorts the short segments that start in one window of sort_segments.glsl, all at once in shared memory.
//
// Generated code supplies NETWORK, the exchanges that sort an array `run` of RUN codes.

//@ places any
const uint ROOM = THREADS * ITEMS;

// For each of a thread's places, its distance from the start of its segment, below the segment's end.
uint spans[ITEMS];

// 32 threads take turns along a run of places, so that a short tile leaves whole subgroups idle.
uint place_of(uint item) { return gl_LocalInvocationID.x / 32u * 32u * ITEMS + gl_LocalInvocationID.x % 32u + item * 32u; }

// A place past the end is a segment of its own.
void set_span(uint item, uint start, uint end, uint size) {
  spans[item] = place_of(item) < size ? end << 16 | place_of(item) - start : place_of(item) + 1u << 16;
}

//@ spans_of_rows any
// Returns the length of the longest segment. In either form it is a barrier.
uint find_spans(uint first, uint last, uint size) {
  uint offset = place_of(0u) % args.row_length;
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    set_span(item, place_of(item) - offset, place_of(item) - offset + args.row_length, size);
    offset += 32u % args.row_length;
    offset -= offset >= args.row_length ? args.row_length : 0u;
  }
  barrier();
  return args.row_length;
}

//@ spans_of_bounds any
shared uint heads[ROOM / 32u + 2u];  // A bit for each place where a segment starts or ends, after 31 spare ones.
shared uint longest;

void mark_head(uint place) { atomicOr(heads[(place + 31u) / 32u], 1u << (place + 31u) % 32u); }

// The marks of the 32 places up to this one, which has the highest bit.
uint heads_to(uint place) {
  return uint(packUint2x32(uvec2(heads[place / 32u], heads[place / 32u + 1u])) >> place % 32u);
}

// Each thread takes a share of the segments. There may be any number of empty ones, so it leaps over those.
void mark_heads(uint first, uint last) {
  const uint share = (last - first + THREADS - 1u) / THREADS;
  const uint end = min(first + (gl_LocalInvocationID.x + 1u) * share, last);
  uint own_longest = 0u;
  for (uint segment = first + gl_LocalInvocationID.x * share; segment < end; ++segment) {
    const uint start = bound(segment);
    if (end - segment > 64u) {
      segment = segment_at(start, segment, end - segment);
    }
    const uint next = bound(segment + 1u);
    mark_head(next - bound(first));
    own_longest = max(own_longest, next - start);
  }
  atomicMax(longest, own_longest);
}

uint find_spans(uint first, uint last, uint size) {
  for (uint word = gl_LocalInvocationID.x; word < heads.length(); word += THREADS) {
    heads[word] = word == 0u || word == ROOM / 32u ? 1u << 31 : 0u;
  }
  if (gl_LocalInvocationID.x == 0u) {
    longest = 0u;
  }
  barrier();
  mark_heads(first, last);
  barrier();
  uint start = place_of(0u);
  uint end = place_of(ITEMS);
  for (; heads_to(start) == 0u; start -= 32u) {}
  for (; heads_to(end) == 0u; end += 32u) {}
  start += findMSB(heads_to(start)) - 31;
  end += findLSB(heads_to(end)) - 31;
  uint marks[ITEMS];
  uint starts[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    marks[item] = heads_to(place_of(item));
    start = marks[item] != 0u ? place_of(item) + findMSB(marks[item]) - 31u : start;
    starts[item] = start;
  }
  [[unroll]] for (int item = int(ITEMS) - 1; item >= 0; --item) {
    set_span(item, starts[item], end, size);
    end = marks[item] != 0u ? place_of(item) + findLSB(marks[item]) - 31u : end;
  }
  return longest;
}

//@ sort_short any
// Runs of 1, 2, 4 and so on are merged within each segment. Each key finds its own place by a search of the other run.
shared Key codes[ROOM];
shared uint runs[ROOM / 2u];  // The start of each that has two keys or more, below the end of its segment.
shared uint run_count;
shared uint has_odd_code;  // Without one, a key is equal only to itself, and has a code below it.

// A code orders as its key does, but can be turned back. A float's run from -infinity at 0, through both zeros, to the
// NaNs of either sign.
const Key NANS = SIGN - 1u - INFINITY_BITS;
const Key MINUS_ZERO = INFINITY_BITS;
const Key FIRST_NAN = 2u * INFINITY_BITS + 2u;

Key code_of(Key key) {
  return IS_FLOAT ? (key ^ (key < SIGN ? SIGN : ALL_BITS)) - NANS & ALL_BITS : IS_SIGNED ? key ^ SIGN : key;
}

Key key_of(Key code) {
  const Key flipped = code + NANS & ALL_BITS;
  return IS_FLOAT ? flipped ^ (flipped < SIGN ? ALL_BITS : SIGN) : IS_SIGNED ? code ^ SIGN : code;
}

Key least_equal(Key code) {
  return IS_FLOAT ? (code == MINUS_ZERO + 1u ? MINUS_ZERO : min(code, FIRST_NAN)) : IS_BOOL ? min(code, Key(1u)) : code;
}

Key greatest_equal(Key code) {
  const bool is_last = IS_FLOAT ? code >= FIRST_NAN : IS_BOOL && code != 0u;
  return is_last ? ALL_BITS : IS_FLOAT && code == MINUS_ZERO ? code + 1u : code;
}

bool is_odd_code(Key code) { return code == 0u || IS_BOOL || IS_FLOAT && (code == MINUS_ZERO || code >= FIRST_NAN); }

// Finds where each key goes when its run of this width merges with its neighbour. A left run wins the ties.
void find_places(uint width, Key own[ITEMS], out uint places[ITEMS]) {
  Key limits[ITEMS];
  uint passed[ITEMS];
  uint ends[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const bool is_left = (spans[item] & width) == 0u;
    const uint own_run = place_of(item) - (spans[item] & width - 1u);
    const uint segment_end = spans[item] >> 16;
    limits[item] = own[item] - (is_left ? 1u : 0u);
    passed[item] = min(own_run + (is_left ? width : 0u - width), segment_end);
    ends[item] = min(passed[item] + width, segment_end);
    places[item] = place_of(item) - max(passed[item], own_run);
  }
  [[dont_flatten]] if (has_odd_code != 0u) {
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      const bool is_left = (spans[item] & width) == 0u;
      limits[item] = is_left ? least_equal(own[item]) - 1u : greatest_equal(own[item]);
      ends[item] = is_left && least_equal(own[item]) == 0u ? passed[item] : ends[item];
    }
  }
  [[dont_unroll]] for (uint step = width; step != 0u; step /= 2u) {
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      const uint probe = min(passed[item] + step, ends[item]);
      passed[item] = codes[probe - 1u] <= limits[item] ? probe : passed[item];
    }
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    places[item] += passed[item];
  }
}

void exchange(inout Key low, inout Key high) {
  const Key lesser = min(low, high);
  high = max(low, high);
  low = lesser;
}

// The network is not stable, which only odd codes could show.
void sort_run(uint start, uint size) {
  Key run[RUN];
  [[unroll]] for (uint item = 0u; item < RUN; ++item) {
    run[item] = item < size ? codes[start + item] : ALL_BITS;
  }
  NETWORK
  [[unroll]] for (uint item = 0u; item < RUN; ++item) {
    if (item < size) {
      codes[start + item] = run[item];
    }
  }
}

// Cuts each segment into runs, and gives each thread a whole one. That is quicker than the first merges.
void sort_runs() {
  bool starts_run[ITEMS];
  uint count = 0u;
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    starts_run[item] = spans[item] % RUN == 0u && spans[item] >> 16 > place_of(item) + 1u;
    count += starts_run[item] ? 1u : 0u;
  }
  uint next = atomicAdd(run_count, count);
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (starts_run[item]) {
      runs[next++] = spans[item] & 0xffff0000u | place_of(item);
    }
  }
  barrier();
  [[dont_unroll]] for (uint number = gl_LocalInvocationID.x; number < run_count; number += THREADS) {
    const uint start = runs[number] & 0xffffu;
    sort_run(start, (runs[number] >> 16) - start);
  }
  barrier();
}

void sort_tile(uint first, uint last) {
  const uint64_t keys = uint64_t(key_at(args.keys, bound(first)));
  const uint size = bound(last) - bound(first);
  const bool is_busy = place_of(0u) < size;
  Key own[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    own[item] = LOAD_KEY(key_at(keys, min(place_of(item), size - 1u)));
  }
  const uint longest = find_spans(first, last, size);
  bool is_odd = false;
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    codes[place_of(item)] = own[item] = code_of(own[item]);
    is_odd = is_odd || is_odd_code(own[item]);
  }
  if (is_odd) {
    atomicOr(has_odd_code, 1u);
  }
  if (gl_LocalInvocationID.x == 0u) {
    run_count = 0u;
  }
  barrier();
  const bool takes_runs = has_odd_code == 0u && longest > RUN / 4u;
  if (takes_runs) {
    sort_runs();
  }
  [[dont_unroll]] for (uint width = takes_runs ? RUN : 1u; width < longest; width *= 2u) {
    uint places[ITEMS];
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      own[item] = codes[place_of(item)];
    }
    if (is_busy) {
      find_places(width, own, places);
    }
    barrier();
    if (is_busy) {
      [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
        codes[places[item]] = own[item];
      }
    }
    barrier();
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (place_of(item) < size) {
      STORE_KEY(key_at(keys, place_of(item)), key_of(codes[place_of(item)]))
    }
  }
}

// Only the last segment can reach past the window. If it does not fit beside the others, it takes a turn of its own.
void run_thread() {
  const uint window = args.first + gl_WorkGroupID.x;
  const uint last = min(first_in(window + 1u), args.segments);
  if (gl_LocalInvocationID.x == 0u) {
    has_odd_code = 0u;
  }
  [[dont_unroll]] for (uint first = first_in(window); first < last;) {
    const uint end = first + 1u < last && bound(last) - bound(first) > ROOM ? last - 1u : last;
    const uint size = bound(end) - bound(first);
    if (size > 1u && size <= ROOM) {
      sort_tile(first, end);
    }
    first = end;
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
