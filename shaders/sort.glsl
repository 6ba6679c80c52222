// How a radix sort orders keys, and how it counts their digits before each pass of sort_tile.glsl.
//
// A span is a few neighbouring tiles. `spans` has a row of counts for each span, with one for each digit. `tiles` has a
// row for each tile, which counts the keys in the earlier tiles of its span.

//@ ranks any
const Key SIGN = Key(1u) << (8 * KEY_BYTES - 1);
const Key ALL_BITS = SIGN - 1u + SIGN;
const Key FLIPPED = (IS_SIGNED ? SIGN : Key(0u)) ^ (DESCENDING ? ALL_BITS : Key(0u));
const Key LAST_KEY = IS_FLOAT ? ALL_BITS : ALL_BITS ^ FLIPPED;

KeyAt key_at(uint64_t keys, uint number) { return KeyAt(keys + uint64_t(number) * KEY_BYTES); }

// An unsigned number that orders as the key does. Both zeros of a float have one rank, and every NaN has the last.
Key rank_of(Key key) {
  const Key magnitude = key & (SIGN - 1u);
  const Key as_number = (key == magnitude) != DESCENDING ? SIGN + magnitude : SIGN - magnitude;
  const Key as_float = magnitude > INFINITY_BITS ? ALL_BITS : as_number;
  const Key as_integer = (IS_BOOL && key != 0u ? ALL_BITS : key) ^ FLIPPED;
  return IS_FLOAT ? as_float : as_integer;
}

//@ digits any
const uint DIGITS = 256u;

uint digit_of(Key key, uint shift) { return uint(rank_of(key) >> shift) % DIGITS; }

//@ rows any
layout(buffer_reference, std430, buffer_reference_align = 4) buffer CountAt { uint value; };

CountAt count_at(uint64_t table, uint row, uint digit) { return CountAt(table + uint64_t(row * 256u + digit) * 4ul); }

//@ count any
const uint BATCH = 16u;
shared uint counts[DIGITS];

void count_batch(uint first, uint end) {
  const uint64_t start = uint64_t(key_at(args.keys, first));
  const int left = int(end - first);
  Key keys[BATCH];
  [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
    keys[item] = int(item * THREADS) < left ? LOAD_KEY(key_at(start, item * THREADS)) : LAST_KEY;
  }
  [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
    if (int(item * THREADS) < left) {
      atomicAdd(counts[digit_of(keys[item], args.shift)], 1u);
    }
  }
}

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint span = args.first + gl_WorkGroupID.x;
  for (uint digit = thread; digit < DIGITS; digit += THREADS) {
    counts[digit] = 0u;
  }
  const uint end = (span + 1u) * args.span_tiles;
  for (uint tile = span * args.span_tiles; tile < end && tile * args.tile_size < args.size; ++tile) {
    for (uint digit = thread; digit < DIGITS; digit += THREADS) {
      count_at(args.tiles, tile, digit).value = counts[digit];
    }
    barrier();
    const uint last = min((tile + 1u) * args.tile_size, args.size);
    [[dont_unroll]] for (uint first = tile * args.tile_size; first < last; first += BATCH * THREADS) {
      count_batch(first + thread, last);
    }
    barrier();
  }
  for (uint digit = thread; digit < DIGITS; digit += THREADS) {
    count_at(args.spans, span, digit).value = counts[digit];
  }
}

//@ add_up any
// Turns each span's row into the counts of the earlier spans, and adds a row of totals. A group takes a few digits, and
// each of its threads a part of the spans.
const uint PARTS = THREADS / COLUMNS;
const uint BATCH = 8u;
shared uint sums[THREADS];

uint count_in(uint span, uint end, uint digit) { return span < end ? count_at(args.spans, span, digit).value : 0u; }

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint digit = (args.first + gl_WorkGroupID.x) * COLUMNS + thread % COLUMNS;
  const uint length = (args.span_count + PARTS - 1u) / PARTS;
  const uint begin = thread / COLUMNS * length;
  const uint end = min(begin + length, args.span_count);
  uint own = 0u;
  for (uint span = begin; span < end; span += BATCH) {
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      own += count_in(span + item, end, digit);
    }
  }
  uint sum = own;
  [[unroll]] for (uint step = COLUMNS; step < THREADS; step *= 2u) {
    sums[thread] = sum;
    barrier();
    sum += thread >= step ? sums[thread - step] : 0u;
    barrier();
  }
  if (thread / COLUMNS == PARTS - 1u) {
    count_at(args.spans, args.span_count, digit).value = sum;
  }
  sum -= own;
  for (uint span = begin; span < end; span += BATCH) {
    uint counts[BATCH];
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      counts[item] = count_in(span + item, end, digit);
    }
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      if (span + item < end) {
        count_at(args.spans, span + item, digit).value = sum;
      }
      sum += counts[item];
    }
  }
}
