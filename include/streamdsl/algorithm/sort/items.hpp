// A run of keys with their values, and the passes over it that a radix sort is made of.
#pragma once

#include <cstring>
#include <limits>

#include "streamdsl/algorithm/sort/order.hpp"
#include "streamdsl/core/scalar.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr int digit_bits = 8;
inline constexpr std::int64_t insertion_count = 32;         // Up to here, insertion beats a pass over the buckets.
inline constexpr std::int64_t cached_sort_bytes = 1 << 20;  // Up to here, a sort starts from the lowest digit,
inline constexpr int cached_sort_digits = 4;                // if no more than this many differ.
inline constexpr std::int64_t bucket_line_bytes = 128;      // What a bucket gathers before it writes to memory.
inline constexpr std::int64_t sort_weight = 8;       // A key is the work of this many elements of another algorithm.
inline constexpr std::int64_t least_thin_parts = 4;  // Fewer threads do not repay the cost of small buckets.
}  // namespace tuning

inline constexpr int bucket_count = 1 << tuning::digit_bits;

// A number for each value of a digit. A stream of rank 1 has fewer than 2^31 elements.
struct Buckets {
  std::uint32_t at[bucket_count];
};

struct KeySurvey {
  std::uint64_t differing = 0;  // The bits in which some two ranks differ.
  bool sorted = true;
};

template <Scalar Key, std::size_t ValueBytes, SortOrder Order>
struct SortItems {
  // Keys move as integers, which keeps every bit of a NaN.
  using Word = std::conditional_t<sizeof(Key) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(Key) == 2, std::uint16_t, Bits<Key>>>;
  using Value = std::conditional_t<ValueBytes == 8, std::uint64_t, std::uint32_t>;
  static constexpr bool has_values = ValueBytes != 0;

  Word* keys;
  Value* values;
  std::int64_t count;

  // An unsigned number that orders as the key does. The two zeros have one rank, and all NaNs have the last.
  STREAMDSL_DETAIL_INLINE static Word rank_of(Word key) {
    constexpr int top = 8 * sizeof(Word) - 1;
    constexpr Word sign = Word{1} << top;
    constexpr Word flipped = Order == SortOrder::descending ? std::numeric_limits<Word>::max() : 0;
    if constexpr (std::floating_point<Widened<Key>>) {
      constexpr auto infinity = __builtin_bit_cast(Word, std::numeric_limits<Key>::infinity());
      const Word magnitude = key & (sign - 1);
      const auto early = static_cast<Word>(0 - (static_cast<Word>(key ^ flipped) >> top));
      return static_cast<Word>((sign + (magnitude ^ early) - early) | (0 - Word{magnitude > infinity}));
    } else if constexpr (std::same_as<Key, bool>) {
      return (key != 0) == (Order == SortOrder::ascending);
    } else {
      return static_cast<Word>(key ^ flipped ^ (std::is_signed_v<Key> ? sign : 0));
    }
  }

  STREAMDSL_DETAIL_INLINE static std::size_t digit_of(Word key, int shift) {
    return static_cast<std::size_t>(rank_of(key) >> shift) % bucket_count;
  }

  [[nodiscard]] SortItems slice(std::int64_t first, std::int64_t last) const {
    return {keys + first, has_values ? values + first : nullptr, last - first};
  }

  STREAMDSL_DETAIL_INLINE void set(std::int64_t place, Word key, const SortItems& from, std::int64_t item) const {
    keys[place] = key;
    if constexpr (has_values) {
      values[place] = from.values[item];
    }
  }

  STREAMDSL_DETAIL_INLINE void copy_to(const SortItems& to) const {
    std::memcpy(to.keys, keys, static_cast<std::size_t>(count) * sizeof(Word));
    if constexpr (has_values) {
      std::memcpy(to.values, values, static_cast<std::size_t>(count) * ValueBytes);
    }
  }

  // Asks for the items that are about to be written.
  STREAMDSL_DETAIL_INLINE void prefetch(std::int64_t first, std::int64_t length) const {
    constexpr std::int64_t step = tuning::cache_line_bytes / most(sizeof(Word), ValueBytes);
    for (std::int64_t item = first; item < least(first + length, count); item += step) {
      __builtin_prefetch(keys + item, 1);
      if constexpr (has_values) {
        __builtin_prefetch(values + item, 1);
      }
    }
  }

