// The signatures that random kernels have.
#pragma once

#include "differential/number.hpp"

namespace differential {

/// Everything here has rows and columns. At rank 1 there is one row.
struct Extents {
  int rows = 1;
  int columns = 1;

  [[nodiscard]] constexpr int size() const { return rows * columns; }
};

inline constexpr Extents private_extents{2, 5};
inline constexpr int shared_rows = 2;  // With a column for each instance of the group.
inline constexpr int table_size = 6;

// An instance owns `scatter_slots` elements of the scatter stream, at row * scatter_pitch + column - scatter_margin.
// The margin puts the first instances out of range.
inline constexpr int scatter_slots = 3;
inline constexpr int scatter_pitch = 128;
inline constexpr int scatter_margin = 2;

/// The element type of each parameter, and the shapes that are part of a kernel's type.
struct Layout {
  Type first_input, second_input, uniform, gather, scatter, in_out, output, table, shared;
  Type wide_index;  // Gathers and scatters are indexed by this as well as by int32.
  int rank;
  int gather_rank;
  bool grouped;
  Extents group;
  bool smooth = false;  // Its kernels have derivatives.

  [[nodiscard]] constexpr Type digest() const { return smooth ? Type::f64 : Type::u64; }
};

/// Each type takes each role at both ranks.
inline constexpr int layout_count = 2 * type_count;

/// These are numbered after the others. They hold only doubles, and have each rank with each rank of gather.
inline constexpr int smooth_layout_count = 4;

constexpr Layout layout_of(int number) {
  if (number >= layout_count) {
    using enum Type;
    return {f64, f64, f64, f64, f64, f64, f64, f64, f64, i64, 1 + number % 2, 1 + number / 2 % 2, false, {}, true};
  }
  constexpr Extents flat_groups[] = {{1, 20}, {1, 128}, {1, 7}, {1, 64}};
  constexpr Extents square_groups[] = {{3, 5}, {8, 16}, {4, 8}, {2, 19}};
  constexpr Type wide_indices[] = {Type::i64, Type::u32, Type::u64};
  const auto type = [number](int offset) { return nth_type(4 * number + offset); };
  const int rank = 1 + number % 2;
  const bool grouped = number % 3 == 2;
  const Extents group = !grouped ? Extents{} : rank == 1 ? flat_groups[number / 6] : square_groups[number / 6];
  return {type(9),  type(3),
          type(7),  type(5),
          type(10), type(1),
          type(8),  type(2),
          type(6),  wide_indices[number / 3 % 3],
          rank,     1 + number / 2 % 2,
          grouped,  group};
}

}  // namespace differential
