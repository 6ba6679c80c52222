// Sorts random words by a comparator, alone and with their first positions as values.
#pragma once

#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct MergeSort {
  using Words = std::span<const std::uint32_t>;

  // Words are compared with these bits flipped.
  static constexpr std::uint32_t mask = 0x55555555;

  explicit MergeSort(const Trial& trial) : unsorted(random_words(trial.size())) {}

  [[nodiscard]] Work work() const { return keys(unsorted.size()); }
  void check(Trial& trial, Words sorted) const;
  void check(Trial& trial, Words sorted, Words positions) const;

  Words unsorted;
};

}  // namespace bench
