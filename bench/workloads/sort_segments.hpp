// Sorts the segments of random floats: rows of one length, or segments whose lengths vary from 0 to twice that.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct SegmentShape {
  int length;
  bool varies;

  [[nodiscard]] std::string name() const {
    return (varies ? "sort_segments_" : "sort_along_") + std::to_string(length);
  }
};

template <SegmentShape shape>
struct AtShape {};

/// Calls `visit` with each shape that is measured. The result lets a file do so at namespace scope.
template <class Visitor>
bool for_each_segment_shape(const Visitor& visit) {
  const auto both = [&]<int... lengths>(std::integer_sequence<int, lengths...>) {
    (visit(AtShape<SegmentShape{lengths, false}>{}), ...);
    (visit(AtShape<SegmentShape{lengths, true}>{}), ...);
  };
  both(std::integer_sequence<int, 4, 32, 1000, 32'768, 1'000'000>{});
  return true;
}

struct SortSegments {
  SortSegments(const Trial& trial, SegmentShape shape);

  [[nodiscard]] Work work() const { return keys(count); }
  [[nodiscard]] int segments() const { return static_cast<int>(offsets.size()) - 1; }
  void check(Trial& trial, std::span<const float> sorted) const;

  std::size_t length;
  std::size_t count;
  std::span<const float> unsorted;
  std::vector<int> offsets{0};
};

}  // namespace bench
