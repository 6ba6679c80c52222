// The two copies that lines of rows need most, on vectors.
#pragma once

#include <cstring>

#include "streamdsl/algorithm/common/cpu_reader.hpp"

namespace streamdsl::detail::cpu {

// Writes `count` copies of an element, and may go on for a vector. The element may be the first of them.
inline void repeat(std::byte* to, const std::byte* element, std::int64_t size, std::int64_t count) {
  if (size != 4 && size != 8) {
    copy_bytes(to, element, size);
    for (std::int64_t done = 1; done < count; done *= 2) {
      copy_bytes(to + done * size, to, least(done, count - done) * size);
    }
    return;
  }
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  std::memcpy(&low, element, 4);
  std::memcpy(&high, element + size - 4, 4);
  using Words [[gnu::vector_size(32)]] = std::uint32_t;
  const Words words{low, high, low, high, low, high, low, high};
  for (std::int64_t done = 0; done < count * size; done += std::int64_t{sizeof words}) {
    std::memcpy(to + done, &words, sizeof words);
  }
}

// Runs of four-byte neighbours, which start `step` bytes apart.
struct Runs {
  std::byte* first;
  std::int64_t step;

  [[nodiscard]] std::byte* at(std::int64_t run, std::int64_t item) const { return first + run * step + item * 4; }
};

// Item j of run i becomes item i of run j.
inline void transpose_words(Runs to, Runs from, std::int64_t runs, std::int64_t items) {
  using Four [[gnu::vector_size(16)]] = std::uint32_t;
  const auto load = [&](std::int64_t run, std::int64_t item) {
    Four four;
    std::memcpy(&four, from.at(run, item), sizeof four);
    return four;
  };
  const auto store = [&](std::int64_t run, std::int64_t item, Four four) {
    std::memcpy(to.at(run, item), &four, sizeof four);
  };
  const auto lower = [](Four a, Four b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
  const auto upper = [](Four a, Four b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
  // The last square on each side overlaps the one before, so each side must have four or more.
  const auto turn_square = [&](std::int64_t runs_done, std::int64_t items_done) {
    const std::int64_t run = least(runs_done, runs - 4);
    const std::int64_t item = least(items_done, items - 4);
    const Four rows[] = {load(run, item), load(run + 1, item), load(run + 2, item), load(run + 3, item)};
    const Four mixed[] = {lower(rows[0], rows[2]), lower(rows[1], rows[3]), upper(rows[0], rows[2]),
                          upper(rows[1], rows[3])};
    store(item, run, lower(mixed[0], mixed[1]));
    store(item + 1, run, upper(mixed[0], mixed[1]));
    store(item + 2, run, lower(mixed[2], mixed[3]));
    store(item + 3, run, upper(mixed[2], mixed[3]));
  };
  // The short runs are the rows in memory, which go fastest in order.
  for (std::int64_t outer = 0; outer < most(runs, items); outer += 4) {
    for (std::int64_t inner = 0; inner < least(runs, items); inner += 4) {
      turn_square(runs < items ? inner : outer, runs < items ? outer : inner);
    }
  }
}

}  // namespace streamdsl::detail::cpu
