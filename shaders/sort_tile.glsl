// A group sorts a tile by one digit in shared memory: as a pass of a long sort, or digit after digit as a short one.
//
// A crew is a few threads of a team, which take turns along one run of the tile. Each thread has room for ITEMS keys,
// and holds USED, which is a multiple of STEP.

//@ tile any
#define Total uvec2
#define shifted_up(total, lanes) subgroupShuffleUp(total, lanes)
uvec2 merge(uvec2 left, uvec2 right) { return left + right; }

// Besides skipping items, the test keeps a compiler from starting on all of them at once, which takes so many registers
// that fewer groups fit. It is one loop, since NVIDIA's compiler moves the arrays to memory if there are two.
#define FOR_ITEMS [[unroll]] for (uint item = 0u; item < ITEMS; ++item) if (item / STEP * STEP < USED)

const uint CREWS = THREADS / CREW;
const uint ROOM = THREADS * ITEMS;
const uint DIGITS_EACH = (DIGITS + THREADS - 1u) / THREADS;
const uint TABLE = ROOM * WORDS;
const uint PITCH = DIGITS + 1u;  // So that two crews with the same digit use different banks.

// The sorted keys, and later the values. From TABLE on, each crew has a cell for each digit: first how many such keys
// it has, and then the place for the next of them.
shared uint cells[TABLE + CREWS * PITCH];

uint own_cell(uint digit) { return TABLE + THREAD / CREW * PITCH + digit; }
uint first_place() { return THREAD / CREW * CREW * USED + THREAD % CREW; }
bool has_digits() { return THREAD * DIGITS_EACH < DIGITS; }

void put(uint place, uint item) { cells[place] = item; }
void take(uint place, out uint item) { item = cells[place]; }

void put(uint place, uint64_t item) {
  cells[place] = uint(item);
  cells[ROOM + place] = uint(item >> 32);
}

void take(uint place, out uint64_t item) { item = packUint2x32(uvec2(cells[place], cells[ROOM + place])); }

//@ claim_by_ballots any
const uint PLACE_SHIFT = 0u;

// Takes the next place for a digit. Threads of a crew with the same digit get theirs in order.
uint claim(uint digit) {
  const uint lane = THREAD % CREW;
  const uint word = SUBGROUP > 32u ? gl_SubgroupInvocationID / 32u : 0u;
  uint peers = ~0u >> (32u - CREW);
  [[unroll]] for (uint bit = 1u; bit < DIGITS; bit *= 2u) {
    const bool set = (digit & bit) != 0u;
    const uint votes = subgroupBallot(set)[word];
    peers &= set ? votes : ~votes;
  }
  const uint leader = findMSB(peers);
  const uint ahead = bitCount(peers & ((1u << lane) - 1u));
  uint first = 0u;
  if (lane == leader) {
    first = atomicAdd(cells[own_cell(digit)], ahead + 1u);
  }
  CREW_BARRIER;
  return subgroupShuffle(first, word * 32u + leader) + ahead;
}

//@ claim_by_marks any
// Below its place, a cell has a bit for each thread of the crew that has this digit now.
const uint PLACE_SHIFT = 16u;

uint claim(uint digit) {
  const uint mark = 1u << THREAD % CREW;
  atomicAdd(cells[own_cell(digit)], mark);
  CREW_BARRIER;
  const uint cell = cells[own_cell(digit)];
  CREW_BARRIER;
  const uint peers = cell & 0xffffu;
  const uint ahead = bitCount(cell & (mark - 1u));
  if (peers < 2u * mark) {
    cells[own_cell(digit)] = cell + ((ahead + 1u) << PLACE_SHIFT) - peers;
  }
  CREW_BARRIER;
  return (cell >> PLACE_SHIFT) + ahead;
}

//@ sort_tile any
layout(buffer_reference, std430, buffer_reference_align = VALUE_BYTES == 8 ? 8 : 4) buffer ValueAt { Value bits; };

ValueAt value_at(uint64_t values, uint number) { return ValueAt(values + uint64_t(number) * VALUE_BYTES); }

Key keys[ITEMS];
Value values[ITEMS];
uint places[(ITEMS + 1u) / 2u];  // Two to a word, which spares registers.

// The tile has `size` keys, from the one numbered `begin`. After them come keys that sort last, and so stay there.
void load_keys(uint64_t from, uint begin, uint size) {
  const uint64_t start = uint64_t(key_at(from, begin + first_place()));
  if (size == ROOM) {
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      keys[item] = LOAD_KEY(key_at(start, item * CREW));
    }
  } else {
    const int left = min(int(size - first_place()), int(USED * CREW));
    [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
      keys[item] = int(item * CREW) < left ? LOAD_KEY(key_at(start, item * CREW)) : LAST_KEY;
    }
  }
}

void load_values(uint64_t from, uint begin, uint size) {
  const uint64_t start = uint64_t(value_at(from, begin + first_place()));
  const int left = min(int(size - first_place()), int(USED * CREW));
  [[unroll]] for (uint item = 0u; item < (VALUE_BYTES != 0 ? ITEMS : 0u); ++item) {
    values[item] = int(item * CREW) < left ? value_at(start, item * CREW).bits : Value(0u);
  }
}

