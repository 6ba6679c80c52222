// Adds floats to random places, 256 to a place on average.
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

std::vector<float> scatter_on_host(std::size_t places, std::span<const std::uint32_t> indices,
                                   std::span<const float> values) {
  std::vector<float> totals(places);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    totals[indices[i]] += values[i];
  }
  return totals;
}

void scatter_with_streamdsl(Trial& trial) {
  const std::size_t count = trial.size();
  const std::size_t places = count / 256;
  const auto host_indices = random<std::uint32_t>(count, {.seed = 2, .low = 0, .high = static_cast<double>(places)});
  const auto host_values = random_whole_floats(count);
  const sd::Stream<std::uint32_t> indices(host_indices, device_of(trial));
  const sd::Stream<float> values(host_values, device_of(trial));
  sd::Stream<float> totals(places, device_of(trial));
  const auto restore = [&] { totals.fill(0); };
  const Work work =
      keys(count).with_transfers(host_indices.size_bytes() + host_values.size_bytes(), places * sizeof(float));
  trial.measure_restoring(work, restore, [&] { sd::scatter(totals, indices, values, std::plus<>{}); });
  const std::vector<float> expected = scatter_on_host(places, host_indices, host_values);
  trial.check(count_wrong(fetch(totals), 0, [&](std::size_t place) { return expected[place]; }));
}

const Workload scatter_workload("scatter", scatter_with_streamdsl, algorithm_sweep);

}  // namespace
}  // namespace bench
