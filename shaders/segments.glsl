// Folds that start again at each head, which is the first element of a segment. A group takes a tile, as in scan.glsl.
//
// A tile's tail is the fold from its last head on. Tails are scanned as elements are, and one from a tile with a head
// is a head itself. That gives each tile its carry, in an order that never depends on timing.

//@ load_range any
// Fills the tile from `first` on. Outside [low, high], the nearest element repeats.
void load_range(uint first, uint low, uint high) {
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    tile[item * THREADS + THREAD] = source(clamp(first + THREAD + item * THREADS, low, high));
  }
}

//@ mark_heads any
// A word for each thread, with a bit for each of its ITEMS keys, and the count of those in each tile. The end is a head too.
void run_thread() {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  Element previous = source(clamp(number * TILE, 1u, args.count) - 1u);
  load_range(number * TILE, 0u, args.count - 1u);
  barrier();
  if (THREAD != 0u) {
    previous = tile[THREAD * ITEMS - 1u];
  }
  const uint first = number * TILE + THREAD * ITEMS;
  uint heads = first == 0u ? 1u : 0u;
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    const Element key = tile[THREAD * ITEMS + item];
    heads |= starts_run(key, previous) ? 1u << item : 0u;
    previous = key;
  }
  if (first + ITEMS > args.count) {
    const uint end = 1u << args.count - min(first, args.count);
    heads = first > args.count ? 0u : heads & end - 1u | end;
  }
  word_at(args.results, number * THREADS + THREAD).value = heads;
  uint unused;
  const uint count = scan_group(bitCount(heads), false, unused);
  if (THREAD == THREADS - 1u) {
    word_at(args.statuses, number).value = count;
  }
}

//@ tails any
#undef Total
#undef merge
struct Total {
  Element value;
  uint heads;
};

Total merge(Total left, Total right) {
  return Total(right.heads != 0u ? right.value : combine(left.value, right.value), left.heads + right.heads);
}

void store_tail(Total tail) {
  const uint number = args.first_tile + gl_WorkGroupID.x;
  store_element(args.statuses, number, tail.value);
  word_at(args.tail_heads, number).value = tail.heads != 0u || number == 0u ? 1u : 0u;
}

//@ shifted_tails any
Total shifted_up(Total total, uint lanes) {
  return Total(shifted_up(total.value, lanes), sd_shift(total.heads, lanes));
}

//@ find_heads any
// Tiles start `step` apart, which is less than a tile if they hold whole rows.
uint first_of_tile() { return (args.first_tile + gl_WorkGroupID.x) * args.step; }
uint count_of_tile() { return min(args.step, args.count - first_of_tile()); }

// A bit for each element of this thread's run. Heads come every `period` elements, or else are marked in words.
uint heads_of_run() {
  const uint first = first_of_tile() + THREAD * ITEMS;
  const uint count = min(ITEMS, count_of_tile() - min(count_of_tile(), THREAD * ITEMS));
  uint heads = 0u;
  if (args.period != 0u) {
    for (uint item = args.period - 1u - (first + args.period - 1u) % args.period; item < count; item += args.period) {
      heads |= 1u << item;
    }
    return heads;
  }
  uint word = first / args.marks_in_word;
  uint skipped = first % args.marks_in_word;
  for (uint item = 0u; item < count; skipped = 0u) {
    heads |= word_at(args.marks, min(word++, args.last_word)).value >> skipped << item;
    item += args.marks_in_word - skipped;
  }
  return heads & (1u << count) - 1u;
}

Element next_in_run(Element running, bool is_head, Element element) {
  return HAS_INIT ? combine(is_head ? FIRST : running, element) : is_head ? element : combine(running, element);
}

Element first_in_run(bool is_head, Element element) { return HAS_INIT && is_head ? combine(FIRST, element) : element; }

//@ segment_tails any
shared uint last_head;

