// Radix sort in CUB.
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>

#include <cub/device/device_radix_sort.cuh>

#include "harness/cuda.cuh"
#include "workloads/sort.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;

// Two arrays that CUB may use in turn, which spares it a copy.
class SortedArray {
 public:
  explicit SortedArray(std::size_t count) : first_(count), second_(count) {}

  [[nodiscard]] cub::DoubleBuffer<Word>& buffers() { return buffers_; }

  void restore(const DeviceArray<Word>& from) {
    const auto size = static_cast<std::size_t>(from.end() - from.begin()) * sizeof(Word);
    require(cudaMemcpyAsync(buffers_.Current(), from.begin(), size, cudaMemcpyDeviceToDevice));
  }

  [[nodiscard]] std::span<Word> fetch(int slot) const {
    return (buffers_.selector == 0 ? first_ : second_).fetch(slot);
  }

 private:
  DeviceArray<Word> first_;
  DeviceArray<Word> second_;
  cub::DoubleBuffer<Word> buffers_{first_.begin(), second_.begin()};
};

void keys_with_cub(Trial& trial) {
  const Sort problem(trial);
  const DeviceArray<Word> unsorted(problem.unsorted);
  SortedArray words(problem.count);
  const auto restore = [&] { words.restore(unsorted); };
  const auto sort = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceRadixSort::SortKeys(workspace, size, words.buffers(), static_cast<int>(problem.count));
  });
  trial.measure_restoring(problem.work(), restore, sort, wait_for_cuda);
  problem.check(trial, words.fetch(0));
}

void pairs_with_cub(Trial& trial) {
  const Sort problem(trial);
  const DeviceArray<Word> unsorted(problem.unsorted);
  const DeviceArray<Word> first_positions(problem.count);
  thrust::sequence(thrust::device, first_positions.begin(), first_positions.end());
  SortedArray words(problem.count);
  SortedArray positions(problem.count);
  const auto restore = [&] {
    words.restore(unsorted);
    positions.restore(first_positions);
  };
  const auto sort = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceRadixSort::SortPairs(workspace, size, words.buffers(), positions.buffers(),
                                           static_cast<int>(problem.count));
  });
  trial.measure_restoring(problem.work(), restore, sort, wait_for_cuda);
  problem.check(trial, words.fetch(0), positions.fetch(1));
}

const Peer keys_peer("sort_keys", "CUB", keys_with_cub, on_cuda_device, {.gpu = 0.9});
const Peer pairs_peer("sort_pairs", "CUB", pairs_with_cub, on_cuda_device, {.gpu = 0.85});

[[maybe_unused]] const bool has_sort_peers = [] {
  for (const SortRow& row : sort_rows) {
    const Peer added(row.name, "CUB", row.has_values ? pairs_with_cub : keys_with_cub, on_cuda_device,
                     {.gpu = row.target});
  }
  return true;
}();

}  // namespace
}  // namespace bench
