// Filtering, in the library and in the standard library.
#include "workloads/filter.hpp"

#include <algorithm>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

constexpr auto is_kept = [](auto word) { return word < Filter::limit; };

void filter_with_streamdsl(Trial& trial) {
  const Filter problem(trial);
  const sd::Stream<std::uint32_t> x(problem.x, device_of(trial));
  sd::Stream<std::uint32_t> kept(0, device_of(trial));
  trial.measure(problem.work(), [&] { kept = sd::filter(x, is_kept); });
  problem.check(trial, fetch(kept));
}

void with_standard_library(Trial& trial) {
  const Filter problem(trial);
  const auto kept = scratch<std::uint32_t>(problem.count);
  auto end = kept.begin();
  trial.measure(problem.work(), [&] { end = std::copy_if(problem.x.begin(), problem.x.end(), kept.begin(), is_kept); });
  problem.check(trial, {kept.begin(), end});
}

const Workload filter_workload("filter", filter_with_streamdsl, algorithm_sweep);
const Peer filter_peer("filter", "std::copy_if", with_standard_library, on_host, {.cpu = 1.2});

}  // namespace

// It does not branch on the words, as half of such branches would be mispredicted.
void Filter::check(Trial& trial, std::span<const std::uint32_t> kept) const {
  std::size_t position = 0;
  std::size_t wrong = 0;
  for (const std::uint32_t word : x) {
    const std::size_t wanted = is_kept(word);
    const std::size_t missing = position >= kept.size() || kept[position] != word;
    wrong += wanted & missing;
    position += wanted;
  }
  trial.check(wrong + (position == kept.size() ? 0 : 1));
}

}  // namespace bench
