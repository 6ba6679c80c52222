// Generated from shaders/sort_segments.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* sort_segments = R"glsl(// Sorts segments. The keys are cut into windows of `step`, which no long segment is shorter than. One group sorts the
// short segments that start in a window. Long ones take a radix sort, in which each window that ends within one may
// stand for a piece of it. So the number of groups does not depend on the segments' lengths.

//@ rows any
uint bound(uint segment) { return segment * args.row_length; }
uint first_in(uint window) { return window == 0u ? 0u : (window * args.step - 1u) / args.row_length + 1u; }
uint listed_count() { return args.windows; }
uint listed_window(uint number) { return number; }

//@ bounds any
layout(buffer_reference, std430, buffer_reference_align = 4) buffer NumberAt { uint value; };

NumberAt number_at(uint64_t table, uint number) { return NumberAt(table + uint64_t(number) * 4ul); }
uint bound(uint segment) { return number_at(args.bounds, min(segment, args.segments)).value; }
uint first_in(uint window) { return number_at(args.firsts, window).value; }

// The windows that have a piece are listed in any order, after their count. So a pass costs little if there are none.
uint listed_count() { return number_at(args.list, 0u).value; }
uint listed_window(uint number) { return number_at(args.list, min(1u + number, args.windows)).value; }

// The last of these segments that starts at or before the position, as the first one does.
uint segment_at(uint position, uint first, uint count) {
  for (; count > 1u; count -= count / 2u) {
    first += bound(first + count / 2u) <= position ? count / 2u : 0u;
  }
  return first;
}

//@ pieces any
const uint MOST_PIECES = 512u;  // Of a segment, since each piece adds up the counts of all.

struct Piece {
  uint segment_begin;
  uint first_window;  // Of its segment.
  uint count;         // Of the segment's pieces.
  uint begin;
  uint end;
};

// A piece is at least two steps long, so a segment has no more pieces than windows. `next` is the first segment of
// the next window. False if this window has no piece.
bool find_piece(uint window, uint next, out Piece piece) {
  if (next == 0u || next > args.segments) {
    return false;
  }
  const uint begin = bound(next - 1u);
  const uint length = bound(next) - begin;
  const uint piece_length = (max(args.shortest_piece, length / MOST_PIECES) + args.tile - 1u) / args.tile * args.tile;
  const uint number = window - begin / args.step;
  const uint start = begin + number * piece_length;
  piece = Piece(begin, window - number, (length + piece_length - 1u) / piece_length, start,
                min(start + piece_length, begin + length));
  return length > args.room && number < piece.count;
}

//@ survey any
// Finds how many bounds lie before each window, and lists the one before it if that has a piece.
void run_thread() {
  const uint window = (args.first + gl_WorkGroupID.x) * THREADS + gl_LocalInvocationID.x;
  if (window <= args.windows) {
    const uint start = window * args.step;
    const uint first = bound(0u) < start ? segment_at(start - 1u, 0u, args.segments + 1u) + 1u : 0u;
    number_at(args.firsts, window).value = first;
    Piece piece;
    if (find_piece(window - 1u, first, piece)) {
      number_at(args.list, 1u + atomicAdd(number_at(args.list, 0u).value, 1u)).value = window - 1u;
    }
  }
}

//@ passes any
const uint DIGITS = 256u;
const uint TILE = THREADS * ITEMS;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer CountAt { uint value; };

CountAt count_at(uint window, uint digit) { return CountAt(args.counts + (uint64_t(window) * DIGITS + digit) * 4ul); }
uint digit_of(Key key) { return uint(rank_of(key) >> args.shift) % DIGITS; }

void run_piece(uint window, Piece piece);

void run_thread() {
  [[dont_unroll]] for (uint number = gl_WorkGroupID.x; number < listed_count(); number += gl_NumWorkGroups.x) {
    const uint window = listed_window(number);
    Piece piece;
    if (find_piece(window, first_in(window + 1u), piece)) {
      run_piece(window, piece);
    }
  }
}

// Past the end come keys that sort last, and so stay past the end.
void load_keys(uint first, uint step, uint end, out Key keys[ITEMS]) {
  const uint64_t start = uint64_t(key_at(args.keys, first));
  const int left = int(end - first);
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    keys[item] = int(item * step) < left ? LOAD_KEY(key_at(start, item * step)) : LAST_KEY;
  }
}

//@ count_pieces any
shared uint counts[DIGITS];

