// Sorting, in the library and in the standard library.
#include "workloads/sort.hpp"

#include <algorithm>
#include <utility>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;

// The same for any order of the same words.
std::uint64_t fingerprint(Sort::Words words) {
  std::uint64_t total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total)
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t bits = words[i] * 0x9e3779b97f4a7c15;
    total += (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  }
  return total;
}

void keys_with_streamdsl(Trial& trial) {
  const Sort problem(trial);
  const sd::Stream<Word> unsorted(problem.unsorted, device_of(trial));
  sd::Stream<Word> words(problem.count, device_of(trial));
  const auto restore = [&] { words = unsorted; };
  const Work work = problem.work().with_transfers(problem.unsorted.size_bytes(), problem.unsorted.size_bytes());
  trial.measure_restoring(work, restore, [&] { sd::sort(words); });
  problem.check(trial, fetch(words));
}

void pairs_with_streamdsl(Trial& trial) {
  const Sort problem(trial);
  const sd::Stream<Word> unsorted(problem.unsorted, device_of(trial));
  sd::Stream<Word> words(problem.count, device_of(trial));
  sd::Stream<Word> positions(problem.count, device_of(trial));
  const auto restore = [&] {
    words = unsorted;
    positions = sd::iota<Word>(problem.count);
  };
  const std::size_t pair_bytes = 2 * problem.unsorted.size_bytes();
  const Work work = problem.work().with_transfers(pair_bytes, pair_bytes);
  trial.measure_restoring(work, restore, [&] { sd::sort_by_key(words, positions); });
  problem.check(trial, fetch(words, 0), fetch(positions, 1));
}

// Equal keys cannot be told apart, so the sort need not be a stable one.
void keys_with_standard_library(Trial& trial) {
  const Sort problem(trial);
  const auto words = scratch<Word>(problem.count);
  std::copy(problem.unsorted.begin(), problem.unsorted.end(), words.begin());
  trial.measure_once(problem.work(), [&] { std::sort(words.begin(), words.end()); });
  problem.check(trial, words);
}

void pairs_with_standard_library(Trial& trial) {
  struct Pair {
    Word key;
    Word position;
  };
  const Sort problem(trial);
  const auto pairs = scratch<Pair>(problem.count, 2);
  for (Word i = 0; i < problem.count; ++i) {
    pairs[i] = {problem.unsorted[i], i};
  }
  const auto by_key = [](Pair left, Pair right) { return left.key < right.key; };
  trial.measure_once(problem.work(), [&] { std::stable_sort(pairs.begin(), pairs.end(), by_key); });

  const auto words = scratch<Word>(problem.count, 0);
  const auto positions = scratch<Word>(problem.count, 1);
  std::transform(pairs.begin(), pairs.end(), words.begin(), [](Pair pair) { return pair.key; });
  std::transform(pairs.begin(), pairs.end(), positions.begin(), [](Pair pair) { return pair.position; });
  problem.check(trial, words, positions);
}

const Workload keys_workload("sort_keys", keys_with_streamdsl, algorithm_sweep);
const Workload pairs_workload("sort_pairs", pairs_with_streamdsl, algorithm_sweep);
const Workload cached_keys_workload("sort_keys_64k", keys_with_streamdsl, only_at(1 << 16));

// Other devices have no target here, and so get a short run.
[[maybe_unused]] const bool has_sort_rows = [] {
  for (const SortRow& row : sort_rows) {
    const std::size_t few = std::min<std::size_t>(row.count, 1 << 14);
    const Workload added(
        row.name, row.has_values ? pairs_with_streamdsl : keys_with_streamdsl,
        {.full = {.gpu = row.count, .cpu = few, .software = few}, .first = row.count, .last = row.count});
  }
  return true;
}();

const Peer keys_peer("sort_keys", "std::sort", keys_with_standard_library, on_host, {.cpu = 5});
const Peer pairs_peer("sort_pairs", "std::stable_sort", pairs_with_standard_library, on_host, {.cpu = 5});

}  // namespace

void Sort::check(Trial& trial, Words sorted) const {
  trial.check(count_failures(count - 1, [&](std::size_t i) { return sorted[i] <= sorted[i + 1]; }));
  trial.check(fingerprint(sorted) == fingerprint(unsorted) ? 0 : 1);
}

// Pairs that all come from the input, and that strictly rise, are the whole input in its one stable order.
void Sort::check(Trial& trial, Words sorted, Words positions) const {
  const auto pair_at = [&](std::size_t i) { return std::pair(sorted[i], positions[i]); };
  trial.check(count_failures(
      count, [&](std::size_t i) { return positions[i] < count && unsorted[positions[i]] == sorted[i]; }));
  trial.check(count_failures(count - 1, [&](std::size_t i) { return pair_at(i) < pair_at(i + 1); }));
}

}  // namespace bench
