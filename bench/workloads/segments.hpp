// Sums by segments of random lengths. The data and the results follow from formulas, so that the device makes the one
// and checks the other.
#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/work.hpp"

#if defined(__CUDACC__)
#define BENCH_SEGMENT_FORMULA __device__
#else
#define BENCH_SEGMENT_FORMULA constexpr
#endif

namespace bench {

struct Segments {
  static constexpr std::uint32_t means[] = {4, 1000, 1000000};

  Segments(std::size_t size, std::uint32_t wanted_mean)
      : mean(std::min(wanted_mean, static_cast<std::uint32_t>(size))),
        segments(static_cast<std::uint32_t>(size) / mean),
        count(segments * mean) {}

  // Each key, value and result has four bytes.
  [[nodiscard]] Work work(std::size_t for_each_element, std::size_t for_each_segment) const {
    return bytes(4 * (for_each_element * count + for_each_segment * segments));
  }

  std::uint32_t mean;
  std::uint32_t segments;
  std::uint32_t count;
};

// Lengths run from 1 to twice the mean.
BENCH_SEGMENT_FORMULA auto segment_start(auto segment, auto mean, auto segments) {
  const auto mixed = segment % segments * 0x9e3779b9u;
  return segment * mean + ((mixed ^ (mixed >> 15u)) * 0x85ebca6bu >> 8u) % mean;
}

BENCH_SEGMENT_FORMULA auto segment_of(auto element, auto mean, auto segments) {
  return element / mean - (element < segment_start(element / mean, mean, segments));
}

// Every third value is 1, and the others are 0.
BENCH_SEGMENT_FORMULA auto sum_between(auto first, auto last) {
  return (last + 2u) / 3u - (first + 2u) / 3u;
}

}  // namespace bench
