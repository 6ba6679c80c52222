// Sparse products in cuSPARSE: the fastest of its algorithms, each with its analysis of the matrix done beforehand.
#include <cusparse.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "harness/cuda.cuh"
#include "workloads/csr.hpp"

namespace bench {
namespace {

constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr double one = 1;
constexpr double zero = 0;

void require_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
  }
}

bool is_supported(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_NOT_SUPPORTED) {
    require_sparse(status);
  }
  return status == CUSPARSE_STATUS_SUCCESS;
}

cusparseHandle_t handle() {
  static const cusparseHandle_t made = [] {
    cusparseHandle_t created = nullptr;
    require_sparse(cusparseCreate(&created));
    return created;
  }();
  return made;
}

struct Operands {
  const Csr& problem;
  std::int64_t rows = static_cast<std::int64_t>(problem.rows);
  std::int64_t width = static_cast<std::int64_t>(problem.width);
  DeviceArray<int> row_starts{std::span(problem.a.row_starts)};
  DeviceArray<int> columns{std::span(problem.a.columns)};
  DeviceArray<double> values{std::span(problem.a.values)};
  DeviceArray<double> x{problem.x};
  DeviceArray<double> y{problem.x.size()};

  // An analysis stays with the descriptor, so each algorithm needs its own.
  [[nodiscard]] auto describe_matrix() const {
    cusparseSpMatDescr_t matrix = nullptr;
    require_sparse(cusparseCreateCsr(&matrix, rows, rows, std::ssize(problem.a.values), row_starts.begin(),
                                     columns.begin(), values.begin(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return std::shared_ptr<cusparseSpMatDescr>(matrix, cusparseDestroySpMat);
  }

  [[nodiscard]] auto describe_vector(const DeviceArray<double>& array) const {
    cusparseDnVecDescr_t vector = nullptr;
    require_sparse(cusparseCreateDnVec(&vector, rows, array.begin(), CUDA_R_64F));
    return std::shared_ptr<cusparseDnVecDescr>(vector, cusparseDestroyDnVec);
  }

  [[nodiscard]] auto describe_block(const DeviceArray<double>& array) const {
    cusparseDnMatDescr_t block = nullptr;
    require_sparse(cusparseCreateDnMat(&block, rows, width, width, array.begin(), CUDA_R_64F, CUSPARSE_ORDER_ROW));
    return std::shared_ptr<cusparseDnMatDescr>(block, cusparseDestroyDnMat);
  }
};

// `call(function, matrix, algorithm, last)` passes the arguments that the three functions of a product share.
template <class Algorithm, class Call, class SizeOf, class Analyse, class Multiply>
void measure_fastest(Trial& trial, const Operands& operands, std::initializer_list<Algorithm> algorithms,
                     const Call& call, SizeOf size_of, Analyse analyse, Multiply multiply) {
  std::optional<Trial> fastest;
  for (const Algorithm algorithm : algorithms) {
    const auto matrix = operands.describe_matrix();
    std::size_t size = 0;
    if (!is_supported(call(size_of, matrix.get(), algorithm, &size))) {
      continue;
    }
    const DeviceArray<std::byte> workspace(std::max<std::size_t>(size, 1));
    is_supported(call(analyse, matrix.get(), algorithm, workspace.begin()));  // Some have nothing to analyse.
    require(cudaMemset(operands.y.begin(), 0, operands.problem.x.size_bytes()));
    Trial attempt = trial;
    measure_cuda(attempt, operands.problem.work(),
                 [&] { require_sparse(call(multiply, matrix.get(), algorithm, workspace.begin())); });
    operands.problem.check(attempt, operands.y.fetch());
    if (!fastest || attempt.result().seconds < fastest->result().seconds) {
      fastest = attempt;
    }
  }
  trial = fastest.value();
}

void multiply_vector(Trial& trial, const Operands& operands) {
  const auto x = operands.describe_vector(operands.x);
  const auto y = operands.describe_vector(operands.y);
  const auto call = [&](auto function, cusparseSpMatDescr_t a, cusparseSpMVAlg_t algorithm, auto* last) {
    return function(handle(), as_it_is, &one, a, x.get(), &zero, y.get(), CUDA_R_64F, algorithm, last);
  };
  measure_fastest(trial, operands, {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}, call, cusparseSpMV_bufferSize,
                  cusparseSpMV_preprocess, cusparseSpMV);
}

void multiply_block(Trial& trial, const Operands& operands) {
  const auto x = operands.describe_block(operands.x);
  const auto y = operands.describe_block(operands.y);
  const auto call = [&](auto function, cusparseSpMatDescr_t a, cusparseSpMMAlg_t algorithm, auto* last) {
    return function(handle(), as_it_is, as_it_is, &one, a, x.get(), &zero, y.get(), CUDA_R_64F, algorithm, last);
  };
  measure_fastest(trial, operands, {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}, call,
                  cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
}

void with_cusparse(Trial& trial, const Csr& problem) {
  const Operands operands{problem};
  if (problem.width == 1) {
    multiply_vector(trial, operands);
  } else {
    multiply_block(trial, operands);
  }
}

const CasePeers<Csr> cusparse_peers(sparse_cases, "cuSPARSE", with_cusparse, on_cuda_device);

}  // namespace
}  // namespace bench
