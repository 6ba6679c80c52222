// The convolution in CUDA.
#include "harness/cuda.cuh"
#include "workloads/convolution.hpp"

namespace bench {
namespace {

constexpr int width = Convolution::width;
constexpr int radius = Convolution::radius;

// The grid must cover the picture exactly.
__global__ void convolve(const float* __restrict__ image, const float* __restrict__ weights, float* __restrict__ result,
                         int side) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  float total = 0;
  for (int j = 0; j < width; ++j) {
    for (int k = 0; k < width; ++k) {
      const int y = min(max(row + j - radius, 0), side - 1);
      const int x = min(max(column + k - radius, 0), side - 1);
      total += weights[j * width + k] * image[y * side + x];
    }
  }
  result[row * side + column] = total;
}

void with_cuda(Trial& trial) {
  const Convolution problem(trial);
  const DeviceArray<float> image(problem.image);
  const DeviceArray<float> weights(problem.weights);
  const DeviceArray<float> result(problem.image.size());
  const int side = static_cast<int>(problem.side);
  const dim3 block(32, 8);
  const dim3 grid(side / block.x, side / block.y);
  measure_cuda(trial, problem.work(),
               [&] { convolve<<<grid, block>>>(image.begin(), weights.begin(), result.begin(), side); });
  problem.check(trial, result.fetch());
}

const Peer peer("convolution", "CUDA", with_cuda, on_cuda_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
