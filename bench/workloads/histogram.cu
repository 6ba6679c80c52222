// Histograms in CUB.
#include <cub/device/device_histogram.cuh>

#include "harness/cuda.cuh"
#include "workloads/histogram.hpp"

namespace bench {
namespace {

template <class Sample, Spread spread>
void with_cub(Trial& trial) {
  constexpr int bins = Histogram<Sample>::bins;
  const Histogram<Sample> problem(trial, spread);
  const DeviceArray<Sample> samples(problem.samples);
  const DeviceArray<std::uint32_t> counts(bins);
  const auto histogram = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceHistogram::HistogramEven(workspace, size, samples.begin(), counts.begin(), bins + 1, 0, bins,
                                               static_cast<int>(problem.samples.size()));
  });
  measure_cuda(trial, problem.work(), histogram);
  problem.check(trial, counts.fetch());
}

template <class Sample, Spread spread>
Peer peer_of(const char* workload) {
  return {workload, "CUB", with_cub<Sample, spread>, on_cuda_device, {.gpu = 0.8}};
}

const Peer uniform = peer_of<std::int32_t, Spread::uniform>("histogram_uniform");
const Peer equal = peer_of<std::int32_t, Spread::equal>("histogram_equal");
const Peer bytes_uniform = peer_of<std::uint8_t, Spread::uniform>("histogram_bytes_uniform");
const Peer bytes_equal = peer_of<std::uint8_t, Spread::equal>("histogram_bytes_equal");

}  // namespace
}  // namespace bench
