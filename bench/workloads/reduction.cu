// Sum in CUB, and inner product in Thrust.
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>

#include <cub/device/device_reduce.cuh>

#include "harness/cuda.cuh"
#include "workloads/reduction.hpp"

namespace bench {
namespace {

void sum_with_cub(Trial& trial) {
  const Sum problem(trial);
  const DeviceArray<float> x(problem.x);
  const DeviceArray<float> total(1);
  const int count = static_cast<int>(problem.count);
  std::size_t workspace_size = 0;
  require(cub::DeviceReduce::Sum(nullptr, workspace_size, x.begin(), total.begin(), count));
  const DeviceArray<std::byte> workspace(workspace_size);

  float result = 0;
  measure_cuda(trial, problem.work(), [&] {
    require(cub::DeviceReduce::Sum(workspace.begin(), workspace_size, x.begin(), total.begin(), count));
    total.download({&result, 1});
  });
  problem.check(trial, result);
}

// Called as its users call it, so it allocates its own workspace each time.
void dot_with_thrust(Trial& trial) {
  const Dot problem(trial);
  const DeviceArray<float> x(problem.x);
  const DeviceArray<float> y(problem.y);
  float result = 0;
  measure_cuda(trial, problem.work(),
               [&] { result = thrust::inner_product(thrust::cuda::par_nosync, x.begin(), x.end(), y.begin(), 0.f); });
  problem.check(trial, result);
}

const Peer sum_peer("sum", "CUB", sum_with_cub, on_cuda_device, {.gpu = 0.93});
const Peer dot_peer("dot", "Thrust", dot_with_thrust, on_cuda_device, {.gpu = 1.05});

}  // namespace
}  // namespace bench
