// Folds the segments between rising bounds. Bounds and elements are merged into one sequence, in which bound j has the
// place j + bounds[j]. A group takes TILE places of it, so all have equal work whatever the segments' lengths.
//
// Bound j ends segment j - 1. `splits` has the number of bounds before each tile.

//@ bounds any
uint bound(uint index) { return word_at(args.bounds, min(index, args.segments)).value; }

//@ split_tiles any
// A search that looks at several bounds at once has fewer steps to wait for.
void run_thread() {
  const uint PARTS = 8u;
  const uint number = (args.first_tile + gl_WorkGroupID.x) * THREADS + gl_LocalInvocationID.x;
  const uint64_t place = uint64_t(number) * TILE;
  uint low = 0u;
  for (uint left = args.segments + 1u; left != 0u; left /= PARTS) {
    const uint step = left / PARTS + 1u;
    uint passed = 0u;
    [[unroll]] for (uint part = 1u; part < PARTS; ++part) {
      const uint index = low + part * step - 1u;
      const uint64_t its_place = uint64_t(bound(index)) + index;
      passed += its_place < place && index <= args.segments ? step : 0u;
    }
    low += passed;
  }
  if (number <= args.tiles) {
    word_at(args.splits, number).value = low;
  }
}

//@ fold any
shared uint head_words[TILE / 32u + 2u];

// Leaves the fold of each piece of a segment in the place of its last element.
void fold_pieces() {
  const uint first = THREAD * ITEMS;
  const uint heads = uint(packUint2x32(uvec2(head_words[first / 32u], head_words[first / 32u + 1u])) >> first % 32u);
  Element running = tile[first];
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    const Element element = tile[first + item];
    const bool is_head = (heads & 1u << item) != 0u;
    if (is_head) {
      tile[first + item - 1u] = running;
    }
    running = is_head ? element : combine(running, element);
  }
  tile[first + ITEMS - 1u] = running;
  Total before;
  scan_group(Total(running, heads << 32u - ITEMS != 0u ? 1u : 0u), false, before);
  if (THREAD != 0u && (heads & 1u) == 0u) {
    const uint last = first + findLSB(heads | 1u << ITEMS) - 1u;
    tile[last] = combine(before.value, tile[last]);
  }
}

void mark_head(uint place) { atomicOr(head_words[place / 32u], 1u << place % 32u); }

// A segment that began in an earlier tile is left for `finish`, with the fold of its piece of this one.
void run_thread() {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  const uint low = split(number);
  const uint high = split(number + 1u);
  const uint first = number * TILE - low;
  const uint count = min(TILE - (high - low), args.count - first);
  const uint earlier = max(low, 1u) - 1u;
  uint next = bound(earlier + THREAD);
  for (uint word = THREAD; word < TILE / 32u + 2u; word += THREADS) {
    head_words[word] = 0u;
  }
  barrier();
  if (count != 0u) {
    load_range(first, 0u, first + count - 1u);
  }
  const bool has_head = high != low || next == first;
  for (uint index = earlier + THREAD; index < high; index += THREADS) {
    const uint head = next;
    next = bound(index + THREADS);
    if (head >= first) {
      mark_head(head - first);
    }
  }
  if (THREAD == 0u) {
    mark_head(count);
  }
  barrier();
  if (count != 0u) {
    fold_pieces();
  }
  barrier();
  if (THREAD == 0u) {
    store_tail(Total(tile[max(count, 1u) - 1u], has_head ? 1u : 0u));
  }
  for (uint index = earlier + THREAD; index + 1u < high; index += THREADS) {
    const uint begin = bound(index);
    const uint end = bound(index + 1u);
    const Element piece = tile[max(end - first, 1u) - 1u];
    store_element(args.results, index, begin == end ? FIRST : begin >= first ? combine(FIRST, piece) : piece);
  }
}

//@ open_segments any
uint first_of(uint number) { return number * TILE - split(number); }
bool began_earlier(uint number) { return bound(max(split(number), 1u) - 1u) < first_of(number) && split(number) != 0u; }
bool has_piece(uint number) { return bound(split(number)) != first_of(number); }
uint opening_tile(uint number) { return (split(number) + bound(max(split(number), 1u) - 1u)) / TILE; }
Element finished(Element total) { return combine(FIRST, total); }
