// Dense products in cuBLAS. It stores by columns and so sees each matrix transposed, and is asked for c' = b' a'.
#include <cublas_v2.h>

#include <cstdint>

#include "harness/cuda.cuh"
#include "workloads/matmul.hpp"

namespace bench {
namespace {

// Each has a second element, to serve as a complex number too.
template <class T>
alignas(16) constexpr T one[2] = {1, 0};
template <class T>
alignas(16) constexpr T zero[2] = {0, 0};

struct Types {
  cudaDataType factor;
  cudaDataType result;
  cublasComputeType_t sum;
  const void* alpha;
  const void* beta;
};

// CUBLAS_COMPUTE_32F keeps floats off the tensor cores, and lets the half types use them.
Types types_of(Factor factor) {
  switch (factor) {
    case Factor::float32:
      break;
    case Factor::float64:
      return {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, one<double>, zero<double>};
    case Factor::complex64:
      return {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, one<float>, zero<float>};
    case Factor::half:
      return {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, one<float>, zero<float>};
    case Factor::bfloat16:
      return {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, one<float>, zero<float>};
    case Factor::int8:
      return {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, one<std::int32_t>, zero<std::int32_t>};
  }
  return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, one<float>, zero<float>};
}

void require_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

cublasHandle_t handle() {
  static const cublasHandle_t made = [] {
    cublasHandle_t created = nullptr;
    require_blas(cublasCreate(&created));
    return created;
  }();
  return made;
}

cublasStatus_t multiply_vector(const Matmul& problem, const float* a, const float* b, float* c) {
  const int m = static_cast<int>(problem.rows);
  const int k = static_cast<int>(problem.depth);
  const int n = static_cast<int>(problem.columns);
  return n == 1 ? cublasSgemv(handle(), CUBLAS_OP_T, k, m, one<float>, a, k, b, 1, zero<float>, c, 1)
                : cublasSgemv(handle(), CUBLAS_OP_N, n, k, one<float>, b, n, a, 1, zero<float>, c, 1);
}

cublasStatus_t multiply(const Matmul& problem, const void* a, const void* b, void* c) {
  if (problem.has_vector()) {
    return multiply_vector(problem, static_cast<const float*>(a), static_cast<const float*>(b), static_cast<float*>(c));
  }
  const int m = static_cast<int>(problem.rows);
  const int k = static_cast<int>(problem.depth);
  const int n = static_cast<int>(problem.columns);
  const Types types = types_of(problem.factor);
  const cublasOperation_t on_b = problem.is_b_by_columns() ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int b_step = problem.is_b_by_columns() ? k : n;
  if (problem.batch == 1) {
    return cublasGemmEx(handle(), on_b, CUBLAS_OP_N, n, m, k, types.alpha, b, types.factor, b_step, a, types.factor, k,
                        types.beta, c, types.result, n, types.sum, CUBLAS_GEMM_DEFAULT);
  }
  return cublasGemmStridedBatchedEx(handle(), on_b, CUBLAS_OP_N, n, m, k, types.alpha, b, types.factor, b_step, k * n,
                                    a, types.factor, k, m * k, types.beta, c, types.result, n, m * n,
                                    static_cast<int>(problem.batch), types.sum, CUBLAS_GEMM_DEFAULT);
}

void with_cublas(Trial& trial, const Matmul& problem) {
  const DeviceArray<std::byte> a(problem.a);
  const DeviceArray<std::byte> b(problem.b);
  const DeviceArray<std::byte> c(problem.result_bytes);
  measure_cuda(trial, problem.work(), [&] { require_blas(multiply(problem, a.begin(), b.begin(), c.begin())); });
  problem.check(trial, c.fetch());
}

const CasePeers<Matmul> cublas_peers(product_cases, "cuBLAS", with_cublas, on_cuda_device);

}  // namespace
}  // namespace bench
