// The transforms in cuFFT.
#include <cufft.h>

#include <vector>

#include "harness/cuda.cuh"
#include "workloads/fft.hpp"

namespace bench {
namespace {

void require_fft(cufftResult status) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT: error " + std::to_string(status));
  }
}

cufftType type_of(Points points) {
  return points == Points::real_float ? CUFFT_R2C : points == Points::complex_double ? CUFFT_Z2Z : CUFFT_C2C;
}

cufftResult execute(cufftHandle plan, Points points, void* from, void* to) {
  switch (points) {
    case Points::complex_float:
      break;
    case Points::complex_double:
      return cufftExecZ2Z(plan, static_cast<cufftDoubleComplex*>(from), static_cast<cufftDoubleComplex*>(to),
                          CUFFT_FORWARD);
    case Points::real_float:
      return cufftExecR2C(plan, static_cast<cufftReal*>(from), static_cast<cufftComplex*>(to));
  }
  return cufftExecC2C(plan, static_cast<cufftComplex*>(from), static_cast<cufftComplex*>(to), CUFFT_FORWARD);
}

void with_cufft(Trial& trial, const Fourier& problem) {
  const DeviceArray<std::byte> input(problem.input);
  const DeviceArray<std::byte> output(problem.result_bytes);
  std::vector<int> sides = problem.sides();
  cufftHandle plan = 0;
  // With no embedding, both arrays are dense and the strides are ignored.
  require_fft(cufftPlanMany(&plan, static_cast<int>(sides.size()), sides.data(), nullptr, 1, 0, nullptr, 1, 0,
                            type_of(problem.points), static_cast<int>(problem.batch)));
  measure_cuda(trial, problem.work(),
               [&] { require_fft(execute(plan, problem.points, input.begin(), output.begin())); });
  cufftDestroy(plan);
  problem.check(trial, output.fetch());
}

const CasePeers<Fourier> cufft_peers(fourier_cases, "cuFFT", with_cufft, on_cuda_device);

}  // namespace
}  // namespace bench
