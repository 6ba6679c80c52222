// Copies a small box between a stream, whose axes may lie in any order, and a packed buffer.
#pragma once

#include "streamdsl/backend/tiling.hpp"
#include "streamdsl/runtime/cpu/staging.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t shortest_run = 8;
inline constexpr std::int64_t rows_ahead = 8;  // A tile's rows are too short for the hardware to prefetch.
}  // namespace tuning

// The last two axes of a region. Steps are in bytes.
struct Plane {
  std::byte* first;
  std::int64_t row_step;
  std::int64_t column_step;

  Plane(const Region& region, const Axes& corner)
      : first(host_pointer<std::byte>(region.address_of(corner))),
        row_step(region.strides[corner.rank - 2] * region.element_size),
        column_step(region.strides[corner.rank - 1] * region.element_size) {}

  [[nodiscard]] std::byte* at(std::int64_t row, std::int64_t column = 0) const {
    return first + row * row_step + column * column_step;
  }
};

// Four runs of four words become the four columns of that square.
inline void turn_words(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step) {
  using Words [[gnu::vector_size(16)]] = std::uint32_t;
  const auto load = [&](int run) {
    Words words;
    std::memcpy(&words, from + run * from_step, sizeof words);
    return words;
  };
  const auto low = [](Words a, Words b) -> Words { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
  const auto high = [](Words a, Words b) -> Words { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
  const auto store = [&](int run, Words words) { std::memcpy(to + run * to_step, &words, sizeof words); };
  const Words a = low(load(0), load(2));
  const Words b = low(load(1), load(3));
  const Words c = high(load(0), load(2));
  const Words d = high(load(1), load(3));
  store(0, low(a, b));
  store(1, high(a, b));
  store(2, low(c, d));
  store(3, high(c, d));
}

[[gnu::noinline]] inline void stage_plane(Direction direction, Plane spaced, Plane packed, std::int64_t rows,
                                          std::int64_t columns, std::int64_t size) {
  const bool reads = direction == Direction::from_region;
  const Plane to = reads ? packed : spaced;
  const Plane from = reads ? spaced : packed;
  const bool turns = reads && size == 4 && from.column_step == 4 && to.row_step == 4;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t byte = 0; spaced.column_step == size && row + tuning::rows_ahead < rows && byte < columns * size;
         byte += tuning::cache_line_bytes) {
      __builtin_prefetch(spaced.at(row + tuning::rows_ahead) + byte);
    }
    const std::int64_t turned = turns && row < rows / 4 * 4 ? columns / 4 * 4 : 0;
    for (std::int64_t column = 0; row % 4 == 0 && column < turned; column += 4) {
      turn_words(to.at(row, column), to.column_step, from.at(row, column), from.row_step);
    }
    if (turned < columns) {
      copy_run(to.at(row, turned), to.column_step, from.at(row, turned), from.column_step, columns - turned, size);
    }
  }
}

// Columns follow the stream's fastest axis that is not too short, and rows the longest of the others.
[[gnu::noinline]] inline void stage_box(Direction direction, const Region& part, const Region& packed) {
  Axes order = memory_order(part);
  const int last = order.rank - 1;
  for (int place = last - 1; place >= 0 && part.extents.values[order[last]] < tuning::shortest_run; --place) {
    std::swap(order[place], order[last]);
  }
  for (int place = 0; place < last - 1; ++place) {
    if (part.extents.values[order[place]] > part.extents.values[order[last - 1]]) {
      std::swap(order[place], order[last - 1]);
    }
  }
  const Region spaced = part.permuted(order);
  const Region dense = packed.permuted(order);
  Axes planes = spaced.extents;
  planes[last - 1] = planes[last] = 1;
  Axes corner = Axes::filled(order.rank, 0);
  for (std::int64_t left = planes.product(); left > 0; --left, next_row(corner, planes)) {
    stage_plane(direction, {spaced, corner}, {dense, corner}, spaced.extents[last - 1], spaced.extents[last],
                part.element_size);
  }
}

}  // namespace streamdsl::detail::cpu
