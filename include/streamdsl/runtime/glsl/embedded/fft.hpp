// Generated from shaders/fft.glsl by scripts/embed-shaders. Do not edit.
#pragma once

namespace streamdsl::detail::glsl::embedded {

// clang-format off
inline constexpr const char* fft = R"glsl(// One pass of a Fourier transform, as fft/pass.hpp describes it. A group takes LINES lines of RADIX points.
//
// Within the pass, Stockham's stages follow the same pattern on a smaller scale. TEAM threads hold a line's points in
// registers, and trade them through shared memory between stages. Generated code supplies Real, the butterflies
// and the order of the stages.

//@ own_points float
#define Point vec2
Point own_points[OWN_POINTS];
Point own(uint i) { return own_points[i]; }
void set_own(uint i, Point point) { own_points[i] = point; }

//@ own_points double
// NVIDIA's compiler keeps any array of doubles in memory here, so each point is a variable. The choices fold away.
#define Point dvec2
#define DECLARE_OWN(n, name) Point name;
#define READ_OWN(n, name) i == n ? name :
#define WRITE_OWN(n, name) name = i == n ? point : name;
EACH_OWN(DECLARE_OWN)
Point own(uint i) { return EACH_OWN(READ_OWN) Point(0); }
void set_own(uint i, Point point) { EACH_OWN(WRITE_OWN) }

//@ points any
layout(buffer_reference, std430, buffer_reference_align = REAL_BYTES) buffer StoredReal { Real value; };
layout(buffer_reference, std430, buffer_reference_align = 2 * REAL_BYTES) buffer StoredPoint { Point value; };

Point product(Point a, Point b) { return fma(Point(-a.y, a.y), b.yx, a.xx * b); }
Point conjugate(Point a) { return Point(a.x, -a.y); }

// exp(-2 pi i turn / period). The angle is reduced in integers, so that a long transform loses nothing.
Point root(uint turn, uint period) {
  const uint quarters = uint(float(turn) * (4.0 / float(period)) + 0.5);
  const Real angle = Real(int(4u * turn - quarters * period)) * (HALF_PI / Real(period));
  const Real square = angle * angle;
  const Point near = Point(fma(COSINE_TAIL(square), square, Real(1)), fma(SINE_TAIL(square) * square, -angle, -angle));
  const Point turned = (quarters & 1u) != 0u ? Point(near.y, -near.x) : near;
  return (quarters & 2u) != 0u ? -turned : turned;
}

//@ transform_pass any
const uint COMPLEX = 0u, REAL = 1u, HALF_SPECTRUM = 2u, CHIRP = 3u;
#define FROM_STEP (FROM_IS_DENSE ? uint64_t(FROM_FORM == REAL ? REAL_BYTES : 2 * REAL_BYTES) : args.from_step)
#define TO_STEP (TO_IS_DENSE ? uint64_t(TO_FORM == REAL ? REAL_BYTES : 2 * REAL_BYTES) : args.to_step)
const uint PARTS = LENGTH / RADIX;
shared Point cells[EXCHANGES ? LINES * PITCH : 1u];

struct Line {
  uint number;  // In the group.
  uint member;  // Of the line's team.
  bool is_there;
  uvec4 at;
};

// Neighbouring threads take neighbouring lines where those are neighbours in memory.
Line find_line(bool is_across) {
  const uint thread = gl_LocalInvocationID.x;
  const uint number = is_across ? thread % LINES : thread / TEAM;
  const uint flat_number = gl_WorkGroupID.x * LINES + number;
  uvec4 at = position_of(min(flat_number, args.count - 1u));
  at[PART_AXIS] = PARTS == 1u ? at[PART_AXIS] : at[PART_AXIS] + args.first_part;
  return Line(number, is_across ? thread / LINES : thread % TEAM, flat_number < args.count, at);
}

uint part_of(Line line) { return PARTS == 1u ? 0u : line.at[PART_AXIS]; }

// A stage has RADIX / radix butterflies, and each member of the team takes every TEAMth.
uint turns_of(uint radix) { return (RADIX / radix + TEAM - 1u) / TEAM; }
bool has_turn(Line line, uint radix, uint turn) {
  return (turn + 1u) * TEAM <= RADIX / radix || line.member + turn * TEAM < RADIX / radix;
}

Point chirp(uint n) {
  return root(POINTS < 65536u ? n * n % (2u * POINTS) : uint(uint64_t(n) * n % (2u * POINTS)), 2u * POINTS);
}

Point filtered(Point value, uint n) {
  return conjugate(product(value, StoredPoint(args.filter_points + uint64_t(n) * (2u * REAL_BYTES)).value));
}

// Beyond these, points are zeros, or are dropped.
const uint READ_POINTS = FROM_CHIRPS ? POINTS : LENGTH;
const uint WRITTEN_POINTS = TO_FORM == HALF_SPECTRUM ? POINTS / 2u + 1u : TO_CHIRPS ? POINTS : LENGTH;

Point load_point(uint64_t line, uint64_t at, uint n) {
  if (FROM_FORM == CHIRP) {
    return min(n, LENGTH - n) < POINTS ? conjugate(chirp(min(n, LENGTH - n))) : Point(0);
  }
  if (READ_POINTS < LENGTH && n >= READ_POINTS) {
    return Point(0);
  }
  Point value;
  if (FROM_FORM == REAL) {
    value = Point(StoredReal(at).value, 0);
  } else if (FROM_FORM == HALF_SPECTRUM) {
    value = StoredPoint(line + min(n, POINTS - n) * FROM_STEP).value;
    value.y = n == 0u || 2u * n == POINTS ? Real(0) : 2u * n > POINTS ? -value.y : value.y;
  } else {
    value = StoredPoint(at).value;
  }
  value = FROM_CONJUGATES ? conjugate(value) : value;
  value = FROM_CHIRPS ? product(value, chirp(n)) : value;
  return FILTERS && !CONVOLVES ? filtered(value, n) : value;
}

void store_point(uint64_t at, uint n, Point value) {
  if (WRITTEN_POINTS < LENGTH && n >= WRITTEN_POINTS) {
    return;
  }
  value = TO_CHIRPS ? product(conjugate(value), chirp(n)) : value;
  if (TO_FORM == REAL) {
    StoredReal(at).value = value.x * SCALE;
  } else {
    const bool is_real = TO_FORM == HALF_SPECTRUM && (n == 0u || 2u * n == POINTS);
    value.y = is_real ? Real(0) : TO_CONJUGATES ? -value.y : value.y;
    StoredPoint(at).value = SCALE == Real(1) ? value : value * SCALE;
  }
}

// Multiplies point i of a butterfly by the ith power of a root. Few products lead to each, which keeps it accurate.
void twiddle(uint first, uint radix, uint turn, uint period) {
  const Point once = root(turn, period), twice = product(once, once), thrice = product(twice, once);
  const Point four_times = root(4u * turn, period);
  Point fours = four_times;
  [[unroll]] for (uint i = 1u; i < radix; ++i) {
    const Point few = i % 4u == 1u ? once : i % 4u == 2u ? twice : thrice;
    fours = i > 4u && i % 4u == 0u ? product(fours, four_times) : fours;
    set_own(first + i, product(own(first + i), i < 4u ? few : i % 4u == 0u ? fours : product(fours, few)));
  }
}

void load_line(Line line, uint radix) {
  const uint64_t start = start_of_from(line.at);
  [[unroll]] for (uint turn = 0u; turn < turns_of(radix); ++turn) {
    const uint j = line.member + turn * TEAM;
    const uint n = part_of(line) + j * PARTS;
    const uint64_t at = start + n * FROM_STEP;
    if (has_turn(line, radix, turn)) {
      [[unroll]] for (uint i = 0u; i < radix; ++i) {
        const uint offset = i * (LENGTH / radix);
        set_own(turn * radix + i, offset < READ_POINTS ? load_point(start, at + offset * FROM_STEP, n + offset) : Point(0));
      }
    }
  }
  [[unroll]] for (uint turn = 0u; turn < (SPAN > 1u ? turns_of(radix) : 0u); ++turn) {
    const uint k = part_of(line) % SPAN;
    const Point shared_factor = root((line.member + turn * TEAM) * k, SPAN * RADIX);
    twiddle(turn * radix, radix, RADIX / radix * k, SPAN * RADIX);
    [[unroll]] for (uint i = 0u; i < radix; ++i) {
      set_own(turn * radix + i, product(own(turn * radix + i), shared_factor));
    }
  }
}

void store_line(Line line, uint radix) {
  const uint k = part_of(line) % SPAN;
  const uint step = RADIX / radix * SPAN;
  const uint64_t start = start_of_to(line.at);
  [[unroll]] for (uint turn = 0u; turn < turns_of(radix); ++turn) {
    const uint n = (part_of(line) - k) * RADIX + k + (line.member + turn * TEAM) * SPAN;
    const uint64_t at = start + n * TO_STEP;
    if (line.is_there && has_turn(line, radix, turn)) {
      [[unroll]] for (uint i = 0u; i < min(radix, (WRITTEN_POINTS - 1u) / step + 1u); ++i) {
        store_point(at + i * step * TO_STEP, n + i * step, own(turn * radix + i));
      }
    }
  }
}

void filter_line(Line line, uint radix) {
  [[unroll]] for (uint i = 0u; i < turns_of(radix) * radix; ++i) {
    if (has_turn(line, radix, i / radix)) {
      set_own(i, filtered(own(i), line.member + i / radix * TEAM + i % radix * (RADIX / radix)));
    }
  }
}

void twiddle_line(Line line, uint radix, uint span) {
  [[unroll]] for (uint turn = 0u; turn < turns_of(radix); ++turn) {
    twiddle(turn * radix, radix, (line.member + turn * TEAM) % span, span * radix);
  }
}

// A spare cell after each `gap` keeps the first stage's stores in different banks. The offsets that are added to a padded
// place are multiples of the gap, or else the place is one.
uint padded(uint place, uint gap) { return gap == 0u ? place : place + place / gap; }

void put_line(Line line, uint radix, uint span, uint gap) {
  [[unroll]] for (uint turn = 0u; turn < turns_of(radix); ++turn) {
    const uint j = line.member + turn * TEAM;
    const uint first = line.number * PITCH + padded((j - j % span) * radix + j % span, gap);
    if (has_turn(line, radix, turn)) {
      [[unroll]] for (uint i = 0u; i < radix; ++i) {
        cells[first + padded(i * span, gap)] = own(turn * radix + i);
      }
    }
  }
}

void take_line(Line line, uint radix, uint gap) {
  [[unroll]] for (uint turn = 0u; turn < turns_of(radix); ++turn) {
    const uint j = has_turn(line, radix, turn) ? line.member + turn * TEAM : 0u;
    [[unroll]] for (uint i = 0u; i < radix; ++i) {
      set_own(turn * radix + i, cells[line.number * PITCH + padded(j, gap) + padded(i * (RADIX / radix), gap)]);
    }
  }
}
)glsl";
// clang-format on

}  // namespace streamdsl::detail::glsl::embedded
