// The tiled transpose in CUDA.
#include "harness/cuda.cuh"
#include "workloads/transpose.hpp"

namespace bench {
namespace {

constexpr int tile_side = Transpose::tile_side;
constexpr int group_rows = Transpose::group_rows;

// The tiles must cover the matrix exactly.
__global__ void transpose(const float* __restrict__ source, float* __restrict__ result, unsigned side) {
  __shared__ float tile[tile_side][tile_side + 1];
  const unsigned top = blockIdx.y * tile_side;
  const unsigned left = blockIdx.x * tile_side;
  const unsigned column = threadIdx.x;
  for (int offset = 0; offset < tile_side; offset += group_rows) {
    const unsigned row = threadIdx.y + offset;
    tile[row][column] = source[(top + row) * side + left + column];
  }
  __syncthreads();
  for (int offset = 0; offset < tile_side; offset += group_rows) {
    const unsigned row = threadIdx.y + offset;
    result[(left + row) * side + top + column] = tile[column][row];
  }
}

void with_cuda(Trial& trial) {
  const Transpose problem(trial);
  const DeviceArray<float> matrix(problem.matrix);
  const DeviceArray<float> result(problem.matrix.size());
  const auto side = static_cast<unsigned>(problem.side);
  const dim3 block(tile_side, group_rows);
  const dim3 grid(side / tile_side, side / tile_side);
  measure_cuda(trial, problem.work(), [&] { transpose<<<grid, block>>>(matrix.begin(), result.begin(), side); });
  problem.check(trial, result.fetch());
}

const Peer peer("transpose", "CUDA", with_cuda, on_cuda_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
