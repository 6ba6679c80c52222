// Sorts with Highway's VQSort: on one thread, and on all after a pass that deals the keys into buckets.

// Without this, version 1.0 refuses the flags of the newest processors. The sort itself is in the compiled library.
#define HWY_COMPILE_ONLY_STATIC
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "harness/registry.hpp"
#include "workloads/sort.hpp"

namespace bench {
namespace {

template <class Item>
void vqsort(std::span<Item> items) {
#if !defined(__AVX512DQ__)
  // Highway picks its vectors at run time. Lower bits name wider ones.
  [[maybe_unused]] static const bool is_limited = (hwy::DisableTargets(HWY_AVX2 - 1), true);
#endif
  thread_local const hwy::Sorter sorter;
  sorter(items.data(), items.size(), hwy::SortAscending());
}

// The keys are uniform, so their top byte splits them evenly. The result is in `spare`.
template <class Item>
void vqsort_buckets(std::span<const Item> items, std::span<Item> spare) {
  constexpr int shift = 8 * sizeof(Item) - 8;
  using Places = std::array<std::size_t, 256>;
  std::vector<Places> places(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
  {
    Places own{};
#pragma omp for schedule(static) nowait
    for (std::size_t i = 0; i < items.size(); ++i) {
      ++own[items[i] >> shift];
    }
    Places& published = places[static_cast<std::size_t>(omp_get_thread_num())] = own;
#pragma omp barrier
#pragma omp single
    for (std::size_t bucket = 0, place = 0; bucket < own.size(); ++bucket) {
      for (Places& part : places) {
        place += std::exchange(part[bucket], place);
      }
    }
    own = published;
#pragma omp for schedule(static) nowait
    for (std::size_t i = 0; i < items.size(); ++i) {
      const std::size_t place = own[items[i] >> shift]++;
      __builtin_prefetch(spare.data() + std::min(place + 16, spare.size()), 1);
      spare[place] = items[i];
    }
#pragma omp barrier
#pragma omp for schedule(dynamic)
    for (std::size_t bucket = 0; bucket < own.size(); ++bucket) {
      const std::size_t end = bucket + 1 < own.size() ? places[0][bucket + 1] : spare.size();
      vqsort(spare.subspan(places[0][bucket], end - places[0][bucket]));
    }
  }
}

// Pairs are sorted as 64-bit numbers, with the position in the low half, which makes the sort stable.
template <class Item, bool InBuckets>
void sort_with_highway(Trial& trial) {
  constexpr bool has_positions = sizeof(Item) == 8;
  const Sort problem(trial);
  const std::span<Item> items = scratch<Item>(problem.count, 2);
  const std::span<Item> sorted = InBuckets ? scratch<Item>(problem.count, 3) : items;
  const auto restore = [&] {
#pragma omp parallel for simd schedule(static) if (parallel : InBuckets)
    for (std::size_t i = 0; i < problem.count; ++i) {
      items[i] = static_cast<Item>(has_positions ? std::uint64_t{problem.unsorted[i]} << 32 | i : problem.unsorted[i]);
    }
  };
  trial.measure_restoring(problem.work(), restore,
                          [&] { InBuckets ? vqsort_buckets<Item>(items, sorted) : vqsort(items); });
  if constexpr (has_positions) {
    const auto words = scratch<std::uint32_t>(problem.count, 0);
    const auto positions = scratch<std::uint32_t>(problem.count, 1);
    std::transform(sorted.begin(), sorted.end(), words.begin(), [](Item item) { return item >> 32; });
    std::copy(sorted.begin(), sorted.end(), positions.begin());
    problem.check(trial, words, positions);
  } else {
    problem.check(trial, sorted);
  }
}

const Peer vqsort_peers[] = {
    {"sort_keys_64k", "VQSort", sort_with_highway<std::uint32_t, false>, on_host, {.cpu = 0.9}},
    {"sort_keys_64k", "VQSort_in_buckets", sort_with_highway<std::uint32_t, true>, on_host, {.cpu = 0.9}},
    {"sort_keys", "VQSort", sort_with_highway<std::uint32_t, false>, on_host, {.cpu = 0.9}},
    {"sort_keys", "VQSort_in_buckets", sort_with_highway<std::uint32_t, true>, on_host, {.cpu = 0.9}},
    {"sort_pairs", "VQSort_in_buckets", sort_with_highway<std::uint64_t, true>, on_host, {.cpu = 0.9}}};

}  // namespace
}  // namespace bench
