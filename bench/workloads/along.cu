// The sums of rows, by CUB's segmented reduction.
#include <cub/device/device_segmented_reduce.cuh>
#include <vector>

#include "harness/cuda.cuh"
#include "workloads/along.hpp"

namespace bench {
namespace {

template <RowLength Length>
void sum_rows_with_cub(Trial& trial) {
  const RowMatrix matrix(trial, Length);
  std::vector<int> starts(matrix.rows + 1);
  for (std::size_t row = 0; row < starts.size(); ++row) {
    starts[row] = static_cast<int>(row * matrix.columns);
  }
  const DeviceArray<int> offsets{std::span<const int>(starts)};
  const DeviceArray<float> x(matrix.values);
  const DeviceArray<float> sums(matrix.rows);
  const auto reduce = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceSegmentedReduce::Sum(workspace, size, x.begin(), sums.begin(), static_cast<int>(matrix.rows),
                                           offsets.begin(), offsets.begin() + 1);
  });
  measure_cuda(trial, matrix.work(1), reduce);
  matrix.check_row_sums(trial, sums.fetch());
}

// It gives each row a block, and so is no peer for short ones.
const Peer wide_rows_peer("sum_along_rows_1024", "CUB", sum_rows_with_cub<RowLength::of_1024>, on_cuda_device,
                          {.gpu = 0.95});
const Peer odd_rows_peer("sum_along_rows_odd", "CUB", sum_rows_with_cub<RowLength::odd>, on_cuda_device, {.gpu = 0.95});

}  // namespace
}  // namespace bench
