// Generated from shaders/kernel.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* kernel = R"glsl(// The ways in which a kernel's instances are spread over threads. The sections are as in prelude.glsl.
//
// Generated code supplies Operands, load, run and store for the instance at a position, and position_of, which takes
// apart the number of an instance, tile or group.

//@ items any
// All the loads come first, so that they are in flight together. Threads past the edge load the last element.
void run_items(uint round) {
  uvec4 positions[ITEMS];
  uvec4 nearest[ITEMS];
  bool inside[ITEMS];
  Operands operands[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    inside[item] = place(round * ITEMS + item, positions[item], nearest[item]);
    operands[item] = load(nearest[item]);
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (HARMLESS || inside[item]) {
      run(positions[item], operands[item]);
    }
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    if (inside[item]) {
      store(nearest[item], operands[item]);
    }
  }
}

//@ place_flat any
bool place(uint item, out uvec4 position, out uvec4 nearest) {
  const uint number = (gl_WorkGroupID.x * ITEMS * ROUNDS + item) * THREADS + gl_LocalInvocationID.x;
  position = nearest = position_of(min(number, args.count - 1u));
  return number < args.count;
}

//@ place_tiled any
// A tile covers the last two axes, so that neighbours share cache lines and tend to take the same branches.
// A thread's items are one above the other, which lets the driver share a stencil's loads between them.
bool place(uint item, out uvec4 position, out uvec4 nearest) {
  const uvec2 box = BOX;
  const uint thread = gl_LocalInvocationID.x;
  position = nearest = position_of(gl_WorkGroupID.x);
  const uint row = (position[RANK - 2u] * (THREADS >> args.tile_shift) + (thread >> args.tile_shift)) * ITEMS + item;
  const uint column = (position[RANK - 1u] << args.tile_shift) + (thread & ((1u << args.tile_shift) - 1u));
  position[RANK - 2u] = row;
  position[RANK - 1u] = column;
  nearest[RANK - 2u] = min(row, box.x - 1u);
  nearest[RANK - 1u] = min(column, box.y - 1u);
  return row < box.x && column < box.y;
}

//@ plain any
void run_thread() { run_items(0u); }

//@ packed any
// Elements narrower than a word move four at a time when every stream is dense and aligned.
void run_thread() {
  const uint first = gl_WorkGroupID.x * ITEMS * ROUNDS * THREADS;
  if (args.is_packed == 0u || first + ITEMS * ROUNDS * THREADS > args.count) {
    [[dont_unroll]] for (uint round = 0u; round < ROUNDS; ++round) {
      run_items(round);
    }
    return;
  }
  Operands operands[ROUNDS][4];
  [[unroll]] for (uint round = 0u; round < ROUNDS; ++round) {
    load_four(first + 4u * (round * THREADS + gl_LocalInvocationID.x), operands[round]);
  }
  [[unroll]] for (uint round = 0u; round < ROUNDS; ++round) {
    const uint number = first + 4u * (round * THREADS + gl_LocalInvocationID.x);
    [[unroll]] for (uint item = 0u; item < 4u; ++item) {
      run(position_of(number + item), operands[round][item]);
    }
    store_four(number, operands[round]);
  }
}

//@ stage any
// If each thread loaded its own large element, every load of a subgroup would touch many cache lines, and every store
// would fill only part of them. So neighbouring threads move neighbouring words of the group's elements, and trade them
// in shared memory. There elements lie an odd number of words apart, which spreads them over the banks. An element has
// `count` words, and that is a constant in each call.
shared uint stage[THREADS * (STAGE_WORDS | 1u)];

uint own_place(uint count, uint word) { return gl_LocalInvocationID.x * (count | 1u) + word; }

uint moved_place(uint count, uint word) {
  const uint number = word * THREADS + gl_LocalInvocationID.x;
  return count % 2u == 0u ? number + number / count : number;
}

Words1 moved_word(uint64_t stream, uint count, uint word) {
  const uint64_t first = uint64_t(gl_WorkGroupID.x) * (THREADS * count) + gl_LocalInvocationID.x;
  return Words1(stream + first * 4ul + uint64_t(word * THREADS * 4u));
}

#define EACH_WORD [[unroll]] for (uint word = 0u; word < STAGE_WORDS; ++word) if (word < count)

