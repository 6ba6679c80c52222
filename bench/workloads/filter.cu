// Filtering in CUB.
#include <cub/device/device_select.cuh>

#include "harness/cuda.cuh"
#include "workloads/filter.hpp"

namespace bench {
namespace {

struct IsKept {
  __device__ bool operator()(std::uint32_t word) const { return word < Filter::limit; }
};

void with_cub(Trial& trial) {
  const Filter problem(trial);
  const DeviceArray<std::uint32_t> x(problem.x);
  const DeviceArray<std::uint32_t> kept(problem.count);
  const DeviceArray<std::uint32_t> count_on_device(1);
  const auto select = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceSelect::If(workspace, size, x.begin(), kept.begin(), count_on_device.begin(),
                                 static_cast<int>(problem.count), IsKept{});
  });
  std::uint32_t count = 0;
  measure_cuda(trial, problem.work(), [&] {
    select();
    count_on_device.download({&count, 1});
  });
  problem.check(trial, kept.fetch().first(count));
}

const Peer peer("filter", "CUB", with_cub, on_cuda_device, {.gpu = 0.75});

}  // namespace
}  // namespace bench
