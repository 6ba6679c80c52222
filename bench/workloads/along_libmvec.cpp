// Softmax as simd loops over glibc's vector maths. That needs -ffast-math, so the loops have a file to themselves.
#include <algorithm>
#include <cmath>

#include "workloads/along.hpp"

#if defined(BENCH_HAS_LIBMVEC)
void bench::RowMatrix::softmax_with_libmvec(float* results) const {
#pragma omp parallel for schedule(static)
  for (std::size_t number = 0; number < rows; ++number) {
    const float* const z = values.data() + number * columns;
    float* const p = results + number * columns;
    float greatest = z[0];
    float total = 0;
#pragma omp simd reduction(max : greatest)
    for (std::size_t i = 0; i < columns; ++i) {
      greatest = std::max(greatest, z[i]);
    }
#pragma omp simd reduction(+ : total)
    for (std::size_t i = 0; i < columns; ++i) {
      p[i] = std::exp(z[i] - greatest);
      total += p[i];
    }
#pragma omp simd
    for (std::size_t i = 0; i < columns; ++i) {
      p[i] /= total;
    }
  }
}
#endif
