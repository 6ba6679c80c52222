// The batch of transforms in cuFFT.
#include <cufft.h>

#include "harness/cuda.cuh"
#include "workloads/fft.hpp"

namespace bench {
namespace {

void require_fft(cufftResult status) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT: error " + std::to_string(status));
  }
}

void with_cufft(Trial& trial) {
  const FftBatch problem(trial);
  const DeviceArray<float> input(problem.parts);
  const DeviceArray<float> output(problem.parts.size());
  cufftHandle plan = 0;
  require_fft(cufftPlan1d(&plan, FftBatch::length, CUFFT_C2C, static_cast<int>(problem.rows)));
  measure_cuda(trial, problem.work(), [&] {
    require_fft(cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(input.begin()),
                             reinterpret_cast<cufftComplex*>(output.begin()), CUFFT_FORWARD));
  });
  cufftDestroy(plan);
  problem.check(trial, output.fetch());
}

const Peer peer("fft", "cuFFT", with_cufft, on_cuda_device, {.gpu = 0.7});

}  // namespace
}  // namespace bench
