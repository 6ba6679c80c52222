// The sparse product in cuSPARSE, with its analysis of the matrix done beforehand.
#include <cusparse.h>

#include "harness/cuda.cuh"
#include "workloads/csr.hpp"

namespace bench {
namespace {

void require_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
  }
}

void with_cusparse(Trial& trial) {
  const Csr problem(trial);
  const DeviceArray<int> row_starts{std::span(problem.row_starts)};
  const DeviceArray<int> columns{std::span(problem.columns)};
  const DeviceArray<double> values{std::span(problem.values)};
  const DeviceArray<double> x(problem.x);
  const DeviceArray<double> y(problem.rows);
  const auto rows = static_cast<std::int64_t>(problem.rows);

  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t input = nullptr;
  cusparseDnVecDescr_t output = nullptr;
  require_sparse(cusparseCreate(&handle));
  require_sparse(cusparseCreateCsr(&matrix, rows, rows, std::ssize(problem.values), row_starts.begin(), columns.begin(),
                                   values.begin(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                   CUDA_R_64F));
  require_sparse(cusparseCreateDnVec(&input, rows, x.begin(), CUDA_R_64F));
  require_sparse(cusparseCreateDnVec(&output, rows, y.begin(), CUDA_R_64F));

  const double one = 1;
  const double zero = 0;
  const auto call = [&](auto function, auto* last) {
    require_sparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, input, &zero, output, CUDA_R_64F,
                            CUSPARSE_SPMV_CSR_ALG1, last));
  };
  std::size_t workspace_size = 0;
  call(cusparseSpMV_bufferSize, &workspace_size);
  const DeviceArray<std::byte> workspace(workspace_size);
  call(cusparseSpMV_preprocess, workspace.begin());
  measure_cuda(trial, problem.work(), [&] { call(cusparseSpMV, workspace.begin()); });

  cusparseDestroyDnVec(output);
  cusparseDestroyDnVec(input);
  cusparseDestroySpMat(matrix);
  cusparseDestroy(handle);
  problem.check(trial, y.fetch());
}

const Peer peer("csr", "cuSPARSE", with_cusparse, on_cuda_device, {.gpu = 0.8});

}  // namespace
}  // namespace bench
