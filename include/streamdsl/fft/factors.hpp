// Splits the lengths of transforms into factors.
#pragma once

#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

inline constexpr std::int64_t largest_prime_radix = 13;

struct Factors {
  int count = 0;
  std::int64_t at[32] = {};

  [[nodiscard]] const std::int64_t* begin() const { return at; }
  [[nodiscard]] const std::int64_t* end() const { return at + count; }
};

// Whether the butterflies have each of its primes.
inline bool is_smooth(std::int64_t length, std::int64_t largest_prime = largest_prime_radix) {
  for (std::int64_t prime = 2; prime <= largest_prime; ++prime) {
    while (length % prime == 0) {
      length /= prime;
    }
  }
  return length == 1;
}

// The least length from `length` on whose primes are 2, 3 and 5.
STREAMDSL_DETAIL_COLD inline std::int64_t next_smooth(std::int64_t length) {
  std::int64_t best = 2 * length;
  for (std::int64_t fives = 1; fives < best; fives *= 5) {
    for (std::int64_t odd = fives; odd < best; odd *= 3) {
      std::int64_t whole = odd;
      while (whole < length) {
        whole *= 2;
      }
      best = least(best, whole);
    }
  }
  return best;
}

// Sets `count` factors, falling and as even as can be. None exceeds `limit`, unless it is prime.
STREAMDSL_DETAIL_COLD inline bool split_into(std::int64_t length, int count, std::int64_t limit, std::int64_t ceiling,
                                             std::int64_t* factors) {
  const auto may_lead = [&](std::int64_t factor) {
    std::int64_t reach = 1;
    for (int number = 0; number < count && reach < length; ++number) {
      reach *= factor;
    }
    return reach >= length && length % factor == 0 && (factor <= limit || !is_smooth(factor, factor - 1));
  };
  for (factors[0] = count == 1 ? length : 2; factors[0] <= least(length, ceiling); ++factors[0]) {
    if (may_lead(factors[0]) &&
        (count == 1 || split_into(length / factors[0], count - 1, limit, factors[0], factors + 1))) {
      return true;
    }
  }
  return false;
}

// As few factors of a smooth length as can be.
STREAMDSL_DETAIL_COLD inline Factors split(std::int64_t length, std::int64_t limit) {
  Factors factors{1, {}};
  while (!split_into(length, factors.count, limit, most(limit, largest_prime_radix), factors.at)) {
    ++factors.count;
  }
  return factors;
}

}  // namespace streamdsl::detail
