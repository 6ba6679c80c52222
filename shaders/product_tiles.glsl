// A product in tiles. A group makes ROWS x COLUMNS results from slabs of its factors, DEPTH thick, which pass through
// shared memory. Each worker keeps PART_ROWS x PART_COLUMNS of them in registers. A worker is a thread, or with matrix
// units a subgroup.
//
// Both factors are treated alike: the outer axis is a's rows or b's columns, and the inner axis is summed.

//@ pieces any
// A slab is fetched in pieces of `width` elements that are neighbours along one of its axes.
struct Side {
  uint extent;
  uint width;
  bool runs_inward;
  bool is_aligned;  // A piece is one load, and is wholly inside the factor or wholly outside.
};

const Side A = Side(ROWS, A_WIDTH, A_RUNS_INWARD, A_IS_ALIGNED);
const Side B = Side(COLUMNS, B_WIDTH, B_RUNS_INWARD, B_IS_ALIGNED);
const uint A_PIECES = (ROWS * DEPTH / A_WIDTH + THREADS - 1u) / THREADS;
const uint B_PIECES = (COLUMNS * DEPTH / B_WIDTH + THREADS - 1u) / THREADS;
const uint WORKERS_DOWN = ROWS / PART_ROWS;
const uint WORKERS_ACROSS = COLUMNS / PART_COLUMNS;

// Outer and inner. The places of two numbers that share no bit add up.
uvec2 place_of(Side side, uint number) {
  if (!side.runs_inward) {
    return uvec2(number % (side.extent / side.width) * side.width, number / (side.extent / side.width));
  }
  const uint run = min(DEPTH / side.width, side.width == 1u ? 8u : RUN);
  return uvec2(number / run % side.extent, (number % run + number / run / side.extent * run) * side.width);
}

bool has_piece(Side side) {
  return side.extent * DEPTH / side.width >= THREADS || gl_LocalInvocationID.x < side.extent * DEPTH / side.width;
}

// Where a thread's first piece of the next slab lies, and how many elements the factor has from there on.
struct Cursor {
  uint64_t start;  // Of the tile.
  uint64_t at;
  uint64_t outer;
  uint64_t inner;
  ivec2 left;
};

Cursor start_cursor(Side side, uint64_t start, uint64_t outer, uint64_t inner, uint extent, uvec2 range) {
  if (side.is_aligned) {
    outer = side.runs_inward ? outer : uint64_t(FACTOR_BYTES);
    inner = side.runs_inward ? uint64_t(FACTOR_BYTES) : inner;
  }
  const uvec2 place = place_of(side, gl_LocalInvocationID.x) + uvec2(0u, range.x);
  const ivec2 left = has_piece(side) ? ivec2(uvec2(extent, range.y) - place) : ivec2(0);
  return Cursor(start, start + place.x * outer + place.y * inner, outer, inner, left);
}

void advance(inout Cursor cursor) {
  cursor.at += DEPTH * cursor.inner;
  cursor.left.y -= int(DEPTH);
}

// Whatever lies outside the factor is zero.
uvec4 fetch(Side side, Cursor cursor, uint piece) {
  const uvec2 place = place_of(side, piece * THREADS);
  const ivec2 left = cursor.left - ivec2(place);
  const uint64_t at = cursor.at + (place.x * cursor.outer + place.y * cursor.inner);
  uvec4 words = uvec4(0u);
  if (side.is_aligned || side.width == 1u) {
    if (all(lessThan(ivec2(place), cursor.left))) {
      words = load_words(at, side.width * FACTOR_BYTES);
    }
    return words;
  }
  // With no branch between them, all the loads are in flight together.
  const int count = (side.runs_inward ? left.x : left.y) <= 0 ? 0 : side.runs_inward ? left.y : left.x;
  [[unroll]] for (uint item = 0u; item < side.width; ++item) {
    const bool is_inside = int(item) < count;
    const uint64_t own = at + item * (side.runs_inward ? cursor.inner : cursor.outer);
    const uint loaded = load_words(is_inside ? own : cursor.start, FACTOR_BYTES).x;
    words[item * FACTOR_BYTES / 4u] |= is_inside ? loaded << (item * FACTOR_BYTES % 4u * 8u) : 0u;
  }
  return words;
}

