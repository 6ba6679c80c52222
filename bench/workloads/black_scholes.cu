// Black-Scholes in CUDA, with its accurate maths functions, as the library's are.
#include "harness/cuda.cuh"
#include "workloads/black_scholes.hpp"

namespace bench {
namespace {

constexpr unsigned block_size = 256;

template <class T>
__device__ T normal(T d) {
  return T(0.5) + T(0.5) * erf(d * BlackScholes<T>::root_half);
}

template <class T>
__global__ void price(const T* __restrict__ spots, const T* __restrict__ strikes, const T* __restrict__ terms,
                      T* __restrict__ calls, T* __restrict__ puts, unsigned count) {
  using Problem = BlackScholes<T>;
  const unsigned i = blockIdx.x * block_size + threadIdx.x;
  if (i >= count) {
    return;
  }
  const T spot = spots[i];
  const T strike = strikes[i];
  const T years = terms[i];
  const T spread = Problem::volatility * sqrt(years);
  const T d = (log(spot / strike) + Problem::drift * years) / spread;
  const T discounted = strike * exp(-Problem::rate * years);
  const T call = spot * normal(d) - discounted * normal(d - spread);
  calls[i] = call;
  puts[i] = call - spot + discounted;
}

template <class T>
void with_cuda(Trial& trial) {
  const BlackScholes<T> problem(trial);
  const DeviceArray<T> spots(problem.spots);
  const DeviceArray<T> strikes(problem.strikes);
  const DeviceArray<T> terms(problem.years);
  const DeviceArray<T> calls(problem.count);
  const DeviceArray<T> puts(problem.count);
  const auto count = static_cast<unsigned>(problem.count);
  measure_cuda(trial, problem.work(), [&] {
    price<<<blocks_for(count, block_size), block_size>>>(spots.begin(), strikes.begin(), terms.begin(), calls.begin(),
                                                         puts.begin(), count);
  });
  problem.check(trial, calls.fetch(0), puts.fetch(1));
}

const Peer float_peer("black_scholes_float", "CUDA", with_cuda<float>, on_cuda_device, {.gpu = 0.9});
const Peer double_peer("black_scholes_double", "CUDA", with_cuda<double>, on_cuda_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