void fetch_words(uint64_t stream, uint count, out uint words[STAGE_WORDS]) {
  EACH_WORD words[word] = moved_word(stream, count, word).value;
}

void deal_words(uint count, inout uint words[STAGE_WORDS]) {
  EACH_WORD stage[moved_place(count, word)] = words[word];
  barrier();
  EACH_WORD words[word] = stage[own_place(count, word)];
  barrier();
}

void clear_words(uint count, out uint words[STAGE_WORDS]) { EACH_WORD words[word] = 0u; }

void store_words(uint64_t stream, uint count, uint words[STAGE_WORDS]) {
  EACH_WORD stage[own_place(count, word)] = words[word];
  barrier();
  EACH_WORD moved_word(stream, count, word).value = stage[moved_place(count, word)];
  barrier();
}

//@ staged any
// A group that is short, or whose streams have gaps, moves its elements directly.
void run_thread() {
  uvec4 position, nearest;
  const bool inside = place(0u, position, nearest);
  const bool is_staged = args.is_packed != 0u && (gl_WorkGroupID.x + 1u) * THREADS <= args.count;
  Operands operands;
  if (is_staged) {
    operands = load_staged(nearest);
  } else {
    operands = load(nearest);
  }
  if (HARMLESS || inside) {
    run(position, operands);
  }
  if (is_staged) {
    store_staged(nearest, operands);
  } else if (inside) {
    store(nearest, operands);
  }
}

//@ turned any
// A group takes a tile whose sides are powers of two, and spreads its threads over it in two orders. So neighbouring
// threads move neighbouring elements of every operand. Inputs that have the other order pass through shared memory.
uvec4 bytes_of(uint word) { return uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u; }

// A thread's items, which lie evenly along one axis. That leaves few instructions for each.
struct Line {
  uvec4 first;
  uvec4 step;
  uint first_cell;
  uint cell_step;
};

// A thread's number is its coordinates' bits side by side. `order` tells where each starts.
Line line_of(uint order, uint axis) {
  const uvec4 pitches = uvec4(args.pitches01, args.pitches01 >> 16, args.pitches23, args.pitches23 >> 16) & 0xffffu;
  uvec4 bits = bytes_of(args.side_bits);
  Line line = Line(position_of(gl_WorkGroupID.x) << bits, uvec4(0u), 0u, 0u);
  bits[axis] -= ITEM_BITS;
  line.step[axis] = 1u << bits[axis];
  line.cell_step = pitches[axis] << bits[axis];
  const uvec4 within = uvec4(gl_LocalInvocationID.x) >> bytes_of(order) & (uvec4(1u) << bits) - 1u;
  [[unroll]] for (uint each = 0u; each < RANK; ++each) {
    line.first[each] += within[each];
    line.first_cell += within[each] * pitches[each];
  }
  return line;
}

// Each order calls load for all operands, and the driver drops the loads that are not used.
void run_thread() {
  const Line other = line_of(args.other_order, OTHER_AXIS);
  const Line own = line_of(args.own_order, OWN_AXIS);
  Operands turned[ITEMS];
  Operands operands[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    turned[item] = load(min(other.first + item * other.step, BOX - 1u));
    operands[item] = load(min(own.first + item * own.step, BOX - 1u));
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    put_turned(other.first_cell + item * other.cell_step, turned[item]);
  }
  barrier();
  if (any(greaterThanEqual(own.first, BOX))) {
    return;
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const uvec4 position = own.first + item * own.step;
    const bool inside = position[OWN_AXIS] < BOX[OWN_AXIS];
    take_turned(own.first_cell + item * own.cell_step, operands[item]);
    if (HARMLESS || inside) {
      run(position, operands[item]);
    }
    if (inside) {
      store(position, operands[item]);
    }
  }
}

//@ grouped any
void run_thread() {
  if (IS_SPARE_LANE) {
    return;
  }
  const uvec4 group = position_of(gl_WorkGroupID.x);
  const uvec4 within = THREAD / GROUP_STRIDES % GROUP_SHAPE;
  const uvec4 position = group * GROUP_SHAPE + within;
  group_id = ivec4(group);
  group_index = ivec4(within);
  is_active = all(lessThan(position, BOX));
  Operands operands = NO_OPERANDS;
  if (is_active) {
    operands = load(position);
  }
  zero_shared_arrays();
  run(position, operands);
  if (is_active) {
    store(position, operands);
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
