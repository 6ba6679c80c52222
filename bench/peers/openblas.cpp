// The products of matrices in OpenBLAS.
#include <cblas.h>

#include "harness/registry.hpp"
#include "workloads/matmul.hpp"
#include "workloads/sgemv.hpp"

namespace bench {
namespace {

void matmul_with_openblas(Trial& trial) {
  const Matmul problem(trial);
  const std::span<float> c = scratch<float>(problem.a.size());
  const auto n = static_cast<int>(problem.side);
  trial.measure(problem.work(), [&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, problem.a.data(), n, problem.b.data(), n, 0,
                c.data(), n);
  });
  problem.check(trial, c);
}

void sgemv_with_openblas(Trial& trial) {
  const Sgemv problem(trial);
  const std::span<float> y = scratch<float>(problem.side);
  const auto n = static_cast<int>(problem.side);
  trial.measure(problem.work(), [&] {
    cblas_sgemv(CblasRowMajor, CblasNoTrans, n, n, 1, problem.a.data(), n, problem.x.data(), 1, 0, y.data(), 1);
  });
  problem.check(trial, y);
}

const Peer openblas_matmul("matmul", "OpenBLAS", matmul_with_openblas, on_host);
const Peer openblas_sgemv("sgemv", "OpenBLAS", sgemv_with_openblas, on_host);

}  // namespace
}  // namespace bench
