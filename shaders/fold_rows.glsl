// Shares each row among a power of two of lanes, which are threads of one group. A lane has ITEMS of the row's
// elements, in units of WIDTH neighbours, and the lanes' units take turns. row_step.glsl follows once for each step.
//
// Generated code supplies ROW_LENGTH, LANE_SHIFT, and position_of for the number of a row.

//@ by_subgroups any
#define IS_NEAR(span) (span < SUBGROUP)
#define TRADED_NEARBY(value, span) subgroupShuffleXor(value, span)

//@ by_barriers any
#define IS_NEAR(span) false
#define TRADED_NEARBY(value, span) value

//@ places any
const uint UNITS = ITEMS / WIDTH;

ivec4 position;
uvec4 row_start;
bool has_row;
uint lane;
// The bits of a thread's number that tell its lane. Neighbouring threads must read neighbouring elements, so these
// are the low bits for dense rows, and otherwise the high ones.
uint lane_bits;

// A thread past the last row repeats that one, and stores nothing.
void find_row() {
  const uint rows = THREADS >> LANE_SHIFT;
  const uint row_shift = uint(findMSB(THREADS)) - LANE_SHIFT;
  const uint number = gl_WorkGroupID.x * rows + (IS_DENSE ? THREAD >> LANE_SHIFT : THREAD & (rows - 1u));
  lane = IS_DENSE ? THREAD & ((1u << LANE_SHIFT) - 1u) : THREAD >> row_shift;
  lane_bits = IS_DENSE ? (1u << LANE_SHIFT) - 1u : THREADS - rows;
  has_row = number < args.count;
  row_start = position_of(min(number, args.count - 1u));
}

uint offset_of(uint unit) { return ((unit << LANE_SHIFT) + lane) * WIDTH; }

// Every lane has its first unit.
bool has_unit(uint unit) { return unit == 0u || offset_of(unit) < ROW_LENGTH; }

// A unit past the end repeats the last, so that no load needs a branch.
uvec4 place_of(uint unit) {
  uvec4 at = row_start;
  at[AXIS] = min(offset_of(unit), ROW_LENGTH - WIDTH);
  return at;
}

ivec4 position_of_item(uint item) {
  uvec4 at = place_of(item / WIDTH);
  at[AXIS] += item % WIDTH;
  return ivec4(at);
}

shared uint cells[THREADS];

// The value of the thread whose number differs in the bit `span`.
uint traded(uint value, uint span) {
  if (IS_NEAR(span)) {
    return TRADED_NEARBY(value, span);
  }
  cells[THREAD] = value;
  barrier();
  const uint other = cells[THREAD ^ span];
  barrier();
  return other;
}

int traded(int value, uint span) { return int(traded(uint(value), span)); }
float traded(float value, uint span) { return uintBitsToFloat(traded(floatBitsToUint(value), span)); }

uvec2 traded(uvec2 value, uint span) {
  const uint low = traded(value.x, span);
  return uvec2(low, traded(value.y, span));
}
