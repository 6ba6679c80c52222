// A chain of dependent launches in CUDA.
#include "harness/cuda.cuh"
#include "workloads/launch_chain.hpp"

namespace bench {
namespace {

__global__ void increment(std::uint32_t* x) {
  x[threadIdx.x] += 1;
}

template <bool Waits>
void launch_each(Trial& trial) {
  const LaunchChain problem;
  const DeviceArray<std::uint32_t> x(problem.start);
  std::uint32_t launches = 0;
  measure_cuda(trial, {}, [&] {
    increment<<<1, LaunchChain::count>>>(x.begin());
    ++launches;
    if (Waits) {
      require(cudaDeviceSynchronize());
    }
  });
  problem.check(trial, x.fetch(), launches);
}

void replay(Trial& trial) {
  const LaunchChain problem;
  const DeviceArray<std::uint32_t> x(problem.start);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  require(cudaDeviceSynchronize());
  require(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
  for (unsigned launch = 0; launch < LaunchChain::graph_length; ++launch) {
    increment<<<1, LaunchChain::count, 0, cudaStreamPerThread>>>(x.begin());
  }
  require(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  require(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  std::uint32_t launches = 0;
  measure_cuda(trial, {}, [&] {
    require(cudaGraphLaunch(ready, cudaStreamPerThread));
    launches += LaunchChain::graph_length;
  });
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  problem.check(trial, x.fetch(), launches);
}

const Peer chain("launch_chain", "CUDA", launch_each<false>, on_cuda_device, {.gpu = 1});
const Peer with_waits("launch_and_wait", "CUDA", launch_each<true>, on_cuda_device, {.gpu = 1.0 / 3});
const Peer replayed("graph_of_1000", "CUDA_graph", replay, on_cuda_device);

}  // namespace
}  // namespace bench
