// A stable radix sort. It splits the keys by their highest differing digit until a bucket fits in the cache, and
// sorts that from its lowest digit up.
#pragma once

#include <bit>
#include <memory>

#include "streamdsl/algorithm/sort/items.hpp"
#include "streamdsl/backend/primitive.hpp"

namespace streamdsl::detail::cpu {

// Turns the counts of consecutive parts into the place where each part's share of each bucket starts.
inline void place_buckets(Buckets* parts, std::int64_t part_count) {
  std::uint32_t place = 0;
  for (int bucket = 0; bucket < bucket_count; ++bucket) {
    for (std::int64_t part = 0; part < part_count; ++part) {
      place += std::exchange(parts[part].at[bucket], place);
    }
  }
}

// A range of items, which each pass moves between the caller's memory and a spare copy.
template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
struct SortRange {
  using Items = SortItems<Key, ValueBytes, Order>;

  Items items;
  Items other;
  bool at_home;  // Whether `items` is the caller's memory, where they must end up.

  // Buckets too large for one thread are split by all of them in turn. The threads then share out the rest.
  void sort_in_parallel() const {
    const std::int64_t thin_parts = threads_for(items.count * tuning::sort_weight);
    const std::int64_t parts = thin_parts >= tuning::least_thin_parts ? thin_parts : threads_for(items.count);
    if (parts == 1) {
      sort();
      return;
    }
    const KeySurvey survey = survey_in_parallel(parts);
    if (survey.sorted) {
      for_parts(parts, [&](std::int64_t /*part*/, const SortRange& range) { range.go_home(); });
      return;
    }
    const Buckets ends = split_in_parallel(parts, top_shift(survey));
    const auto is_large = [&](const SortRange& range) {
      return range.items.count >= most(items.count / parts / 2, 2 * tuning::parallel_elements);
    };
    in_parallel({bucket_count, true, true}, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
      for (std::int64_t number = first; number < last; ++number) {
        if (!is_large(bucket(ends, number))) {
          bucket(ends, number).sort();
        }
      }
    });
    for (int number = 0; number < bucket_count; ++number) {
      if (is_large(bucket(ends, number))) {
        bucket(ends, number).sort_in_parallel();
      }
    }
  }

 private:
  static int top_shift(const KeySurvey& survey) {
    return static_cast<int>(most(0, 64 - std::countl_zero(survey.differing) - tuning::digit_bits));
  }

  // Of the items once they are distributed.
  [[nodiscard]] SortRange bucket(const Buckets& ends, std::int64_t number) const {
    const std::int64_t first = number == 0 ? 0 : ends.at[number - 1];
    return {other.slice(first, ends.at[number]), items.slice(first, ends.at[number]), !at_home};
  }

  [[nodiscard]] bool fits_cache() const {
    return items.count * std::int64_t{sizeof(Key) + ValueBytes} <= tuning::cached_sort_bytes;
  }

  void go_home() const {
    if (!at_home) {
      items.copy_to(other);
    }
  }

  template <class Work>
  void for_parts(std::int64_t parts, const Work& work) const {
    in_parallel({parts, true}, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
      for (std::int64_t part = first; part < last; ++part) {
        const std::int64_t begin = items.count * part / parts;
        const std::int64_t end = items.count * (part + 1) / parts;
        work(part, SortRange{items.slice(begin, end), other.slice(begin, end), at_home});
      }
    });
  }

  // Each part also looks at the last key of the one before.
  [[nodiscard]] KeySurvey survey_in_parallel(std::int64_t parts) const {
    KeySurvey whole;
    for_parts(parts, [&](std::int64_t part, const SortRange& range) {
      const KeySurvey survey = range.items.slice(part == 0 ? 0 : -1, range.items.count).survey();
      __atomic_fetch_or(&whole.differing, survey.differing, __ATOMIC_RELAXED);
      if (!survey.sorted) {
        __atomic_store_n(&whole.sorted, false, __ATOMIC_RELAXED);
      }
    });
    return whole;
  }

  // Returns where each bucket ends.
  [[nodiscard]] Buckets split_in_parallel(std::int64_t parts, int shift) const {
    const Scratch tables(parts * std::int64_t{sizeof(Buckets)});
    auto* const places = reinterpret_cast<Buckets*>(tables.data());
    for_parts(parts, [&](std::int64_t part, const SortRange& range) { range.items.count_digits(shift, places[part]); });
    place_buckets(places, parts);
    for_parts(parts, [&](std::int64_t part, const SortRange& range) {
      range.items.distribute_by_lines(other, shift, places[part]);
    });
    return places[parts - 1];
  }

  [[gnu::noinline]] Buckets split(int shift) const {
    Buckets places;
    items.count_digits(shift, places);
    place_buckets(&places, 1);
    if (fits_cache()) {
      items.distribute(other, shift, places);
    } else {
      items.distribute_by_lines(other, shift, places);
    }
    return places;
  }

  [[gnu::noinline]] void sort() const {
    if (items.count <= tuning::insertion_count) {
      items.insert_into(at_home ? items : other);
      return;
    }
    const KeySurvey survey = items.survey();
    if (survey.sorted) {
      go_home();
    } else if (fits_cache() && top_shift(survey) - std::countr_zero(survey.differing) <=
                                   (tuning::cached_sort_digits - 1) * tuning::digit_bits) {
      sort_upwards(survey.differing);
    } else {
      const Buckets ends = split(top_shift(survey));
      for (int number = 0; number < bucket_count; ++number) {
        bucket(ends, number).sort();
      }
    }
  }

  void sort_upwards(std::uint64_t differing) const {
    SortRange range = *this;
    while (differing != 0) {
      const int shift = std::countr_zero(differing);
      range.split(shift);
      range = {range.other, range.items, !range.at_home};
      differing &= ~(std::uint64_t{bucket_count - 1} << shift);
    }
    range.go_home();
  }
};

// Sorts in place. With `ValueBytes` of 4 or 8, the values move with their keys.
template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
void sort(Backend& backend, const Written& keys, const Written& values, int /*key_bytes*/) {
  static_assert(ValueBytes == 0 || ValueBytes == 4 || ValueBytes == 8);
  using Items = SortItems<Key, ValueBytes, Order>;
  const std::int64_t count = keys.region.size();
  const auto items_at = [count](std::uint64_t key_address, std::uint64_t value_address) {
    return Items{host_pointer<typename Items::Word>(key_address), host_pointer<typename Items::Value>(value_address),
                 count};
  };
  const auto key_bytes = static_cast<std::uint64_t>(aligned(count * std::int64_t{sizeof(Key)}));
  const std::shared_ptr<Buffer> spare = backend.allocate(key_bytes + static_cast<std::uint64_t>(count) * ValueBytes);
  SortRange<Key, ValueBytes, Order>{items_at(keys.region.address, values.region.address),
                                    items_at(spare->address(), spare->address() + key_bytes), true}
      .sort_in_parallel();
}

}  // namespace streamdsl::detail::cpu