// What lies before the last head is not read.
void run_thread() {
  if (THREAD == 0u) {
    last_head = 0u;
  }
  barrier();
  const uint heads = heads_of_run();
  if (heads != 0u) {
    atomicMax(last_head, THREAD * ITEMS + findMSB(heads));
  }
  barrier();
  load_range(first_of_tile(), first_of_tile() + last_head, first_of_tile() + count_of_tile() - 1u);
  barrier();
  Element running = first_in_run((heads & 1u) != 0u, tile[THREAD * ITEMS]);
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    running = next_in_run(running, (heads & 1u << item) != 0u, tile[THREAD * ITEMS + item]);
  }
  Total unused;
  const Total tail = scan_group(Total(running, bitCount(heads)), false, unused);
  if (THREAD == THREADS - 1u) {
    store_tail(tail);
  }
}

//@ scan_segments any
// A tile that has no carry starts with a head. What came before a run is folded in last, as in a plain scan.
void run_thread() {
  const uint carrier = args.carries != 0u ? max(args.first_tile + gl_WorkGroupID.x, 1u) - 1u : 0u;
  const Total carry = Total(load_element(args.statuses, carrier), 1u);
  const uint heads = heads_of_run();
  load_range(first_of_tile(), 0u, first_of_tile() + count_of_tile() - 1u);
  barrier();
  Element run[ITEMS];
  run[0] = first_in_run((heads & 1u) != 0u, tile[THREAD * ITEMS]);
  UNROLL_IF_LIGHT for (uint item = 1u; item < ITEMS; ++item) {
    run[item] = next_in_run(run[item - 1u], (heads & 1u << item) != 0u, tile[THREAD * ITEMS + item]);
  }
  Total before;
  scan_group(Total(run[ITEMS - 1u], bitCount(heads)), false, before);
  const Element start = THREAD == 0u ? carry.value : merge(carry, before).value;
  const uint continuing = heads - 1u & ~heads;
  Element previous = start;
  UNROLL_IF_LIGHT for (uint item = 0u; item < ITEMS; ++item) {
    const Element through = (continuing & 1u << item) != 0u ? combine(start, run[item]) : run[item];
    tile[THREAD * ITEMS + item] = args.inclusive != 0u ? through : (heads & 1u << item) != 0u ? FIRST : previous;
    previous = through;
  }
  barrier();
  store_tile(first_of_tile(), count_of_tile());
}

//@ splits any
// The number of segments that start before a tile.
uint split(uint number) { return word_at(args.splits, min(number, args.tiles)).value; }

//@ finish any
// Completes the folds of segments that span tiles. Of the segment that is open at a tile's start, earlier code says whether
// it began_earlier, in which opening_tile, and whether it has_piece in this one. It also says how a total is finished.
shared Element earlier_tails;

Element tail_of(uint number) { return load_element(args.statuses, min(number, args.tiles - 1u)); }

bool ends_between(uint number, uint end) { return began_earlier(number) && split(number) != split(end); }

// The threads' shares are counted back from the end, so a share that reaches the first tail drops all before it.
void fold_earlier_tails(uint first, uint end) {
  const uint each = (end - first + THREADS - 1u) / THREADS;
  const uint share_end = end - min((THREADS - 1u - THREAD) * each, end - first);
  const uint share = share_end - min(each, share_end - first);
  Element running = tail_of(share);
  for (uint number = share + 1u; number < share_end; ++number) {
    running = combine(running, tail_of(number));
  }
  Total unused;
  const Total total = scan_group(Total(running, share == first ? 1u : 0u), false, unused);
  if (THREAD == THREADS - 1u) {
    earlier_tails = total.value;
  }
}

// A thread completes the first segment that ends in its tile. Only one of a group's can have begun before its tiles.
void run_thread() {
  const uint first_tile = (args.first_tile + gl_WorkGroupID.x) * THREADS;
  const uint number = first_tile + THREAD;
  const uint before = clamp(number, 1u, args.tiles) - 1u;
  Total tail = Total(tail_of(before), word_at(args.tail_heads, before).value);
  const uint segment = clamp(split(number), 1u, args.segments) - 1u;
  const Element piece = load_element(args.results, segment);
  if (ends_between(first_tile, first_tile + THREADS)) {
    fold_earlier_tails(opening_tile(first_tile), first_tile);
    barrier();
    tail.value = THREAD == 0u ? earlier_tails : tail.value;
  }
  Total unused;
  const Element carry = scan_group(tail, false, unused).value;
  if (ends_between(number, number + 1u)) {
    store_element(args.results, segment, finished(has_piece(number) ? combine(carry, piece) : carry));
  }
}
