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
};

STREAMDSL_DETAIL_INLINE void transpose_square(Runs to, Runs from) {
  using Four [[gnu::vector_size(16)]] = std::uint32_t;
  const auto load = [&](std::int64_t run) {
    Four four;
    std::memcpy(&four, from.first + run * from.step, sizeof four);
    return four;
  };
  const auto store = [&](std::int64_t run, Four four) { std::memcpy(to.first + run * to.step, &four, sizeof four); };
  const auto lower = [](Four a, Four b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
  const auto upper = [](Four a, Four b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
  const Four rows[] = {load(0), load(1), load(2), load(3)};
  const Four mixed[] = {lower(rows[0], rows[2]), lower(rows[1], rows[3]), upper(rows[0], rows[2]),
                        upper(rows[1], rows[3])};
  store(0, lower(mixed[0], mixed[1]));
  store(1, upper(mixed[0], mixed[1]));
  store(2, lower(mixed[2], mixed[3]));
  store(3, upper(mixed[2], mixed[3]));
}

// Item j of run i becomes item i of run j. The last square on each side overlaps the one before, so each side must have
// four or more.
[[gnu::noinline]] inline void transpose_words(Runs to, Runs from, std::int64_t runs, std::int64_t items) {
  const auto turn = [&](std::int64_t run, std::int64_t item) __attribute__((always_inline)) {
    transpose_square({to.first + item * to.step + run * 4, to.step},
                     {from.first + run * from.step + item * 4, from.step});
  };
  // The short runs are the rows in memory, which go fastest in order.
  for (std::int64_t done = 0; runs < items && done < items; done += 4) {
    const std::int64_t item = least(done, items - 4);
    for (std::int64_t run = 0; run < runs - 4; run += 4) {
      turn(run, item);
    }
    turn(runs - 4, item);
  }
  for (std::int64_t done = 0; runs >= items && done < runs; done += 4) {
    const std::int64_t run = least(done, runs - 4);
    for (std::int64_t item = 0; item < items - 4; item += 4) {
      turn(run, item);
    }
    turn(run, items - 4);
  }
}

}  // namespace streamdsl::detail::cpu
