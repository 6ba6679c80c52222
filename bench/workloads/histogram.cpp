// Histograms, in the library and in OpenMP.
#include "workloads/histogram.hpp"

#include <array>

#include "harness/bench.hpp"
#include "workloads/algorithm_sweep.hpp"

namespace bench {
namespace {

template <class Sample>
auto count_samples(const Histogram<Sample>& problem) {
  constexpr int bins = Histogram<Sample>::bins;
  std::uint32_t counts[bins] = {};
#pragma omp parallel for schedule(static) reduction(+ : counts)
  for (std::size_t i = 0; i < problem.samples.size(); ++i) {
    ++counts[problem.samples[i]];
  }
  return std::to_array(counts);
}

}  // namespace

template <class Sample>
void Histogram<Sample>::check(Trial& trial, std::span<const std::uint32_t> counts) const {
  const auto expected = count_samples(*this);
  trial.check(count_wrong(counts, 0, [&](std::size_t bin) { return expected[bin]; }));
}

template struct Histogram<std::int32_t>;
template struct Histogram<std::uint8_t>;

namespace {

template <class Sample, Spread spread>
void histogram_with_streamdsl(Trial& trial) {
  const Histogram<Sample> problem(trial, spread);
  const sd::Stream<Sample> samples(problem.samples, device_of(trial));
  sd::Stream<std::uint32_t> counts(problem.bins, device_of(trial));
  trial.measure(problem.work(), [&] { sd::histogram(counts, samples); });
  problem.check(trial, fetch(counts));
}

template <class Sample, Spread spread>
void histogram_with_openmp(Trial& trial) {
  const Histogram<Sample> problem(trial, spread);
  std::array<std::uint32_t, Histogram<Sample>::bins> counts{};
  trial.measure(problem.work(), [&] { counts = count_samples(problem); });
  problem.check(trial, counts);
}

template <class Sample, Spread spread>
struct Contenders {
  const char* name;
  Workload workload{name, histogram_with_streamdsl<Sample, spread>, algorithm_sweep};
  Peer peer{name, "OpenMP", histogram_with_openmp<Sample, spread>, on_host, {.cpu = 0.9}};
};

const Contenders<std::int32_t, Spread::uniform> uniform{"histogram_uniform"};
const Contenders<std::int32_t, Spread::equal> equal{"histogram_equal"};
const Contenders<std::uint8_t, Spread::uniform> bytes_uniform{"histogram_bytes_uniform"};
const Contenders<std::uint8_t, Spread::equal> bytes_equal{"histogram_bytes_equal"};

}  // namespace
}  // namespace bench
