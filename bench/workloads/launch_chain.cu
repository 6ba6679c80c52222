// A chain of dependent launches in CUDA.
#include "harness/cuda.cuh"
#include "workloads/launch_chain.hpp"

namespace bench {
namespace {

__global__ void increment(std::uint32_t* x) {
  x[threadIdx.x] += 1;
}

void with_cuda(Trial& trial) {
  const LaunchChain problem;
  const DeviceArray<std::uint32_t> x(problem.start);
  std::uint32_t launches = 0;
  measure_cuda(trial, {}, [&] {
    increment<<<1, LaunchChain::count>>>(x.begin());
    ++launches;
  });
  problem.check(trial, x.fetch(), launches);
}

const Peer peer("launch_chain", "CUDA", with_cuda, on_cuda_device, {.gpu = 1});

}  // namespace
}  // namespace bench
