// Sorts random words, alone and with their first positions as values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

// A further size at which a GPU has a target.
struct SortRow {
  const char* name;
  std::size_t count;
  bool has_values;
  double target;
};

inline constexpr SortRow sort_rows[] = {
    {"sort_keys_1k", 1 << 10, false, 0.8},  {"sort_keys_16k", 1 << 14, false, 0.8},
    {"sort_keys_1m", 1 << 20, false, 0.9},  {"sort_keys_4m", 1 << 22, false, 0.9},
    {"sort_keys_16m", 1 << 24, false, 0.9}, {"sort_keys_64m", 1 << 26, false, 0.9},
    {"sort_pairs_1m", 1 << 20, true, 0.85}, {"sort_pairs_16m", 1 << 24, true, 0.85}};

struct Sort {
  using Words = std::span<const std::uint32_t>;

  explicit Sort(const Trial& trial) : count(trial.size()) {}

  [[nodiscard]] Work work() const { return keys(count); }
  void check(Trial& trial, Words sorted) const;
  void check(Trial& trial, Words sorted, Words positions) const;

  std::size_t count;
  Words unsorted = random_words(count);
};

}  // namespace bench
