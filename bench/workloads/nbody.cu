// The n-body step in CUDA.
#include "harness/cuda.cuh"
#include "workloads/nbody.hpp"

namespace bench {
namespace {

constexpr int tile_size = NBody::tile_size;

// The tiles must cover the bodies exactly.
__global__ void step(const float4* __restrict__ bodies, float3* __restrict__ velocities, unsigned count) {
  __shared__ float4 tile[tile_size];
  const unsigned i = blockIdx.x * tile_size + threadIdx.x;
  const float4 self = bodies[i];
  float x = 0;
  float y = 0;
  float z = 0;
  for (unsigned first = 0; first < count; first += tile_size) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < tile_size; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - self.x;
      const float dy = other.y - self.y;
      const float dz = other.z - self.z;
      const float inverse = rsqrtf(NBody::softening + dx * dx + dy * dy + dz * dz);
      const float pull = other.w * inverse * inverse * inverse;
      x += pull * dx;
      y += pull * dy;
      z += pull * dz;
    }
    __syncthreads();
  }
  velocities[i] = make_float3(NBody::time_step * x, NBody::time_step * y, NBody::time_step * z);
}

void with_cuda(Trial& trial) {
  const NBody problem(trial);
  const DeviceArray<float> bodies(problem.bodies);
  const DeviceArray<float> velocities(3 * problem.count);
  const auto count = static_cast<unsigned>(problem.count);
  measure_cuda(trial, problem.work(), [&] {
    step<<<count / tile_size, tile_size>>>(reinterpret_cast<const float4*>(bodies.begin()),
                                           reinterpret_cast<float3*>(velocities.begin()), count);
  });
  problem.check(trial, velocities.fetch());
}

const Peer peer("nbody", "CUDA", with_cuda, on_cuda_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
