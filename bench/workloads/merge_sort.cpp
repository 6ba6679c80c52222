// Sorts by a comparator, in the library and in the standard library.
#include <algorithm>

#include "harness/bench.hpp"
#include "workloads/merge_sort.hpp"

namespace bench {
namespace {

constexpr auto by_rank = [](auto left, auto right) { return (left ^ MergeSort::mask) < (right ^ MergeSort::mask); };

void merge_sort_keys(Trial& trial) {
  const MergeSort problem(trial);
  const sd::Stream<std::uint32_t> unsorted(problem.unsorted, device_of(trial));
  sd::Stream<std::uint32_t> words = unsorted;
  const auto restore = [&] { words = unsorted; };
  trial.measure_restoring(problem.work(), restore, [&] { sd::sort(words, by_rank); });
  problem.check(trial, fetch(words));
}

void merge_sort_pairs(Trial& trial) {
  const MergeSort problem(trial);
  const sd::Stream<std::uint32_t> unsorted(problem.unsorted, device_of(trial));
  sd::Stream<std::uint32_t> words = unsorted;
  sd::Stream<std::uint32_t> positions = unsorted;
  const auto restore = [&] {
    words = unsorted;
    positions = sd::iota<std::uint32_t>(trial.size());
  };
  trial.measure_restoring(problem.work(), restore, [&] { sd::sort_by_key(words, positions, by_rank); });
  problem.check(trial, fetch(words, 0), fetch(positions, 1));
}

void stable_sort_keys(Trial& trial) {
  const MergeSort problem(trial);
  const auto words = scratch<std::uint32_t>(trial.size());
  std::copy(problem.unsorted.begin(), problem.unsorted.end(), words.begin());
  trial.measure_once(problem.work(), [&] { std::stable_sort(words.begin(), words.end(), by_rank); });
  problem.check(trial, words);
}

// The same for any order of the same words.
std::uint64_t sum_of_hashes(MergeSort::Words words) {
  std::uint64_t total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total)
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t bits = words[i] * 0x9e3779b97f4a7c15;
    total += (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  }
  return total;
}

constexpr Sweep merge_sort_sweep{.full = {.gpu = 1 << 26, .cpu = 1 << 24, .software = 1 << 16}, .factor = 16};

const Workload merge_keys_workload("merge_sort_keys", merge_sort_keys, merge_sort_sweep);
const Workload merge_pairs_workload("merge_sort_pairs", merge_sort_pairs, merge_sort_sweep);
const Peer stable_sort_peer("merge_sort_keys", "std::stable_sort", stable_sort_keys, on_host);

}  // namespace

void MergeSort::check(Trial& trial, Words sorted) const {
  trial.check(count_failures(sorted.size() - 1, [&](std::size_t i) { return !by_rank(sorted[i + 1], sorted[i]); }));
  trial.check(sum_of_hashes(sorted) == sum_of_hashes(unsorted) ? 0 : 1);
}

// Pairs that all come from the input, and that strictly rise, are the whole input in its one stable order.
void MergeSort::check(Trial& trial, Words sorted, Words positions) const {
  const auto pair_at = [&](std::size_t i) { return std::pair(sorted[i] ^ mask, positions[i]); };
  trial.check(count_failures(sorted.size(), [&](std::size_t i) {
    return positions[i] < unsorted.size() && unsorted[positions[i]] == sorted[i];
  }));
  trial.check(count_failures(sorted.size() - 1, [&](std::size_t i) { return pair_at(i) < pair_at(i + 1); }));
}

}  // namespace bench
