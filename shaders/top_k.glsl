// A group keeps the least entries of one part of a row. It finds the greatest of them digit by digit, from the top, and
// stops as soon as the digits so far set them apart. No two entries of a row are equal.
//
// Generated code supplies source_at, and position_of, which takes apart the number of a part.

//@ two_words any
const uint WORDS = 2u;
uvec3 words_of(Element entry) { return uvec3(unpackUint2x32(entry.f0).yx, 0u); }

//@ three_words any
const uint WORDS = 3u;
uvec3 words_of(Element entry) { return uvec3(entry.f0, entry.f1, entry.f2); }

//@ totals any
#define Total uint
#define shifted_up sd_shift
uint merge(uint left, uint right) { return left + right; }

//@ shortlist any
const uint DIGITS = 1u << DIGIT_BITS;
const uint DIGITS_EACH = DIGITS / THREADS;

shared uint counts[DIGITS];
shared uvec3 choice;  // A digit, how many of its entries are wanted, and how many it has.
shared uint taken;

uvec4 corner;
uint size;
uvec3 limit = uvec3(~0u);  // The digits that are known, and ones in place of the rest.

// All the loads come first, so that they are in flight together. Threads past the end load the last entry.
void load_batch(uint first, out Element batch[BATCH]) {
  [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
    uvec4 at = corner;
    at[AXIS] += min(first + item * THREADS, size - 1u);
    batch[item] = source_at(at);
  }
}

// Counts the entries that match the limit in the words before this one, and in all but the `unknown` bits of it.
void count_digits(uint word, uint unknown, uint shift) {
  for (uint first = THREAD; first < size; first += BATCH * THREADS) {
    Element batch[BATCH];
    load_batch(first, batch);
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      const uvec3 words = words_of(batch[item]);
      const bool matches =
          (word < 1u || words.x == limit.x) && (word < 2u || words.y == limit.y) && (words[word] | unknown) == limit[word];
      if (matches && first + item * THREADS < size) {
        atomicAdd(counts[(words[word] & unknown) >> shift], 1u);
      }
    }
  }
}

// Finds the digit of the entry that is number `wanted`, counting from 1, and clears the counts.
void choose_digit(uint wanted) {
  uint total = 0u;
  for (uint own = 0u; own < DIGITS_EACH; ++own) {
    total += counts[THREAD * DIGITS_EACH + own];
  }
  uint unused;
  uint before = scan_group(total, false, unused) - total;
  for (uint own = 0u; own < DIGITS_EACH; ++own) {
    const uint digit = THREAD * DIGITS_EACH + own;
    const uint count = counts[digit];
    counts[digit] = 0u;
    if (before < wanted && wanted <= before + count) {
      choice = uvec3(digit, wanted - before, count);
    }
    before += count;
  }
}

void find_limit() {
  uint wanted = args.kept;
  uint undecided = size;
  [[unroll]] for (uint word = 0u; word < WORDS; ++word) {
    [[dont_unroll]] for (uint known = 0u; known < 32u && undecided > wanted; known += DIGIT_BITS) {
      const uint shift = 32u - min(known + DIGIT_BITS, 32u);
      const uint unknown = ~0u >> known;
      count_digits(word, unknown, shift);
      barrier();
      choose_digit(wanted);
      barrier();
      limit[word] -= ((unknown >> shift) - choice.x) << shift;
      wanted = choice.y;
      undecided = choice.z;
    }
  }
}

bool is_within_limit(uvec3 words) {
  return words.x != limit.x ? words.x < limit.x : words.y != limit.y ? words.y < limit.y : words.z <= limit.z;
}

void run_thread() {
  corner = position_of(gl_WorkGroupID.x);
  const uint64_t place = uint64_t(gl_WorkGroupID.x / args.parts) * args.kept_in_row + corner[AXIS] * args.kept;
  const uint64_t shortlist = args.shortlist + place * (4ul * WORDS);
  corner[AXIS] *= args.part_length;
  size = min(args.part_length, args.row_length - corner[AXIS]);
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) {
    counts[digit] = 0u;
  }
  if (THREAD == 0u) {
    taken = 0u;
  }
  barrier();
  find_limit();
  for (uint first = THREAD; first < size; first += BATCH * THREADS) {
    Element batch[BATCH];
    load_batch(first, batch);
    [[unroll]] for (uint item = 0u; item < BATCH; ++item) {
      if (is_within_limit(words_of(batch[item])) && first + item * THREADS < size) {
        store_element(shortlist, min(atomicAdd(taken, 1u), min(args.kept, size) - 1u), batch[item]);
      }
    }
  }
}