//@ thread_workers any
// A cell has the parts of WIDE sums. A slab has a row for each inner index, and a spare cell in each row against bank
// conflicts. A thread's results are patches of WIDE x WIDE. SLICES sets of workers share each slab's depth.
const uint WIDE = 16u / SUM_BYTES;
const uint A_PITCH = ROWS / WIDE + 1u;
const uint B_PITCH = COLUMNS / WIDE + 1u;
const uint A_CELLS = DEPTH * A_PITCH;
const uint SLAB_CELLS = A_CELLS + DEPTH * B_PITCH;
const uint WORKERS = WORKERS_DOWN * WORKERS_ACROSS;
const uint ADJOINING_ROWS = WIDE;
const uint ROW_CELLS = THREADS * PART_COLUMNS / WIDE;
const uint ROUND_ROWS = 4u * ROW_CELLS <= STAGES * SLAB_CELLS ? 4u : 2u * ROW_CELLS <= STAGES * SLAB_CELLS ? 2u : 1u;
shared Cell cells[max(STAGES * SLAB_CELLS, ROW_CELLS)];
Sum sums[PART_ROWS][PART_COLUMNS];

Sum sum_in(Cell cell, uint number) { return from_parts(cell[number * PARTS], cell[number * PARTS + PARTS - 1u]); }

void set_sum(inout Cell cell, uint number, Sum sum) {
  [[unroll]] for (uint part = 0u; part < PARTS; ++part) {
    cell[number * PARTS + part] = part_of(sum, part);
  }
}

// Down, across and the slice. A run of 32 threads makes a compact block, which needs few distinct cells. Each four make
// a square, since NVIDIA serves a cell in half the time if a close neighbour reads the same one.
uvec3 find_worker() {
  const uint wide = min(WORKERS_ACROSS, max(8u, 32u / WORKERS_DOWN));
  const uint thread = gl_LocalInvocationID.x % WORKERS;
  const uint number = thread / (2u * wide) * 2u * wide + thread % 2u * wide + thread / 2u % wide;
  return uvec3(number / wide % WORKERS_DOWN, number % wide + number / wide / WORKERS_DOWN * wide,
               gl_LocalInvocationID.x / WORKERS);
}

void clear_sums() {
  [[unroll]] for (uint i = 0u; i < PART_ROWS * PART_COLUMNS; ++i) {
    sums[i % PART_ROWS][i / PART_ROWS] = Sum(0);
  }
}

uint cell_of(Side side, uvec2 place) { return place.y * (side.extent / WIDE + 1u) + place.x / WIDE; }

void put(Side side, uint first, uvec2 place, uvec4 words) {
  const uint cell = first + cell_of(side, place);
  if (!side.runs_inward && side.width == WIDE) {
    Cell whole = Cell(0);
    [[unroll]] for (uint item = 0u; item < side.width; ++item) {
      set_sum(whole, item % WIDE, element_of(words, item));
    }
    cells[cell] = whole;
    return;
  }
  [[unroll]] for (uint item = 0u; item < side.width; ++item) {
    [[unroll]] for (uint part = 0u; part < PARTS; ++part) {
      cells[cell + cell_of(side, uvec2(0u, item))][place.x % WIDE * PARTS + part] = part_of(element_of(words, item), part);
    }
  }
}