  [[nodiscard]] KeySurvey survey() const {
    Word differing = 0;
    Word descents = 0;
    const Word* const words = keys;
    const std::int64_t end = count;
// clang vectorises it unasked, and would warn wherever it could not.
#if defined(_OPENMP) && !defined(__clang__)
#pragma omp simd reduction(| : differing, descents)
#endif
    for (std::int64_t item = 1; item < end; ++item) {
      const Word before = rank_of(words[item - 1]);
      const Word rank = rank_of(words[item]);
      differing |= static_cast<Word>(before ^ rank);
      descents |= Word{rank < before};
    }
    return {differing, descents == 0};
  }

  // Two tables take turns, so that equal neighbours wait less for each other.
  void count_digits(int shift, Buckets& counts) const {
    Buckets odd{};
    counts = {};
    const SortItems from = *this;
    for (std::int64_t item = 1; item < from.count; item += 2) {
      ++counts.at[digit_of(from.keys[item - 1], shift)];
      ++odd.at[digit_of(from.keys[item], shift)];
    }
    odd.at[digit_of(keys[count - 1], shift)] += static_cast<std::uint32_t>(count % 2);
    for (int bucket = 0; bucket < bucket_count; ++bucket) {
      counts.at[bucket] += odd.at[bucket];
    }
  }

  // Moves each item to the next place of its bucket.
  void distribute(const SortItems to, int shift, Buckets& places) const {
    const SortItems from = *this;
#pragma GCC unroll 4
    for (std::int64_t item = 0; item < from.count; ++item) {
      const Word key = from.keys[item];
      to.set(places.at[digit_of(key, shift)]++, key, from, item);
    }
  }

  // The same, for items beyond the cache. Buckets that lie a power of two apart would evict each other's half-written
  // lines, so each gathers whole lines first.
  [[gnu::noinline]] void distribute_by_lines(const SortItems to, int shift, Buckets& places) const {
    constexpr std::int64_t line = tuning::bucket_line_bytes / most(sizeof(Word), ValueBytes);
    Word line_keys[bucket_count * line];
    Value line_values[has_values ? bucket_count * line : 1];
    const SortItems lines{line_keys, line_values, bucket_count * line};
    const SortItems from = *this;
    const Buckets starts = places;
    Buckets next = places;
    const auto flush = [&](std::size_t bucket, std::int64_t first, std::int64_t length) __attribute__((always_inline)) {
      const std::int64_t slot = static_cast<std::int64_t>(bucket) * line + first % line;
      lines.slice(slot, slot + length).copy_to(to.slice(first, first + length));
    };
    for (std::int64_t item = 0; item < from.count; ++item) {
      const Word key = from.keys[item];
      const std::size_t bucket = digit_of(key, shift);
      const std::int64_t place = next.at[bucket]++;
      lines.set(static_cast<std::int64_t>(bucket) * line + place % line, key, from, item);
      if (__builtin_expect((place + 1) % line == 0, 0)) {
        if (place + 1 - line >= starts.at[bucket]) {
          flush(bucket, place + 1 - line, line);
        } else {
          flush(bucket, starts.at[bucket], place + 1 - starts.at[bucket]);
        }
        to.prefetch(place + 1, line);
      }
    }
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
      const std::int64_t first = most(starts.at[bucket], next.at[bucket] / line * line);
      flush(bucket, first, next.at[bucket] - first);
    }
    places = next;
  }

  // Sorts by insertion. `to` may be these very items.
  void insert_into(const SortItems to) const {
    for (std::int64_t item = 0; item < count; ++item) {
      Word key = keys[item];
      Value value = has_values ? values[item] : 0;
      std::int64_t place = item;
      for (; place > 0 && rank_of(key) < rank_of(to.keys[place - 1]); --place) {
        to.set(place, to.keys[place - 1], to, place - 1);
      }
      to.set(place, key, {&key, &value, 1}, 0);
    }
  }
};

}  // namespace streamdsl::detail::cpu
