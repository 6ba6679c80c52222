// The one timing loop, which the library and its peers share.
#include "harness/trial.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

constexpr std::size_t sample_count = 7;

// Long enough that the clock and the one wait are a small part of it.
constexpr double shortest_sample_seconds = 0.01;

double time_batch(int launches, const Trial::Action& launch, const Trial::Action& wait) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) {
    launch();
  }
  wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median_seconds(const Trial::Action& launch, const Trial::Action& wait) {
  time_batch(1, launch, wait);  // Compiles the kernel, and finishes the set-up.

  int launches = 1;
  while (time_batch(launches, launch, wait) < shortest_sample_seconds) {
    launches *= 2;
  }

  std::array<double, sample_count> samples{};
  for (double& sample : samples) {
    sample = time_batch(launches, launch, wait) / launches;
  }
  std::sort(samples.begin(), samples.end());
  return samples[sample_count / 2];
}

}  // namespace

void Trial::measure(Work work, const Action& launch, const Action& wait) {
  measurement_ = Measurement{work, median_seconds(launch, wait)};
}

void Trial::measure_restoring(Work work, const Action& restore, const Action& launch, const Action& wait) {
  const auto both = [&] {
    restore();
    launch();
  };
  const double restoring_seconds = median_seconds(restore, wait);
  measurement_ = Measurement{work, median_seconds(both, wait) - restoring_seconds};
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
    throw std::logic_error("a trial must call both measure and check");
  }
  return *measurement_;
}

}  // namespace bench