void multiply_slabs(uint first) {
  const uvec3 worker = find_worker();
  const uint a = first + worker.z * (DEPTH / SLICES) * A_PITCH + worker.x;
  const uint b = first + A_CELLS + worker.z * (DEPTH / SLICES) * B_PITCH + worker.y;
  // In a loop that is not unrolled, NVIDIA's compiler copies every sum on each trip.
  [[unroll]] for (uint k = 0u; k < DEPTH / SLICES; ++k) {
    Sum down[PART_ROWS], across[PART_COLUMNS];
    [[unroll]] for (uint j = 0u; j < PART_COLUMNS / WIDE; ++j) {
      const Cell cell = cells[b + k * B_PITCH + j * WORKERS_ACROSS];
      [[unroll]] for (uint item = 0u; item < WIDE; ++item) {
        across[j * WIDE + item] = sum_in(cell, item);
      }
    }
    [[unroll]] for (uint i = 0u; i < PART_ROWS / WIDE; ++i) {
      const Cell cell = cells[a + k * A_PITCH + i * WORKERS_DOWN];
      [[unroll]] for (uint item = 0u; item < WIDE; ++item) {
        down[i * WIDE + item] = sum_in(cell, item);
      }
    }
    // Rows go to and fro, so that each product shares an operand with the last.
    [[unroll]] for (uint i = 0u; i < PART_ROWS; ++i) {
      [[unroll]] for (uint turn = 0u; turn < PART_COLUMNS; ++turn) {
        const uint j = i % 2u == 0u ? turn : PART_COLUMNS - 1u - turn;
        sums[i][j] = multiply_add(down[i], across[j], sums[i][j]);
      }
    }
  }
}

void stage_round(uint round) {
  const uvec3 worker = find_worker();
  const uint first = (worker.z * WORKERS_DOWN + worker.x) * ROUND_ROWS * (COLUMNS / WIDE) + worker.y;
  [[unroll]] for (uint row = 0u; row < ROUND_ROWS; ++row) {
    [[unroll]] for (uint j = 0u; j < PART_COLUMNS / WIDE; ++j) {
      Cell whole = Cell(0);
      [[unroll]] for (uint item = 0u; item < WIDE; ++item) {
        set_sum(whole, item, sums[round * ROUND_ROWS + row][j * WIDE + item]);
      }
      cells[first + row * (COLUMNS / WIDE) + j * WORKERS_ACROSS] = whole;
    }
  }
}

Sum staged(uint row, uint column) {
  Sum sum = Sum(0);
  [[unroll]] for (uint slice = 0u; slice < SLICES; ++slice) {
    const uint cell = (slice * WORKERS_DOWN * ROUND_ROWS + row) * (COLUMNS / WIDE) + column / WIDE;
    const uint first = column % WIDE * PARTS;
    const Sum share = from_parts(cells[cell][first], cells[cell][first + PARTS - 1u]);
    sum = slice == 0u ? share : sum + share;
  }
  return sum;
}

//@ subgroup_workers any
// A cell is one piece. A slab keeps its factor's own layout, with a spare cell after each line. The instructions are
// those of SPV_KHR_cooperative_matrix, and runtime/glsl/matrix_types.hpp completes the types.
spirv_instruction(id = 80) Sums fill_matrix(Sum value);
spirv_instruction(id = 4457) Left load_left(spirv_by_reference Cell first, uint by_columns, uint pitch);
spirv_instruction(id = 4457) Right load_right(spirv_by_reference Cell first, uint by_columns, uint pitch);
spirv_instruction(id = 4458) void store_matrix(spirv_by_reference Cell first, Sums value, uint by_columns, uint pitch);
spirv_instruction(id = 4459) Sums multiply_matrices(Left a, Right b, Sums c, spirv_literal uint signs);

