// Running sums in CUB.
#include <cstdint>
#include <cub/device/device_scan.cuh>

#include "harness/cuda.cuh"
#include "workloads/scan.hpp"

namespace bench {
namespace {

template <class T>
void with_cub(Trial& trial) {
  const Scan<T> problem(trial);
  const DeviceArray<T> x(problem.x);
  const DeviceArray<T> sums(problem.count);
  const auto scan = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceScan::InclusiveSum(workspace, size, x.begin(), sums.begin(), static_cast<int>(problem.count));
  });
  measure_cuda(trial, problem.work(), scan);
  problem.check(trial, sums.fetch());
}

const Peer words_peer("scan_uint32", "CUB", with_cub<std::uint32_t>, on_cuda_device, {.gpu = 0.85});
const Peer floats_peer("scan_float", "CUB", with_cub<float>, on_cuda_device, {.gpu = 0.7});

}  // namespace
}  // namespace bench
