// The segmented algorithms in CUB. Those that find a count also bring it to the host.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <string>

#include "harness/cuda.cuh"
#include "workloads/segments.hpp"

namespace bench {
namespace {

using Number = std::uint32_t;

template <class T>
__global__ void make_segments(Segments sizes, Number* keys, Number* offsets, T* values) {
  const Number i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < sizes.count) {
    keys[i] = segment_of(i, sizes.mean, sizes.segments);
    values[i] = i % 3 == 0;
  }
  if (i <= sizes.segments) {
    offsets[i] = segment_start(i, sizes.mean, sizes.segments);
  }
}

// Any of the results may be null.
template <class T>
__global__ void check_segments(Segments sizes, const Number* keys, const T* totals, const T* sums, Number* wrong) {
  const Number i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto start = [&](Number segment) { return segment_start(segment, sizes.mean, sizes.segments); };
  if ((keys && i < sizes.segments && keys[i] != i) ||
      (totals && i < sizes.segments && totals[i] != sum_between(start(i), start(i + 1))) ||
      (sums && i < sizes.count && sums[i] != sum_between(start(segment_of(i, sizes.mean, sizes.segments)), i + 1))) {
    atomicAdd(wrong, 1);
  }
}

template <class T>
struct SegmentArrays : Segments {
  SegmentArrays(const Trial& trial, Number wanted_mean) : Segments(trial.size(), wanted_mean) {
    make_segments<<<blocks_for(count + 1, 256), 256>>>(*this, keys.begin(), offsets.begin(), values.begin());
  }

  Number fetch_number() const {
    Number fetched = 0;
    number.download({&fetched, 1});
    return fetched;
  }

  void check(Trial& trial, const Number* found_keys, const T* totals, const T* sums) const {
    require(cudaMemset(number.begin(), 0, sizeof(Number)));
    check_segments<<<blocks_for(count, 256), 256>>>(*this, found_keys, totals, sums, number.begin());
    trial.check(fetch_number());
  }

  DeviceArray<Number> keys{count};
  DeviceArray<Number> offsets{segments + 1};
  DeviceArray<T> values{count};
  DeviceArray<Number> number{1};
};

template <Number Mean>
void unique_with_cub(Trial& trial) {
  const SegmentArrays<Number> data(trial, Mean);
  const DeviceArray<Number> keys(data.segments);
  const auto launch = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceSelect::Unique(workspace, size, data.keys.begin(), keys.begin(), data.number.begin(), data.count);
  });
  measure_cuda(trial, data.work(1, 1), [&] {
    launch();
    data.fetch_number();
  });
  data.check(trial, keys.begin(), nullptr, nullptr);
}

template <class T, Number Mean>
void reduce_by_key_with_cub(Trial& trial) {
  const SegmentArrays<T> data(trial, Mean);
  const DeviceArray<Number> keys(data.segments);
  const DeviceArray<T> totals(data.segments);
  const auto launch = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceReduce::ReduceByKey(workspace, size, data.keys.begin(), keys.begin(), data.values.begin(),
                                          totals.begin(), data.number.begin(), cuda::std::plus<>{},
                                          static_cast<int>(data.count));
  });
  measure_cuda(trial, data.work(2, 2), [&] {
    launch();
    data.fetch_number();
  });
  data.check(trial, keys.begin(), totals.begin(), nullptr);
}

template <class T, Number Mean>
void reduce_segments_with_cub(Trial& trial) {
  const SegmentArrays<T> data(trial, Mean);
  const DeviceArray<T> totals(data.segments);
  const auto launch = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceSegmentedReduce::Sum(workspace, size, data.values.begin(), totals.begin(), data.segments,
                                           data.offsets.begin(), data.offsets.begin() + 1);
  });
  measure_cuda(trial, data.work(1, 2), launch);
  data.check(trial, nullptr, totals.begin(), nullptr);
}

template <class T, Number Mean>
void scan_by_key_with_cub(Trial& trial) {
  const SegmentArrays<T> data(trial, Mean);
  const DeviceArray<T> sums(data.count);
  const auto launch = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceScan::InclusiveSumByKey(workspace, size, data.keys.begin(), data.values.begin(), sums.begin(),
                                              data.count);
  });
  measure_cuda(trial, data.work(3, 0), launch);
  data.check(trial, nullptr, nullptr, sums.begin());
}

template <Number Mean>
struct SegmentPeers {
  static Peer peer(const std::string& name, void (*run)(Trial&)) {
    return {name + "_" + std::to_string(Mean), "CUB", run, on_cuda_device, {.gpu = 0.85}};
  }

  Peer peers[7] = {peer("unique", unique_with_cub<Mean>),
                   peer("reduce_by_key_uint32", reduce_by_key_with_cub<Number, Mean>),
                   peer("reduce_by_key_float", reduce_by_key_with_cub<float, Mean>),
                   peer("reduce_segments_uint32", reduce_segments_with_cub<Number, Mean>),
                   peer("reduce_segments_float", reduce_segments_with_cub<float, Mean>),
                   peer("scan_by_key_uint32", scan_by_key_with_cub<Number, Mean>),
                   peer("scan_by_key_float", scan_by_key_with_cub<float, Mean>)};
};

const SegmentPeers<Segments::means[0]> short_peers;
const SegmentPeers<Segments::means[1]> middle_peers;
const SegmentPeers<Segments::means[2]> long_peers;

}  // namespace
}  // namespace bench
