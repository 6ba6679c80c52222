// What the shaders of matmul share, and the one that gives each result to a few threads of its own.
//
// Generated code supplies Part, TO_SUM and finish; and for dense factors start_of_a, start_of_b and
// flat_number. Strides are in bytes.

//@ real_product any
Sum multiply_add(Sum a, Sum b, Sum c) { return fma(a, b, c); }

//@ integer_product any
Sum multiply_add(Sum a, Sum b, Sum c) { return a * b + c; }

//@ one_part any
#define Sum Part
const uint PARTS = 1u;
Part part_of(Sum sum, uint part) { return sum; }
Sum from_parts(Part first, Part last) { return first; }

//@ two_parts any
#define Sum Pair
const uint PARTS = 2u;
Part part_of(Sum sum, uint part) { return sum[part]; }
Sum from_parts(Part first, Part last) { return Sum(first, last); }
Sum multiply_add(Sum a, Sum b, Sum c) { return fma(Sum(-a.y, a.y), b.yx, fma(a.xx, b, c)); }

//@ words float
#define Pair vec2
#define PARTS_OF(words) uintBitsToFloat(words.x), uintBitsToFloat(words.y)

//@ words double
#define Pair dvec2
#define PARTS_OF(words) packDouble2x32(words.xy), packDouble2x32(words.zw)

//@ words int
#define PARTS_OF(words) int(words.x), 0

//@ factors any
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer OneWord { uint value; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer TwoWords { uvec2 value; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer FourWords { uvec4 value; };
layout(buffer_reference, std430, buffer_reference_align = SUM_BYTES) buffer StoredSum { Sum value; };

// The address is a multiple of `bytes`. Less than a word comes from the word around it, which needs no feature.
uvec4 load_words(uint64_t at, uint bytes) {
  if (bytes == 16u) {
    return FourWords(at).value;
  }
  if (bytes == 8u) {
    return uvec4(TwoWords(at).value, 0u, 0u);
  }
  if (bytes == 4u) {
    return uvec4(OneWord(at).value, 0u, 0u, 0u);
  }
  return uvec4(bitfieldExtract(OneWord(at & ~3ul).value, int(uint(at) & 3u) * 8, int(bytes) * 8), 0u, 0u, 0u);
}

Sum from_words(uvec4 words) { return from_parts(PARTS_OF(words)); }

// One of the factor's elements that lie side by side in these words.
Sum element_of(uvec4 words, uint number) {
  const uint first = number * FACTOR_BYTES / 4u;
  words.xy = uvec2(words[first] >> (number * FACTOR_BYTES % 4u * 8u), words[(first + 1u) % 4u]);
  return TO_SUM(words);
}

Sum load_factor(uint64_t at) { return element_of(load_words(at, FACTOR_BYTES), 0u); }

//@ deliver any
// Where the inner axis is split, a later dispatch adds up the shares.
void deliver(uvec4 at, uint split, Sum sum) {
  if (SPLITS) {
    StoredSum(args.shares + (uint64_t(split) * args.results + flat_number(at)) * SUM_BYTES).value = sum;
  } else {
    finish(at, sum);
  }
}

//@ direct_product any
// LANES threads share a result. With JOINS, `a` holds the shares of a split product, and there is no `b`.
const uint RESULTS = THREADS / LANES;
const uint LANE_STEP = LANES_ADJOIN ? 1u : RESULTS;
shared Sum cells[THREADS];

Sum add_terms(Sum sum, inout uint64_t a, inout uint64_t b, uint count) {
  uvec4 left[BATCH], right[BATCH];
  [[unroll]] for (uint item = 0u; item < count; ++item) {
    left[item] = load_words(a, JOINS ? SUM_BYTES : FACTOR_BYTES);
    right[item] = JOINS ? uvec4(0u) : load_words(b, FACTOR_BYTES);
    a += LANES * args.a_inner;
    b += LANES * args.b_inner;
  }
  [[unroll]] for (uint item = 0u; item < count; ++item) {
    sum = JOINS ? sum + from_words(left[item])
                : multiply_add(element_of(left[item], 0u), element_of(right[item], 0u), sum);
  }
  return sum;
}

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint lane = thread / LANE_STEP % LANES;
  const uint groups = (args.count + RESULTS - 1u) / RESULTS;
  const uint split = SPLITS ? gl_WorkGroupID.x / groups : 0u;
  const uint number = (gl_WorkGroupID.x - split * groups) * RESULTS + (LANES_ADJOIN ? thread / LANES : thread % RESULTS);
  const uvec4 at = position_of(min(number, args.count - 1u));
  const uint end = number < args.count ? min(args.depth, (split + 1u) * args.span) : 0u;
  uint k = split * args.span + lane;
  uint64_t a = start_of_a(at) + k * args.a_inner;
  uint64_t b = start_of_b(at) + k * args.b_inner;
  Sum sum = Sum(0);
  for (; k + (BATCH - 1u) * LANES < end; k += BATCH * LANES) {
    sum = add_terms(sum, a, b, BATCH);
  }
  for (; k < end; k += LANES) {
    sum = add_terms(sum, a, b, 1u);
  }
  // Each round leaves a sixteenth of the lanes.
  [[unroll]] for (uint lanes = LANES; lanes > 1u; lanes = max(lanes / 16u, 1u)) {
    const uint left = max(lanes / 16u, 1u);
    if (lane < lanes) {
      cells[thread] = sum;
    }
    barrier();
    if (lane < left) {
      [[unroll]] for (uint other = left; other < lanes; other += left) {
        sum += cells[thread + other * LANE_STEP];
      }
    }
  }
  if (lane == 0u && number < args.count) {
    deliver(at, split, sum);
  }
}
