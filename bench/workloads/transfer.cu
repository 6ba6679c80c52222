// Upload and download by cudaMemcpy.
#include "harness/cuda.cuh"
#include "workloads/transfer.hpp"

namespace bench {
namespace {

void upload_with_cuda(Trial& trial) {
  const Transfer problem(trial);
  DeviceArray<float> array(problem.count);
  measure_cuda(trial, problem.work(), [&] { array.upload(problem.values); });
  problem.check(trial, array.fetch());
}

void download_with_cuda(Trial& trial) {
  const Transfer problem(trial);
  const DeviceArray<float> array(problem.values);
  const std::span<float> result = scratch<float>(problem.count);
  measure_cuda(trial, problem.work(), [&] { array.download(result); });
  problem.check(trial, result);
}

const Peer upload_peer("upload", "cudaMemcpy", upload_with_cuda, on_cuda_device, {.gpu = 1.5});
const Peer download_peer("download", "cudaMemcpy", download_with_cuda, on_cuda_device, {.gpu = 1.5});

}  // namespace
}  // namespace bench
