// Lists the sizes of a sweep.
#include "harness/sweep.hpp"

#include <algorithm>
#include <set>

namespace bench {
namespace {

constexpr std::size_t small_step_count = 4;

std::vector<std::size_t> steps_up_to(const Sweep& sweep, std::size_t limit) {
  std::vector<std::size_t> steps;
  for (std::size_t size = sweep.first; size <= std::min(sweep.last, limit); size *= sweep.factor) {
    steps.push_back(size);
  }
  return steps;
}

}  // namespace

std::vector<std::size_t> sizes_of(const Sweep& sweep, SizeChoice choice, const Place& place,
                                  std::span<const Place> all_places) {
  const std::size_t full = sweep.full.on(place);
  std::vector<std::size_t> steps = steps_up_to(sweep, full);
  if (choice == SizeChoice::full || steps.empty()) {
    return {full};
  }
  if (choice == SizeChoice::small) {
    return {steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(std::min(steps.size(), small_step_count))};
  }
  std::set<std::size_t> sizes(steps.begin(), steps.end());
  sizes.insert(full);
  for (const Place& other : all_places) {
    sizes.insert(std::min(sweep.full.on(other), full));
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace bench
