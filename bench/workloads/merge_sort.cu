// Merge sort in CUB.
#include <cub/device/device_merge_sort.cuh>
#include <numeric>

#include "harness/cuda.cuh"
#include "workloads/merge_sort.hpp"

namespace bench {
namespace {

using Words = DeviceArray<std::uint32_t>;

struct ByRank {
  __device__ bool operator()(std::uint32_t left, std::uint32_t right) const {
    return (left ^ MergeSort::mask) < (right ^ MergeSort::mask);
  }
};

void copy_words(const Words& to, const Words& from) {
  const auto size = static_cast<std::size_t>(from.end() - from.begin()) * sizeof(std::uint32_t);
  require(cudaMemcpyAsync(to.begin(), from.begin(), size, cudaMemcpyDeviceToDevice));
}

void merge_keys_with_cub(Trial& trial) {
  const MergeSort problem(trial);
  const Words unsorted(problem.unsorted);
  const Words words(trial.size());
  const auto restore = [&] { copy_words(words, unsorted); };
  const auto sort = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceMergeSort::StableSortKeys(workspace, size, words.begin(), static_cast<int>(trial.size()),
                                                ByRank{});
  });
  trial.measure_restoring(problem.work(), restore, sort, wait_for_cuda);
  problem.check(trial, words.fetch());
}

void merge_pairs_with_cub(Trial& trial) {
  const MergeSort problem(trial);
  const auto counting = scratch<std::uint32_t>(trial.size());
  std::iota(counting.begin(), counting.end(), 0U);
  const Words first_positions{MergeSort::Words(counting)};
  const Words unsorted(problem.unsorted);
  const Words words(trial.size());
  const Words positions(trial.size());
  const auto restore = [&] {
    copy_words(words, unsorted);
    copy_words(positions, first_positions);
  };
  const auto sort = with_workspace([&](void* workspace, std::size_t& size) {
    return cub::DeviceMergeSort::StableSortPairs(workspace, size, words.begin(), positions.begin(),
                                                 static_cast<int>(trial.size()), ByRank{});
  });
  trial.measure_restoring(problem.work(), restore, sort, wait_for_cuda);
  problem.check(trial, words.fetch(0), positions.fetch(1));
}

const Peer merge_keys_peer("merge_sort_keys", "CUB", merge_keys_with_cub, on_cuda_device, {.gpu = 0.8});
const Peer merge_pairs_peer("merge_sort_pairs", "CUB", merge_pairs_with_cub, on_cuda_device, {.gpu = 0.8});

}  // namespace
}  // namespace bench
