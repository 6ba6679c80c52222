// The two segmented sorts of CUB.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "harness/cuda.cuh"
#include "workloads/sort_segments.hpp"

namespace bench {
namespace {

// CUB may leave the result in either array, which spares it a copy.
void sort_segments_with_cub(Trial& trial, SegmentShape shape, bool by_radix) {
  const SortSegments problem(trial, shape);
  const DeviceArray<float> unsorted(problem.unsorted);
  const DeviceArray<int> offsets{std::span<const int>(problem.offsets)};
  const DeviceArray<float> first(problem.count);
  const DeviceArray<float> second(problem.count);
  cub::DoubleBuffer<float> keys(first.begin(), second.begin());
  const auto restore = [&] {
    require(cudaMemcpyAsync(keys.Current(), unsorted.begin(), problem.unsorted.size_bytes(), cudaMemcpyDeviceToDevice));
  };
  const auto sort = with_workspace([&](void* workspace, std::size_t& size) {
    const int count = static_cast<int>(problem.count);
    const int* const begins = offsets.begin();
    return by_radix ? cub::DeviceSegmentedRadixSort::SortKeys(workspace, size, keys, count, problem.segments(), begins,
                                                              begins + 1)
                    : cub::DeviceSegmentedSort::StableSortKeys(workspace, size, keys, count, problem.segments(), begins,
                                                               begins + 1);
  });
  trial.measure_restoring(problem.work(), restore, sort, wait_for_cuda);
  problem.check(trial, (keys.selector == 0 ? first : second).fetch());
}

template <SegmentShape shape, bool by_radix>
void with_cub_at(Trial& trial) {
  sort_segments_with_cub(trial, shape, by_radix);
}

// The radix sort gives each segment a whole block, so short ones would only waste the run's time.
const bool has_segment_peers = for_each_segment_shape([]<SegmentShape shape>(AtShape<shape>) {
  const Peer binning(shape.name(), "CUB", with_cub_at<shape, false>, on_cuda_device, {.gpu = 0.8});
  if (shape.length >= 1000) {
    const Peer radix(shape.name(), "CUB_radix", with_cub_at<shape, true>, on_cuda_device, {.gpu = 0.8});
  }
});

}  // namespace
}  // namespace bench
