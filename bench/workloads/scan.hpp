// Inclusive running sums, of words and of floats.
#pragma once

#include <concepts>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

template <class T>
struct Scan {
  explicit Scan(const Trial& trial) : count(trial.size()) {
    if constexpr (std::floating_point<T>) {
      x = random_whole_floats(count);
    } else {
      x = random_words(count);
    }
  }

  [[nodiscard]] Work work() const { return bytes(2 * x.size_bytes()).with_transfers(x.size_bytes(), x.size_bytes()); }
  void check(Trial& trial, std::span<const T> sums) const;

  std::size_t count;
  std::span<const T> x;
};

}  // namespace bench
