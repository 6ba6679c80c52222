// Dense products with sd::matmul, and their check.
#include "workloads/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <streamdsl/linalg.hpp>

#include "harness/bench.hpp"

namespace bench {
namespace {

using Complex = std::complex<float>;

// Calls `visit(factor, sum)` with a value of each type.
void with_types(Factor factor, const auto& visit) {
  switch (factor) {
    case Factor::float32:
      return visit(float{}, float{});
    case Factor::float64:
      return visit(double{}, double{});
    case Factor::complex64:
      return visit(Complex{}, Complex{});
    case Factor::half:
      return visit(sd::half{}, float{});
    case Factor::bfloat16:
      return visit(sd::bfloat16{}, float{});
    case Factor::int8:
      return visit(std::int8_t{}, std::int32_t{});
  }
}

ProductSides sides_of(const Trial& trial, ProductForm form) {
  const std::size_t n = trial.side();
  switch (form) {
    case ProductForm::square:
      break;
    case ProductForm::thin:
      return {1, 64, n, n};
    case ProductForm::deep:
      return {1, 128, trial.size() / 128, 128};
    case ProductForm::points:
      return {1, trial.size(), 3, 3};
    case ProductForm::batch:
      return {trial.size() / 1024, 32, 32, 32};
    case ProductForm::matrix_vector:
      return {1, n, n, 1};
    case ProductForm::vector_matrix:
      return {1, 1, n, n};
  }
  return {1, n, n, n};
}

// Narrow factors have eight bits, so that their sums are exact however a matrix unit rounds.
template <class T>
std::span<const std::byte> random_factor(std::size_t count, unsigned seed) {
  if constexpr (std::is_same_v<T, Complex>) {
    return std::as_bytes(random<float>(2 * count, {seed}));
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::as_bytes(random<T>(count, {seed}));
  } else {
    const std::span<const std::uint8_t> levels = random<std::uint8_t>(count, {.seed = seed, .low = 0, .high = 256});
    const std::span<T> values = scratch<T>(count, static_cast<int>(seed));
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = static_cast<T>((levels[i] - 128) / (std::is_integral_v<T> ? 1.0 : 128.0));
    }
    return std::as_bytes(values);
  }
}

template <class T>
using Wide = std::conditional_t<std::is_same_v<T, Complex>, std::complex<double>, double>;

// A batch of matrices on the host.
template <class T>
struct Matrices {
  std::span<const T> values;
  std::size_t rows;
  std::size_t columns;
  bool is_by_columns = false;

  [[nodiscard]] Matrices transposed() const { return {values, columns, rows, !is_by_columns}; }

