// Keeps a random half of some words, in order, and tells the host how many they are.
#pragma once

#include <cstdint>
#include <span>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Filter {
  static constexpr std::uint32_t limit = 1u << 31;  ///< The words below it are kept.

  explicit Filter(const Trial& trial) : count(trial.size()) {}

  [[nodiscard]] Work work() const {
    return bytes(x.size_bytes() * 3 / 2).with_transfers(x.size_bytes(), x.size_bytes() / 2);
  }
  void check(Trial& trial, std::span<const std::uint32_t> kept) const;

  std::size_t count;
  std::span<const std::uint32_t> x = random_words(count);
};

}  // namespace bench
