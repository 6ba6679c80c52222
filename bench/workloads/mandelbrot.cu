// Mandelbrot in CUDA.
#include "harness/cuda.cuh"
#include "workloads/mandelbrot.hpp"

namespace bench {
namespace {

// The grid must cover the picture exactly.
__global__ void escape(float step, unsigned side, int* counts) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const float real = Mandelbrot::left + step * static_cast<float>(column);
  const float imaginary = Mandelbrot::top + step * static_cast<float>(row);
  float x = 0;
  float y = 0;
  int count = 0;
  while (count < Mandelbrot::limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
    ++count;
  }
  counts[row * side + column] = count;
}

void with_cuda(Trial& trial) {
  const Mandelbrot problem(trial);
  const DeviceArray<int> counts(problem.side * problem.side);
  const auto side = static_cast<unsigned>(problem.side);
  const dim3 block(16, 16);
  const dim3 grid(side / block.x, side / block.y);
  measure_cuda(trial, problem.work(), [&] { escape<<<grid, block>>>(problem.step, side, counts.begin()); });
  problem.check(trial, counts.fetch());
}

const Peer peer("mandelbrot", "CUDA", with_cuda, on_cuda_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
