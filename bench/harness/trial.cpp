// The one timing loop, which the library and its peers share.
#include "harness/trial.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {
namespace {

constexpr std::size_t fewest_samples = 3;

double time_batch(int launches, const Trial::Action& launch, const Trial::Action& wait) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) {
    launch();
  }
  wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median_seconds(const Effort& effort, const Trial::Action& launch, const Trial::Action& wait) {
  int launches = 1;
  double elapsed = time_batch(launches, launch, wait);
  while (elapsed < effort.shortest_sample_seconds) {
    launches *= 2;
    elapsed = time_batch(launches, launch, wait);
  }

  std::vector<double> samples{elapsed};
  while (samples.size() < effort.samples && (samples.size() < fewest_samples || elapsed < effort.patience_seconds)) {
    samples.push_back(time_batch(launches, launch, wait));
    elapsed += samples.back();
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2] / launches;
}

}  // namespace

// A launch that compiled nothing was not the first of its kernel on this device, so its time is not reported.
std::optional<double> Trial::warm_up(const Action& launch, const Action& wait) const {
  wait();
  const std::uint64_t compiled_before = hooks_.shaders_compiled();
  const double seconds = time_batch(1, launch, wait);
  // A GPU lowers its clocks while the host makes data or compiles.
  for (double busy = 0; place_.kind == PlaceKind::gpu && busy < effort_.patience_seconds;) {
    busy += time_batch(4, launch, wait);
  }
  return hooks_.shaders_compiled() > compiled_before ? std::optional(seconds) : std::nullopt;
}

void Trial::measure(Work work, const Action& launch, const Action& wait) {
  const auto first_call_seconds = warm_up(launch, wait);
  measurement_ = Measurement{work, median_seconds(effort_, launch, wait), first_call_seconds};
}

void Trial::measure_restoring(Work work, const Action& restore, const Action& launch, const Action& wait) {
  const auto both = [&] {
    restore();
    launch();
  };
  restore();
  const auto first_call_seconds = warm_up(both, wait);
  const double restoring_seconds = median_seconds(effort_, restore, wait);
  const double both_seconds = median_seconds(effort_, both, wait);
  // On a busy machine the part can seem longer than the whole.
  const double seconds = both_seconds > restoring_seconds ? both_seconds - restoring_seconds : both_seconds;
  measurement_ = Measurement{work, seconds, first_call_seconds};
}

void Trial::measure_once(Work work, const Action& call) {
  measurement_ = Measurement{work, time_batch(1, call, [] {})};
}

void Trial::check(std::size_t wrong, std::size_t allowed) {
  if (wrong > allowed) {
    throw std::runtime_error(std::to_string(wrong) + " wrong results");
  }
  checked_ = true;
}

Measurement Trial::result() const {
  if (!measurement_ || !checked_) {
    throw std::logic_error("a workload must both measure its call and check a result");
  }
  return *measurement_;
}

}  // namespace bench
