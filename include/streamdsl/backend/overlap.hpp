// Whether two regions share a byte. It is exact, so interleaved columns of one matrix count as disjoint.
#pragma once

#include <utility>

#include "streamdsl/backend/region.hpp"

namespace streamdsl::detail {

// A run of bytes, repeated along axes whose steps fall from first to last.
struct Pattern {
  int rank = 0;
  std::int64_t counts[max_rank] = {};
  std::int64_t steps[max_rank] = {};
  std::int64_t run = 0;

  STREAMDSL_DETAIL_COLD explicit Pattern(const Region& region) : run(region.element_size) {
    for (int axis = 0; axis < region.extents.rank; ++axis) {
      if (region.spacing(axis) != 0) {
        insert(region.extents[axis], region.spacing(axis) * region.element_size);
      }
    }
    while (rank > 0 && steps[rank - 1] == run) {
      run *= counts[--rank];
    }
  }

  // The bytes spanned by the axes from `level` on.
  [[nodiscard]] std::int64_t reach(int level) const {
    std::int64_t bytes = run;
    for (int axis = level; axis < rank; ++axis) {
      bytes += (counts[axis] - 1) * steps[axis];
    }
    return bytes;
  }

  // The greatest common divisor of `divisor` and the steps from `level` on.
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t period(int level, std::int64_t divisor) const {
    for (int axis = level; axis < rank; ++axis) {
      for (std::int64_t rest = steps[axis]; rest != 0;) {
        divisor = std::exchange(rest, divisor % rest);
      }
    }
    return divisor;
  }

 private:
  STREAMDSL_DETAIL_COLD void insert(std::int64_t count, std::int64_t step) {
    int level = rank++;
    for (; level > 0 && steps[level - 1] < step; --level) {
      counts[level] = counts[level - 1];
      steps[level] = steps[level - 1];
    }
    counts[level] = count;
    steps[level] = step;
  }
};

// Compares the axes of `a` from level i with those of `b` from level j, when b starts `shift` bytes after a.
STREAMDSL_DETAIL_COLD inline bool patterns_meet(const Pattern& a, int i, const Pattern& b, int j, std::int64_t shift) {
  if (shift >= a.reach(i) || -shift >= b.reach(j)) {
    return false;
  }
  if (i == a.rank && j == b.rank) {
    return true;
  }
  if (i == a.rank || (j < b.rank && b.steps[j] > a.steps[i])) {
    return patterns_meet(b, j, a, i, -shift);
  }
  // Without this, telling every second element from every fourth of the others would visit them all.
  const std::int64_t period = a.period(i, b.period(j, 0));
  if (const std::int64_t phase = (shift % period + period) % period; phase >= a.run && phase + b.run <= period) {
    return false;
  }
  // With equal steps only the difference of the two indices matters, so both axes go at once.
  const std::int64_t step = a.steps[i];
  const bool paired = j < b.rank && b.steps[j] == step;
  const int next = paired ? j + 1 : j;
  const std::int64_t first = most(paired ? 1 - b.counts[j] : 0, (shift - a.reach(i + 1)) / step - 1);
  const std::int64_t last = least(a.counts[i] - 1, (shift + b.reach(next)) / step + 1);
  for (std::int64_t index = first; index <= last; ++index) {
    if (patterns_meet(a, i + 1, b, next, shift - index * step)) {
      return true;
    }
  }
  return false;
}

STREAMDSL_DETAIL_COLD inline bool overlap(const Region& a, const Region& b) {
  if (a.size() == 0 || b.size() == 0 || a.end_address() <= b.begin_address() || b.end_address() <= a.begin_address()) {
    return false;
  }
  return patterns_meet(Pattern(a), 0, Pattern(b), 0, static_cast<std::int64_t>(b.begin_address() - a.begin_address()));
}

// Whether it holds every byte from its lowest to its highest, in whatever order.
inline bool is_gapless(const Region& region) {
  return Pattern(region).rank == 0;
}

}  // namespace streamdsl::detail
