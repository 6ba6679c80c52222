// Moves grids to and from streams on the default device.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "differential/arguments.hpp"
#include "differential/spelling.hpp"

namespace differential {

template <template <int> class Coordinates, int Rank>
Coordinates<Rank> on_axes([[maybe_unused]] int row, int column) {
  if constexpr (Rank == 1) {
    return Coordinates<1>(column);
  } else {
    return Coordinates<2>(row, column);
  }
}

// These use arrays, since a std::vector<bool> is not contiguous.
template <Type type, int Rank>
[[gnu::noinline]] sd::Stream<Native<type>, Rank> to_stream(const Grid& grid) {
  const std::size_t size = grid.elements.size();
  const auto elements = std::make_unique<Native<type>[]>(size);
  for (std::size_t position = 0; position < size; ++position) {
    elements[position] = to_native<Native<type>>(grid.elements[position]);
  }
  return {on_axes<sd::Shape, Rank>(grid.extents.rows, grid.extents.columns), std::span(elements.get(), size)};
}

template <class T, int Rank>
[[gnu::noinline]] void download(const sd::Stream<T, Rank>& stream, Grid& grid) {
  const auto elements = std::make_unique<T[]>(stream.size());
  stream.download(std::span(elements.get(), stream.size()));
  for (std::size_t position = 0; position < stream.size(); ++position) {
    grid.elements[position] = to_number(grid.type, elements[position]);
  }
}

}  // namespace differential