// Turns the counts into the place where each crew's keys with a digit start. Along the way it scans a number from each
// thread, and returns the sum of those before it, after the place of the thread's first digit.
uvec2 turn_counts_into_places(uint passenger) {
  const uint first_cell = TABLE + THREAD * DIGITS_EACH;
  uvec2 total = uvec2(0u, passenger);
  if (has_digits()) {
    UNROLL_TEAMS for (uint cell = 0u; cell < DIGITS_EACH * CREWS; ++cell) {
      total.x += cells[first_cell + cell % CREWS * PITCH + cell / CREWS];
    }
  }
  uvec2 unused;
  const uvec2 before = scan_group(total, false, unused) - total;
  if (has_digits()) {
    uint place = before.x;
    UNROLL_TEAMS for (uint cell = 0u; cell < DIGITS_EACH * CREWS; ++cell) {
      const uint count = cells[first_cell + cell % CREWS * PITCH + cell / CREWS];
      cells[first_cell + cell % CREWS * PITCH + cell / CREWS] = place << PLACE_SHIFT;
      place += count;
    }
  }
  return before;
}

void count_keys(uint shift) {
  UNROLL_TEAMS for (uint digit = 0u; digit < DIGITS; digit += CREW) {
    cells[own_cell(digit + THREAD % CREW)] = 0u;
  }
  [[unroll]] for (uint word = 0u; word < places.length(); ++word) {
    places[word] = 0u;
  }
  barrier();
  FOR_ITEMS { atomicAdd(cells[own_cell(digit_of(keys[item], shift))], 1u); }
  barrier();
}

// Of one of the thread's own digits, until the keys are put.
uint first_place_of(uint digit) { return cells[TABLE + digit] >> PLACE_SHIFT; }

void put_keys(uint shift) {
  barrier();
  FOR_ITEMS {
    const uint place = claim(digit_of(keys[item], shift));
    put(place, keys[item]);
    places[item / 2u] += place << item % 2u * 16u;
  }
}

void put_values() {
  barrier();
  FOR_ITEMS { put(places[item / 2u] >> item % 2u * 16u & 0xffffu, values[item]); }
  barrier();
}

//@ whole any
void run_thread() {
  const uint first = first_place();
  load_keys(args.keys, 0u, args.size);
  load_values(args.values, 0u, args.size);
  [[dont_unroll]] for (uint shift = 0u; shift < args.bits; shift += 8u) {
    count_keys(shift);
    turn_counts_into_places(0u);
    put_keys(shift);
    barrier();
    FOR_ITEMS { take(first + item * CREW, keys[item]); }
    if (VALUE_BYTES != 0) {
      put_values();
      FOR_ITEMS { take(first + item * CREW, values[item]); }
    }
    barrier();
  }
  FOR_ITEMS {
    if (first + item * CREW < args.size) {
      STORE_KEY(key_at(args.keys, first + item * CREW), keys[item])
      if (VALUE_BYTES != 0) {
        value_at(args.values, first + item * CREW).bits = values[item];
      }
    }
  }
}

//@ move any
shared uint shifts[DIGITS];  // From a place in the tile to one in the result.

// How many keys with a digit lie before a tile, and how many there are. A few spans are quicker to add up here than in
// a dispatch of their own.
uvec2 look_up(uint tile, uint digit) {
  const uint own_span = tile / args.span_tiles;
  uvec2 found = uvec2(count_at(args.tiles, tile, digit).value, 0u);
  if (ADDED_UP) {
    found.x += count_at(args.spans, own_span, digit).value;
    found.y = count_at(args.spans, args.span_count, digit).value;
    return found;
  }
  const uint BATCH = 16u;
  [[dont_unroll]] for (uint span = 0u; span < args.span_count; span += BATCH) {
    const uint64_t start = uint64_t(count_at(args.spans, span, digit));
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      const uint count = span + item < args.span_count ? count_at(start, item, 0u).value : 0u;
      found += uvec2(span + item < own_span ? count : 0u, count);
    }
  }
  return found;
}

void run_thread() {
  const uint tile = args.first + gl_WorkGroupID.x;
  const uint begin = tile * THREADS * USED;
  const uint size = min(args.size - begin, THREADS * USED);
  load_keys(args.keys, begin, size);
  uint destinations[DIGITS_EACH];
  uint total = 0u;
  if (has_digits()) {
    [[unroll]] for (uint own = 0u; own < DIGITS_EACH; ++own) {
      const uvec2 found = look_up(tile, THREAD * DIGITS_EACH + own);
      destinations[own] = total + found.x;
      total += found.y;
    }
  }
  count_keys(args.shift);
  const uvec2 before = turn_counts_into_places(total);
  if (has_digits()) {
    [[unroll]] for (uint own = 0u; own < DIGITS_EACH; ++own) {
      const uint digit = THREAD * DIGITS_EACH + own;
      shifts[digit] = before.y + destinations[own] - (own == 0u ? before.x : first_place_of(digit));
    }
  }
  put_keys(args.shift);
  load_values(args.values, begin, size);
  barrier();
  const int left = int(size - THREAD);
  uint digits[(ITEMS + 3u) / 4u];  // Of the sorted keys, four to a word.
  FOR_ITEMS {
    Key key;
    take(item * THREADS + THREAD, key);
    const uint digit = digit_of(key, args.shift);
    digits[item / 4u] = (item % 4u == 0u ? 0u : digits[item / 4u]) | digit << item % 4u * 8u;
    const uint destination = shifts[digit] + item * THREADS + THREAD;
    if (int(item * THREADS) < left) {
      STORE_KEY(key_at(args.sorted_keys, destination), key)
    }
  }
  if (VALUE_BYTES != 0) {
    put_values();
    FOR_ITEMS {
      Value value;
      take(item * THREADS + THREAD, value);
      const uint destination = shifts[digits[item / 4u] >> item % 4u * 8u & 0xffu] + item * THREADS + THREAD;
      if (int(item * THREADS) < left) {
        value_at(args.sorted_values, destination).bits = value;
      }
    }
  }
}
