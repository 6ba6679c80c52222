// Sorts each segment. The threads share out the segments by their elements, and then all sort each large one.
#pragma once

#include "streamdsl/algorithm/sort/cpu.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t counted_segment = 64;  // Up to here, comparing all pairs beats a pass over the buckets.
}  // namespace tuning

struct SegmentList {
  const std::int32_t* bounds;  // Null for rows.
  std::int64_t row_length;
  std::int64_t count;

  [[nodiscard]] std::int64_t bound(std::int64_t number) const {
    return bounds != nullptr ? bounds[number] : number * row_length;
  }

  // The first segment that starts at or after the position, or `count`.
  [[nodiscard]] std::int64_t first_from(std::int64_t position) const {
    std::int64_t first = 0;
    for (std::int64_t last = count; first < last;) {
      const std::int64_t middle = (first + last) / 2;
      if (bound(middle) < position) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }
};

// Each pair that is out of order moves its two keys by one place. No branch depends on the keys.
template <class Items>
void sort_by_counting(const Items& items) {
  typename Items::Word keys[tuning::counted_segment];
  typename Items::Word ranks[tuning::counted_segment];
  int places[tuning::counted_segment];
  for (int item = 0; item < items.count; ++item) {
    keys[item] = items.keys[item];
    ranks[item] = Items::rank_of(keys[item]);
    int place = item;
    for (int earlier = 0; earlier < item; ++earlier) {
      const int swaps = ranks[earlier] > ranks[item] ? 1 : 0;
      places[earlier] += swaps;
      place -= swaps;
    }
    places[item] = place;
  }
  for (int item = 0; item < items.count; ++item) {
    items.keys[places[item]] = keys[item];
  }
}

template <Scalar Key>
void sort_segments(Backend& backend, const Written& keys, const Written& bounds, std::int64_t row_length,
                   Type /*key*/) {
  using Items = SortItems<Key, 0, SortOrder::ascending>;
  const std::int64_t size = keys.region.size();
  const SegmentList segments{host_pointer<std::int32_t>(bounds.region.address), row_length,
                             row_length != 0 ? size / row_length : bounds.region.size() - 1};
  const std::shared_ptr<Buffer> spare = backend.allocate(static_cast<std::uint64_t>(size) * sizeof(Key));
  const std::int64_t large = most(size / threads_for(size) / 2, 2 * tuning::parallel_elements);
  const auto sort_if = [&](bool is_large, std::int64_t number, std::int64_t spare_start) {
    const std::int64_t first = segments.bound(number);
    const std::int64_t length = segments.bound(number + 1) - first;
    const Items items{host_pointer<typename Items::Word>(keys.region.address) + first, nullptr, length};
    if (length <= tuning::counted_segment && !is_large) {
      sort_by_counting(items);
    } else if ((length >= large) == is_large) {
      const Items other{host_pointer<typename Items::Word>(spare->address()) + spare_start, nullptr, length};
      SortRange<Key, 0, SortOrder::ascending>{items, other, true}.sort_in_parallel();
    }
  };
  // The segments of a task all use the same spare memory, which so stays in the cache.
  const Schedule schedule{size, size >= tuning::parallel_elements / 4, true};
  in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    const std::int64_t start = segments.first_from(first);
    const std::int64_t end = segments.first_from(last);
    for (std::int64_t number = start; number < end; ++number) {
      sort_if(false, number, segments.bound(start));
    }
  });
  // Of the segments that start within so many elements, only the last can be large.
  for (std::int64_t first = 0; first < size; first += large) {
    const std::int64_t end = segments.first_from(first + large);
    if (end != segments.first_from(first)) {
      sort_if(true, end - 1, 0);
    }
  }
}

}  // namespace streamdsl::detail::cpu
