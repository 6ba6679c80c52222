// What the CPU's loops of a transform work on.
//
// Each lane of a vector takes a line of its own. A cell has one point of each: a vector of their real parts, and then
// one of their imaginary parts. Tables have a real part and an imaginary one for each point.
#pragma once

#include "streamdsl/fft/factors.hpp"
#include "streamdsl/fft/transform.hpp"

namespace streamdsl::detail::cpu {

// Between cells, and `count` points of each lane's line. Imaginary parts change their sign if it conjugates.
struct Move {
  std::byte* cells = nullptr;
  std::byte* const* lines = nullptr;
  std::int64_t step = 0;
  std::int64_t count = 0;
  bool is_real = false;
  bool conjugates = false;
  bool is_across = false;                // The lines are neighbours.
  const std::uint32_t* order = nullptr;  // For a store, the cell of each point,
  double scale = 1;                      // and its factor.
};

// Each `length` cells become `radix` blocks, whose transforms have every radixth point of theirs.
struct Stage {
  std::byte* cells;
  std::int64_t count;
  std::int64_t length;
  std::int64_t radix;
  const std::byte* roots;  // A table of a whole turn, in which `length` has every root_step'th.
  std::int64_t root_step;
};

// Cell i of `to` becomes cell `order[i]` of `from`, times point i of the table. Either may be conjugated.
struct Modulation {
  std::byte* to;
  const std::byte* from;
  const std::uint32_t* order;
  const std::byte* table;
  std::int64_t count;
  bool conjugates_first;
  bool conjugates_last;
};

inline constexpr std::int64_t fine_twiddles = 16;

// Cell i is multiplied by cell `i / fine_twiddles` of `coarse`, and by cell `i % fine_twiddles` of `fine`.
struct Twiddling {
  std::byte* cells;
  std::int64_t count;
  const std::byte* coarse;
  const std::byte* fine;
};

// They are null on a processor that cannot run them.
struct TransformLoops {
  std::int64_t lanes;
  std::int64_t (*load)(const Move&);  // These two return how many points they have moved, from the first on.
  std::int64_t (*store)(const Move&);
  void (*stage)(const Stage&);
  void (*modulate)(const Modulation&);
  void (*twiddle)(const Twiddling&);
};

}  // namespace streamdsl::detail::cpu
