// One call of a random kernel, as host data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "differential/tree.hpp"

namespace differential {

struct Position {
  int row = 0;
  int column = 0;
};

struct Grid {
  Type type = Type::i32;
  Extents extents;
  std::vector<Number> elements;

  Grid() = default;
  Grid(Extents shape, Number initial)
      : type(initial.type), extents(shape), elements(static_cast<std::size_t>(shape.size()), initial) {}

  Number& operator[](Position position) { return elements[offset_of(position)]; }
  const Number& operator[](Position position) const { return elements[offset_of(position)]; }

 private:
  [[nodiscard]] std::size_t offset_of(Position position) const {
    return static_cast<std::size_t>(std::int64_t{position.row} * extents.columns + position.column);
  }
};

struct Arguments {
  Position begin, end;  // The domain, which may be only part of the elementwise streams.
  Number uniform, small_uniform;
  Grid first_input, second_input, gather, scatter, in_out, output, digest;
};

/// The last instances are out of range too.
constexpr Extents scatter_extents(const Tree& tree, Extents streams) {
  const int places = (streams.rows - 1) * scatter_pitch + streams.columns - 2 * scatter_margin;
  const int kept = places < 0 ? 0 : places;
  return tree.slots_are_rows ? Extents{scatter_slots, kept} : Extents{kept, scatter_slots};
}

Arguments random_arguments(const Tree& tree, std::uint64_t seed);

/// Describes the elements that differ, or is empty.
std::string differences(const Tree& tree, const Arguments& before, const Arguments& expected, const Arguments& found);

}  // namespace differential
