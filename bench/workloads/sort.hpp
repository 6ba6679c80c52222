// Sorts random words, alone and with their first positions as values.
#pragma once

#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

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
