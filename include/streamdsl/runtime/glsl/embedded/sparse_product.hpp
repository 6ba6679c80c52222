// Generated from shaders/sparse_product.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* sparse_product = R"glsl(// The product of a Csr. Its entries and the ends of its rows, in order, are cut into pieces of PIECE, so that each piece is
// the same work whatever the rows' lengths.
//
// A stretch of pieces finishes the rows that end in it, except the first, which may have begun earlier. That one's sum is
// the stretch's head, and the sum of the row that goes on is its tail. A second dispatch joins those.

//@ sparse any
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Indices { uint at[]; };

uint row_start(uint row) { return Indices(args.starts + uint64_t(row) * 4ul).at[0]; }

// The first row and the first entry of a stretch.
uvec2 bounds_of(uint stretch) {
  const uint piece = min(stretch * STRETCH, args.pieces);
  const uint row = row_start(args.rows + 1u + piece);
  return uvec2(row, min(piece * PIECE, args.items) - row);
}

uint column_of(uint entry) { return Indices(args.columns + uint64_t(entry) * 4ul).at[0]; }
Sum value_of(uint entry) { return load_factor(args.values + uint64_t(entry) * FACTOR_BYTES); }
Sum factor_at(uint row, uint column) { return load_factor(args.b + row * args.b_inner + column * args.b_outer); }

StoredSum head_of(uint stretch, uint column) {
  return StoredSum(args.carries + (uint64_t(stretch) * 2u * args.width + column) * SUM_BYTES);
}
StoredSum tail_of(uint stretch, uint column) { return head_of(stretch, args.width + column); }

// `last` is the row that goes on.
void deliver(uint stretch, uint first, uint last, uint row, uint column, Sum sum) {
  if (row == last) {
    tail_of(stretch, column).value = sum;
  } else if (row == first) {
    head_of(stretch, column).value = sum;
  } else {
    finish(uvec4(row, column, 0u, 0u), sum);
  }
}

// The stretch and the column of a thread that has one of each. Neighbours have neighbouring columns.
uvec2 find_task() {
  const uint number = gl_WorkGroupID.x * THREADS + gl_LocalInvocationID.x;
  return uvec2(args.first + number / args.lanes, args.first_column + number % args.lanes);
}

bool is_task(uvec2 task) { return task.x < args.last && task.y < args.width; }

//@ sparse_groups any
// A group takes a stretch and one column. Its products go to shared memory, and then each thread adds up a row.
const uint ITEMS = STRETCH * PIECE / THREADS;
const uint CHUNK = 16u;
shared Sum terms[STRETCH * PIECE];
shared Sum chunks[STRETCH * PIECE / CHUNK];

void run_thread() {
  const uint thread = gl_LocalInvocationID.x;
  const uint stretch = args.first + gl_WorkGroupID.x / args.width;
  const uint column = gl_WorkGroupID.x % args.width;
  const uvec2 begin = bounds_of(stretch);
  const uvec2 end = bounds_of(stretch + 1u);
  const uint count = end.y - begin.y;
  uint columns[ITEMS];
  Sum values[ITEMS], factors[ITEMS];
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const bool is_there = item * THREADS + thread < count;
    columns[item] = is_there ? column_of(begin.y + item * THREADS + thread) : 0u;
    values[item] = is_there ? value_of(begin.y + item * THREADS + thread) : Sum(0);
  }
  uint row = begin.x + thread;
  uvec2 range = uvec2(row_start(min(row, end.x)), row_start(min(row + 1u, end.x)));
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    factors[item] = item * THREADS + thread < count ? factor_at(columns[item], column) : Sum(0);
  }
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    terms[item * THREADS + thread] = multiply_add(values[item], factors[item], Sum(0));
  }
  barrier();
  // Where rows are long, they take whole chunks at a time.
  const bool has_chunks = count > CHUNK * (end.x - begin.x);
  if (has_chunks) {
    if (thread < STRETCH * PIECE / CHUNK) {
      Sum sum = Sum(0);
      [[unroll]] for (uint item = 0u; item < CHUNK; ++item) {
        sum += terms[thread * CHUNK + (item + thread) % CHUNK];
      }
      chunks[thread] = sum;
    }
    barrier();
  }
  for (; row <= end.x; row += THREADS) {
    uint term = max(range.x, begin.y) - begin.y;
    const uint stop = row == end.x ? count : range.y - begin.y;
    range = uvec2(row_start(min(row + THREADS, end.x)), row_start(min(row + THREADS + 1u, end.x)));
    Sum sum = Sum(0);
    if (has_chunks && stop >= term + 2u * CHUNK) {
      for (; term % CHUNK != 0u; ++term) {
        sum += terms[term];
      }
      for (; term + CHUNK <= stop; term += CHUNK) {
        sum += chunks[term / CHUNK];
      }
    }
    for (; term < stop; ++term) {
      sum += terms[term];
    }
    deliver(stretch, begin.x, end.x, row, column, sum);
  }
}

//@ sparse_threads any
void run_thread() {
  const uvec2 task = find_task();
  if (!is_task(task)) {
    return;
  }
  const uvec2 begin = bounds_of(task.x);
  const uvec2 end = bounds_of(task.x + 1u);
  uint entry = begin.y;
  for (uint row = begin.x; row <= end.x; ++row) {
    const uint stop = row == end.x ? end.y : row_start(row + 1u);
    Sum sum = Sum(0);
    for (; entry < stop; entry = min(entry + 4u, stop)) {
      Sum values[4], factors[4];
      [[unroll]] for (uint item = 0u; item < 4u; ++item) {
        values[item] = entry + item < stop ? value_of(entry + item) : Sum(0);
        factors[item] = entry + item < stop ? factor_at(column_of(entry + item), task.y) : Sum(0);
      }
      [[unroll]] for (uint item = 0u; item < 4u; ++item) {
        sum = multiply_add(values[item], factors[item], sum);
      }
    }
    deliver(task.x, begin.x, end.x, row, task.y, sum);
  }
}

//@ sparse_join any
void run_thread() {
  const uvec2 task = find_task();
  if (!is_task(task)) {
    return;
  }
  const uint row = bounds_of(task.x).x;
  if (row == bounds_of(task.x + 1u).x) {
    return;
  }
  Sum sum = Sum(0);
  for (uint stretch = (row + row_start(row)) / (STRETCH * PIECE); stretch < task.x; stretch += 16u) {
    Sum tails[16];
    [[unroll]] for (uint item = 0u; item < 16u; ++item) {
      tails[item] = stretch + item < task.x ? tail_of(stretch + item, task.y).value : Sum(0);
    }
    [[unroll]] for (uint item = 0u; item < 16u; ++item) {
      sum += tails[item];
    }
  }
  finish(uvec4(row, task.y, 0u, 0u), sum + head_of(task.x, task.y).value);
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
