// Copy, scale, add and triad in Thrust.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#include <thrust/version.h>

#include <cuda/functional>

#include "harness/cuda.cuh"
#include "workloads/elementwise.hpp"

namespace bench {
namespace {

struct Scale {
  float factor;
  __device__ float operator()(float x) const { return factor * x; }
};

struct Add {
  __device__ float operator()(float x, float y) const { return x + y; }
};

struct Triad {
  float factor;
  __device__ float operator()(float x, float y) const { return x + factor * y; }
};

// Newer versions of Thrust use their bulk loads only for a function that promises not to take its arguments' addresses.
template <class Function>
auto fastest(Function function) {
#if THRUST_VERSION >= 200800
  return cuda::proclaim_copyable_arguments(function);
#else
  return function;
#endif
}

template <Operation Chosen>
void with_thrust(Trial& trial) {
  const Elementwise problem(trial.size(), Chosen);
  const DeviceArray<float> x(problem.x);
  const DeviceArray<float> y(problem.y);
  const DeviceArray<float> result(problem.count);
  const auto policy = thrust::cuda::par_nosync;
  const float factor = Elementwise::factor;
  measure_cuda(trial, problem.work(), [&] {
    if constexpr (Chosen == Operation::copy) {
      thrust::copy(policy, x.begin(), x.end(), result.begin());
    } else if constexpr (Chosen == Operation::scale) {
      thrust::transform(policy, x.begin(), x.end(), result.begin(), fastest(Scale{factor}));
    } else if constexpr (Chosen == Operation::add) {
      thrust::transform(policy, x.begin(), x.end(), y.begin(), result.begin(), fastest(Add{}));
    } else {
      thrust::transform(policy, x.begin(), x.end(), y.begin(), result.begin(), fastest(Triad{factor}));
    }
  });
  problem.check(trial, result.fetch());
}

const Peer copy_peer("copy", "Thrust", with_thrust<Operation::copy>, on_cuda_device, {.gpu = 0.95});
const Peer scale_peer("scale", "Thrust", with_thrust<Operation::scale>, on_cuda_device, {.gpu = 0.95});
const Peer add_peer("add", "Thrust", with_thrust<Operation::add>, on_cuda_device, {.gpu = 0.95});
const Peer triad_peer("triad", "Thrust", with_thrust<Operation::triad>, on_cuda_device, {.gpu = 0.95});

}  // namespace
}  // namespace bench