const uint WIDTH = A_WIDTH;
const uint CELL_SUMS = WIDTH * FACTOR_BYTES / 4u;
const uint A_PITCH = (A_RUNS_INWARD ? DEPTH : ROWS) / WIDTH + 1u;
const uint B_PITCH = (B_RUNS_INWARD ? DEPTH : COLUMNS) / WIDTH + 1u;
const uint A_CELLS = (A_RUNS_INWARD ? ROWS : DEPTH) * A_PITCH;
const uint SLAB_CELLS = A_CELLS + (B_RUNS_INWARD ? COLUMNS : DEPTH) * B_PITCH;
const uint ADJOINING_ROWS = PART_ROWS;
const uint ROUND_ROWS = UNIT_ROWS;
const uint STAGED_PITCH = (COLUMNS + 8u) / CELL_SUMS;
shared Cell cells[max(STAGES * SLAB_CELLS, WORKERS_DOWN * ROUND_ROWS * STAGED_PITCH)];
Sums sums[PART_ROWS / UNIT_ROWS][PART_COLUMNS / UNIT_COLUMNS];

uint cell_of(Side side, uvec2 place) {
  return side.runs_inward ? place.x * (DEPTH / WIDTH + 1u) + place.y / WIDTH
                          : place.y * (side.extent / WIDTH + 1u) + place.x / WIDTH;
}

void clear_sums() {
  [[unroll]] for (uint i = 0u; i < PART_ROWS / UNIT_ROWS; ++i) {
    [[unroll]] for (uint j = 0u; j < PART_COLUMNS / UNIT_COLUMNS; ++j) {
      sums[i][j] = fill_matrix(Sum(0));
    }
  }
}

void put(Side side, uint first, uvec2 place, uvec4 words) { cells[first + cell_of(side, place)] = Cell(words); }

void multiply_slabs(uint first) {
  const uint a = first + cell_of(A, uvec2(gl_SubgroupID / WORKERS_ACROSS * PART_ROWS, 0u));
  const uint b = first + A_CELLS + cell_of(B, uvec2(gl_SubgroupID % WORKERS_ACROSS * PART_COLUMNS, 0u));
  [[unroll]] for (uint k = 0u; k < DEPTH; k += UNIT_DEPTH) {
    Left down[PART_ROWS / UNIT_ROWS];
    [[unroll]] for (uint i = 0u; i < PART_ROWS / UNIT_ROWS; ++i) {
      down[i] = load_left(cells[a + cell_of(A, uvec2(i * UNIT_ROWS, k))], A_RUNS_INWARD ? 0u : 1u, A_PITCH);
    }
    [[unroll]] for (uint j = 0u; j < PART_COLUMNS / UNIT_COLUMNS; ++j) {
      Right across = load_right(cells[b + cell_of(B, uvec2(j * UNIT_COLUMNS, k))], B_RUNS_INWARD ? 1u : 0u, B_PITCH);
      [[unroll]] for (uint i = 0u; i < PART_ROWS / UNIT_ROWS; ++i) {
        sums[i][j] = multiply_matrices(down[i], across, sums[i][j], SIGNS);
      }
    }
  }
}

void stage_round(uint round) {
  const uint first = gl_SubgroupID / WORKERS_ACROSS * ROUND_ROWS * STAGED_PITCH +
                     gl_SubgroupID % WORKERS_ACROSS * (PART_COLUMNS / CELL_SUMS);
  [[unroll]] for (uint j = 0u; j < PART_COLUMNS / UNIT_COLUMNS; ++j) {
    store_matrix(cells[first + j * (UNIT_COLUMNS / CELL_SUMS)], sums[round][j], 0u, STAGED_PITCH);
  }
}

Sum staged(uint row, uint column) {
  return from_words(uvec4(cells[row * STAGED_PITCH + column / CELL_SUMS][column % CELL_SUMS]));
}

//@ tile_product any
uvec4 a_pieces[A_PIECES];
uvec4 b_pieces[B_PIECES];

void fetch_slabs(inout Cursor a, inout Cursor b) {
  [[unroll]] for (uint piece = 0u; piece < A_PIECES; ++piece) {
    a_pieces[piece] = fetch(A, a, piece);
  }
  [[unroll]] for (uint piece = 0u; piece < B_PIECES; ++piece) {
    b_pieces[piece] = fetch(B, b, piece);
  }
  advance(a);
  advance(b);
}