  // Each by a vector of its own. A few rows go abreast, which suits either layout.
  [[nodiscard]] std::vector<Wide<T>> times(const std::vector<Wide<T>>& x) const {
    constexpr std::size_t abreast = 8;
    const std::size_t batch = x.size() / columns;
    const std::size_t down = is_by_columns ? 1 : columns;
    const std::size_t across = is_by_columns ? rows : 1;
    std::vector<Wide<T>> y(batch * rows);
#pragma omp parallel for schedule(static) collapse(2)
    for (std::size_t i = 0; i < batch; ++i) {
      for (std::size_t first = 0; first < rows; first += abreast) {
        for (std::size_t k = 0; k < columns; ++k) {
          for (std::size_t row = first; row < std::min(first + abreast, rows); ++row) {
            y[i * rows + row] += Wide<T>(values[i * rows * columns + row * down + k * across]) * x[i * columns + k];
          }
        }
      }
    }
    return y;
  }
};

// Freivalds's test, in which every element takes part: c * x against a * (b * x).
template <class T, class Sum>
std::size_t count_wrong_rows(const Matrices<T>& a, const Matrices<T>& b, const Matrices<Sum>& c, double tolerance) {
  const auto levels = random<std::int32_t>(c.values.size() / c.rows, {.seed = 3, .low = 1024, .high = 2048});
  std::vector<Wide<T>> x(levels.size());
  std::transform(levels.begin(), levels.end(), x.begin(), [](std::int32_t level) { return level / 1024.0; });
  const std::vector<Wide<T>> found = c.times(x);
  const std::vector<Wide<T>> expected = a.times(b.times(x));
  return count_failures(found.size(),
                        [&](std::size_t row) { return std::abs(found[row] - expected[row]) <= tolerance; });
}

// Floats that were rounded for tensor cores would exceed it.
template <class T>
double tolerance_of(const Matmul& problem) {
  const auto depth = static_cast<double>(problem.depth);
  if (problem.has_vector()) {
    return 1e-5 * std::sqrt(depth);
  }
  const double for_each_term = std::is_same_v<T, float>     ? 1e-7
                               : std::is_same_v<T, Complex> ? 2e-7
                               : std::is_same_v<T, double>  ? 1e-15
                                                            : 0;
  return for_each_term * depth * std::sqrt(static_cast<double>(problem.columns));
}

template <class T, class Sum, int A, int B, int C>
void multiply(Trial& trial, const Matmul& problem, sd::Shape<A> a_shape, sd::Shape<B> b_shape, sd::Shape<C> c_shape) {
  const sd::Stream<T, A> a(a_shape, elements_in<T>(problem.a), device_of(trial));
  const sd::Stream<T, B> stored(b_shape, elements_in<T>(problem.b), device_of(trial));
  sd::Stream<Sum, C> c(c_shape, device_of(trial));
  const auto measure = [&](const sd::View<const T, B>& b) {
    trial.measure(problem.work(), [&] { sd::matmul(c, a, b); });
  };
  if constexpr (B == 2) {
    measure(problem.is_b_by_columns() ? stored.reshaped({problem.columns, problem.depth}).transposed()
                                      : sd::View<const T, B>(stored));
  } else {
    measure(stored);
  }
  problem.check(trial, std::as_bytes(fetch(c)));
}

void matmul_with_streamdsl(Trial& trial, const Matmul& problem) {
  using sd::Shape;
  const ProductSides& n = problem;
  if (n.batch > 1) {
    multiply<float, float>(trial, problem, Shape{n.batch, n.rows, n.depth}, Shape{n.batch, n.depth, n.columns},
                           Shape{n.batch, n.rows, n.columns});
  } else if (n.columns == 1) {
    multiply<float, float>(trial, problem, Shape{n.rows, n.depth}, Shape{n.depth}, Shape{n.rows});
  } else if (n.rows == 1) {
    multiply<float, float>(trial, problem, Shape{n.depth}, Shape{n.depth, n.columns}, Shape{n.columns});
  } else {
    with_types(problem.factor, [&]<class T, class Sum>(T, Sum) {
      multiply<T, Sum>(trial, problem, Shape{n.rows, n.depth}, Shape{n.depth, n.columns}, Shape{n.rows, n.columns});
    });
  }
}

const CaseWorkloads<Matmul> product_workloads(product_cases, matmul_with_streamdsl);

}  // namespace

Matmul::Matmul(const Trial& trial, const ProductCase& chosen)
    : ProductSides(sides_of(trial, chosen.form)), factor(chosen.factor) {
  with_types(factor, [&]<class T, class Sum>(T, Sum) {
    a = random_factor<T>(batch * rows * depth, 1);
    b = random_factor<T>(batch * depth * columns, 2);
    result_bytes = batch * rows * columns * sizeof(Sum);
  });
}

Work Matmul::work() const {
  const std::size_t for_each_term = factor == Factor::complex64 ? 8 : 2;
  const Work limit =
      has_vector() ? bytes(a.size() + b.size() + result_bytes) : flops(for_each_term * batch * rows * depth * columns);
  return limit.with_transfers(a.size() + b.size(), result_bytes);
}

void Matmul::check(Trial& trial, std::span<const std::byte> c) const {
  with_types(factor, [&]<class T, class Sum>(T, Sum) {
    const Matrices<T> left{elements_in<T>(a), rows, depth};
    const Matrices<T> right{elements_in<T>(b), depth, columns, is_b_by_columns()};
    const Matrices<Sum> product{elements_in<Sum>(c), rows, columns};
    const double tolerance = tolerance_of<T>(*this);
    // As a column, a lone row has each of its elements checked apart.
    trial.check(rows == 1 ? count_wrong_rows(right.transposed(), left.transposed(), product.transposed(), tolerance)
                          : count_wrong_rows(left, right, product, tolerance));
  });
}

}  // namespace bench
