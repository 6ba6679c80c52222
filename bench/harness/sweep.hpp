// The sizes at which a workload runs.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/place.hpp"

namespace bench {

/// A size counts elements, so that of a square matrix is its side squared. Every device takes the same steps, from
/// `first` to `last`, but none goes beyond its own full size.
struct Sweep {
  PerKind<std::size_t> full{.gpu = 1 << 26, .cpu = 1 << 22, .software = 1 << 18};  ///< Where the targets apply.
  std::size_t first = 1 << 10;
  std::size_t last = 1 << 24;
  std::size_t factor = 4;
  bool slow = false;  ///< Whether the workload runs only with --slow.
};

/// For a workload that is about one size on every device.
constexpr Sweep only_at(std::size_t size) {
  return {.full = {size, size, size}, .first = size, .last = size};
}

enum class SizeChoice { sweep, full, small };

/// In rising order. A sweep takes in the full sizes of lesser devices, so that each has a figure to stand beside.
std::vector<std::size_t> sizes_of(const Sweep& sweep, SizeChoice choice, const Place& place,
                                  std::span<const Place> all_places);

}  // namespace bench
