// The loop that finds the best of a block of scalars, without their positions.
#pragma once

#include "streamdsl/algorithm/common/fold_line.hpp"

namespace streamdsl::detail::cpu {

// Gives a number that is lower for a better value. Both zeros have the same, and NaN has the highest.
using BestStanding = std::uint64_t (*)(const std::byte* elements, std::int64_t count);

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

// The lowest number that `standing` gives to the bits of an element.
template <class Word>
STREAMDSL_DETAIL_INLINE Word least_standing(const std::byte* elements, std::int64_t count, const auto& standing) {
  constexpr std::int64_t size = sizeof(Word);
  constexpr std::int64_t width = vector_bytes / size;
  Native<Word> lowest = ~Native<Word>{};
  const auto take = [&](Native<Word> bits) { lowest = standing(bits) < lowest ? standing(bits) : lowest; };
  std::int64_t item = 0;
  for (; item + width <= count; item += width) {
    take(load<Native<Word>>(elements + item * size));
  }
  for (; item < count; ++item) {
    take(load<Word>(elements + item * size) + Native<Word>{});
  }
  Word found = lowest[0];
  for (int lane = 1; lane < width; ++lane) {
    found = lowest[lane] < found ? lowest[lane] : found;
  }
  return found;
}

template <std::integral T, bool Greatest>
std::uint64_t best_standing(const std::byte* elements, std::int64_t count) {
  constexpr Bits<T> sign = std::is_signed_v<T> ? Bits<T>{1} << (8 * sizeof(T) - 1) : 0;
  return least_standing<Bits<T>>(elements, count,
                                 [&](Native<Bits<T>> bits) { return bits ^ (Greatest ? ~sign : sign); });
}

template <std::floating_point T, bool Greatest>
std::uint64_t standing_by_bits(const std::byte* elements, std::int64_t count) {
  using Words = Native<Bits<T>>;
  return least_standing<Bits<T>>(elements, count, [&](Words bits) {
    constexpr Bits<T> sign = ir::ConstantFloat<T>::sign_bit;
    constexpr auto infinity = __builtin_bit_cast(Bits<T>, std::numeric_limits<T>::infinity());
    const Words magnitude = bits & ~sign;
    const Words negative = -(bits >> (8 * sizeof(T) - 1));
    const Words early = Greatest ? ~negative : negative;
    return magnitude > infinity ? ~Words{} : sign + (magnitude ^ early) - early;
  });
}

// A comparison of floats is one instruction, and passes over NaN. But a thread may take subnormal numbers for zero, so
// the bits decide unless the best is a normal number.
template <std::floating_point T, bool Greatest>
std::uint64_t best_standing(const std::byte* elements, std::int64_t count) {
  constexpr std::int64_t stretch = fold_chains * vector_bytes / std::int64_t{sizeof(T)};
  constexpr T worst = (Greatest ? -1 : 1) * std::numeric_limits<T>::infinity();
  const auto better = [&](auto best, auto next) { return (Greatest ? best < next : next < best) ? next : best; };
  if (count % stretch != 0) {
    return standing_by_bits<T, Greatest>(elements, count);
  }
  const Native<T> start = worst - Native<T>{};
  Native<T> running[fold_chains] = {start, start, start, start};
  for (const std::byte* next = elements; next != elements + count * std::int64_t{sizeof(T)};) {
    prefetch_beyond<sizeof running>(next);
#pragma GCC unroll 4
    for (Native<T>& chain : running) {
      chain = better(chain, load<Native<T>>(next));
      next += vector_bytes;
    }
  }
  const Native<T> joined = better(better(running[0], running[1]), better(running[2], running[3]));
  T best = worst;
  for (int lane = 0; lane < vector_bytes / int{sizeof(T)}; ++lane) {
    best = better(best, joined[lane]);
  }
  return __builtin_isnormal(best) ? standing_by_bits<T, Greatest>(reinterpret_cast<const std::byte*>(&best), 1)
                                  : standing_by_bits<T, Greatest>(elements, count);
}

STREAMDSL_DETAIL_END_NATIVE
}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