void put_slabs(uint first) {
  const uint thread = gl_LocalInvocationID.x;
  [[unroll]] for (uint piece = 0u; piece < A_PIECES; ++piece) {
    if (has_piece(A)) {
      put(A, first + cell_of(A, place_of(A, piece * THREADS)), place_of(A, thread), a_pieces[piece]);
    }
  }
  [[unroll]] for (uint piece = 0u; piece < B_PIECES; ++piece) {
    if (has_piece(B)) {
      put(B, first + A_CELLS + cell_of(B, place_of(B, piece * THREADS)), place_of(B, thread), b_pieces[piece]);
    }
  }
}

// Tiles go down bands of BAND rows, so that the groups which run together share their slabs in the cache.
uvec4 find_corner(uint number) {
  uvec4 corner = position_of(number);
  const uint top = corner[ROW_AXIS] / BAND * BAND;
  const uint height = min(BAND, TILES_DOWN - top);
  const uint within = (corner[ROW_AXIS] - top) * TILES_ACROSS + corner[COLUMN_AXIS];
  corner[ROW_AXIS] = (top + within % height) * ROWS;
  corner[COLUMN_AXIS] = within / height * COLUMNS;
  return corner;
}

// Results pass through shared memory, a few rows of each worker at a time. So neighbouring threads store neighbours, and
// the shader has few copies of the user's function.
void deliver_tile(uvec4 corner, uvec2 size, uint split) {
  const uint count = WORKERS_DOWN * ROUND_ROWS * COLUMNS;
  const uint batch = clamp(count / THREADS, 1u, 4u);
  [[dont_unroll]] for (uint round = 0u; round < PART_ROWS / ROUND_ROWS; ++round) {
    barrier();
    [[unroll]] for (uint known = 0u; known < PART_ROWS / ROUND_ROWS; ++known) {
      if (known == round) {
        stage_round(known);
      }
    }
    barrier();
    [[dont_unroll]] for (uint first = gl_LocalInvocationID.x; first < count; first += batch * THREADS) {
      [[unroll]] for (uint item = 0u; item < batch; ++item) {
        const uint line = (first + item * THREADS) / COLUMNS;
        const uint column = (first + item * THREADS) % COLUMNS;
        const uint own = round * ROUND_ROWS + line % ROUND_ROWS;
        const uint row = (own / ADJOINING_ROWS * WORKERS_DOWN + line / ROUND_ROWS) * ADJOINING_ROWS + own % ADJOINING_ROWS;
        uvec4 at = corner;
        at[ROW_AXIS] += row;
        at[COLUMN_AXIS] += column;
        if (row < size.x && column < size.y) {
          deliver(at, split, staged(line, column));
        }
      }
    }
  }
}

void run_thread() {
  const uint split = SPLITS ? gl_WorkGroupID.x / args.count : 0u;
  const uvec4 corner = find_corner(gl_WorkGroupID.x - split * args.count);
  const uvec2 size = uvec2(BOX_ROWS - corner[ROW_AXIS], BOX_COLUMNS - corner[COLUMN_AXIS]);
  const uvec2 range = uvec2(split * args.span, min(args.depth, (split + 1u) * args.span));
  Cursor a = start_cursor(A, start_of_a(corner), A_OUTER, args.a_inner, size.x, range);
  Cursor b = start_cursor(B, start_of_b(corner), B_OUTER, args.b_inner, size.y, range);
  clear_sums();
  // Each slab is fetched while the one before is multiplied. With two stages, a step needs one barrier.
  fetch_slabs(a, b);
  uint first = 0u;
  [[dont_unroll]] for (uint k = range.x; k < range.y; k += DEPTH) {
    if (STAGES == 1u) {
      barrier();
    }
    put_slabs(first);
    barrier();
    fetch_slabs(a, b);
    multiply_slabs(first);
    first = (STAGES - 1u) * SLAB_CELLS - first;
  }
  deliver_tile(corner, size, split);
}
