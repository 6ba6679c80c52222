// Dense products in OpenBLAS.
#include <cblas.h>

#include <complex>
#include <type_traits>
#include <vector>

#include "harness/data.hpp"
#include "workloads/matmul.hpp"

namespace bench {
namespace {

template <class T>
void multiply(const Matmul& problem, const T* a, const T* b, T* c) {
  const auto m = static_cast<int>(problem.rows);
  const auto k = static_cast<int>(problem.depth);
  const auto n = static_cast<int>(problem.columns);
  const T one = 1;
  const T zero = 0;
  if constexpr (std::is_same_v<T, std::complex<float>>) {
    cblas_cgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, &one, a, k, b, n, &zero, c, n);
  } else if constexpr (std::is_same_v<T, double>) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, one, a, k, b, n, zero, c, n);
  } else if (n == 1) {
    cblas_sgemv(CblasRowMajor, CblasNoTrans, m, k, one, a, k, b, 1, zero, c, 1);
  } else if (m == 1) {
    cblas_sgemv(CblasRowMajor, CblasTrans, k, n, one, b, n, a, 1, zero, c, 1);
  } else {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, one, a, k, b, n, zero, c, n);
  }
}

// Inside a parallel loop, OpenBLAS keeps to the thread that calls it.
template <class T>
void multiply_batch(const Matmul& problem, const T* a, const T* b, T* c) {
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < problem.batch; ++i) {
    multiply(problem, a + i * problem.rows * problem.depth, b + i * problem.depth * problem.columns,
             c + i * problem.rows * problem.columns);
  }
}

template <class T>
void with_openblas(Trial& trial, const Matmul& problem) {
  const std::span<T> c = scratch<T>(problem.result_bytes / sizeof(T));
  const auto call = problem.batch == 1 ? multiply<T> : multiply_batch<T>;
  trial.measure(problem.work(),
                [&] { call(problem, elements_in<T>(problem.a).data(), elements_in<T>(problem.b).data(), c.data()); });
  problem.check(trial, std::as_bytes(c));
}

std::vector<ProductCase> cases_of(Factor factor) {
  std::vector<ProductCase> cases(std::begin(product_cases), std::end(product_cases));
  std::erase_if(cases, [&](const ProductCase& each) { return each.factor != factor; });
  return cases;
}

const CasePeers<Matmul> openblas_peers[] = {
    {cases_of(Factor::float32), "OpenBLAS", with_openblas<float>, on_host},
    {cases_of(Factor::float64), "OpenBLAS", with_openblas<double>, on_host},
    {cases_of(Factor::complex64), "OpenBLAS", with_openblas<std::complex<float>>, on_host}};

}  // namespace
}  // namespace bench