void run_piece(uint window, Piece piece) {
  const uint thread = gl_LocalInvocationID.x;
  for (uint digit = thread; digit < DIGITS; digit += THREADS) {
    counts[digit] = 0u;
  }
  barrier();
  for (uint first = piece.begin + thread; first < piece.end; first += TILE) {
    Key keys[ITEMS];
    load_keys(first, THREADS, piece.end, keys);
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      if (first + item * THREADS < piece.end) {
        atomicAdd(counts[digit_of(keys[item])], 1u);
      }
    }
  }
  barrier();
  for (uint digit = thread; digit < DIGITS; digit += THREADS) {
    count_at(window, digit).value = counts[digit];
  }
}

//@ totals any
#define Total uint
#define shifted_up sd_shift
uint merge(uint left, uint right) { return left + right; }

//@ move_pieces any
// A crew is 16 threads, which take turns along one run of a tile.
const uint CREW = 16u;
const uint CREWS = THREADS / CREW;
const uint DIGITS_EACH = DIGITS / THREADS;

// For each crew and digit: a count above a bit for each thread that has the digit now, and later a place in the tile.
shared uint cells[CREWS * DIGITS];
shared Key sorted_keys[TILE];
shared uint shifts[DIGITS];  // From a place in the tile to one in the result.

uint destinations[DIGITS_EACH];

// Counts a key, and returns how many of the crew's keys with its digit come before it.
uint claim(uint cell) {
  const uint mark = 1u << THREAD % CREW;
  atomicAdd(cells[cell], mark);
  CREW_BARRIER;
  const uint found = cells[cell];
  CREW_BARRIER;
  const uint ahead = (found >> 16) + bitCount(found & (mark - 1u));
  if ((found & 0xffffu) < 2u * mark) {
    cells[cell] = ahead + 1u << 16;
  }
  CREW_BARRIER;
  return ahead;
}

void find_destinations(uint window, Piece piece) {
  const uint BATCH = 8u;
  uint total = 0u;
  [[unroll]] for (uint own = 0u; own < DIGITS_EACH; ++own) {
    destinations[own] = total;
    for (uint first = 0u; first < piece.count; first += BATCH) {
      [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
        const uint other = piece.first_window + min(first + item, piece.count - 1u);
        const uint count = count_at(other, THREAD * DIGITS_EACH + own).value;
        total += first + item < piece.count ? count : 0u;
        destinations[own] += other < window ? count : 0u;
      }
    }
  }
  uint unused;
  const uint before = piece.segment_begin + scan_group(total, false, unused) - total;
  [[unroll]] for (uint own = 0u; own < DIGITS_EACH; ++own) {
    destinations[own] += before;
  }
}

void turn_counts_into_places() {
  uint total = 0u;
  UNROLL_TEAMS for (uint cell = 0u; cell < DIGITS_EACH * CREWS; ++cell) {
    total += cells[cell % CREWS * DIGITS + THREAD * DIGITS_EACH + cell / CREWS] >> 16;
  }
  uint unused;
  uint place = scan_group(total, false, unused) - total;
  [[unroll]] for (uint own = 0u; own < DIGITS_EACH; ++own) {
    const uint digit = THREAD * DIGITS_EACH + own;
    const uint shift = destinations[own] - place;
    UNROLL_TEAMS for (uint crew = 0u; crew < CREWS; ++crew) {
      const uint count = cells[crew * DIGITS + digit] >> 16;
      cells[crew * DIGITS + digit] = place;
      place += count;
    }
    shifts[digit] = shift;
    destinations[own] = shift + place;
  }
}

// The tile is first sorted in shared memory, so that it leaves in runs.
void move_tile(uint begin, uint end) {
  const uint own_cells = THREAD / CREW * DIGITS;
  Key keys[ITEMS];
  load_keys(begin + THREAD / CREW * CREW * ITEMS + THREAD % CREW, CREW, end, keys);
  UNROLL_TEAMS for (uint cell = 0u; cell < CREWS * DIGITS; cell += THREADS) {
    cells[cell + THREAD] = 0u;
  }
  barrier();
  uint ahead[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    ahead[item] = claim(own_cells + digit_of(keys[item]));
  }
  barrier();
  turn_counts_into_places();
  barrier();
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    sorted_keys[cells[own_cells + digit_of(keys[item])] + ahead[item]] = keys[item];
  }
  barrier();
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uint place = item * THREADS + THREAD;
    const Key key = sorted_keys[place];
    if (place < end - begin) {
      STORE_KEY(key_at(args.sorted_keys, shifts[digit_of(key)] + place), key)
    }
  }
}

void run_piece(uint window, Piece piece) {
  find_destinations(window, piece);
  for (uint begin = piece.begin; begin < piece.end; begin += TILE) {
    move_tile(begin, piece.end);
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
