// Products of dense matrices, stored by rows. A size counts the elements of the larger factor.
#pragma once

#include <cstddef>
#include <span>

#include "harness/cases.hpp"

namespace bench {

/// Sums and results are floats for the half types, and ints for int8.
enum class Factor { float32, float64, complex64, half, bfloat16, int8 };

/// Rows x depth x columns.
enum class ProductForm {
  square,         ///< n x n x n
  thin,           ///< 64 x n x n
  deep,           ///< 128 x n x 128
  points,         ///< n x 3 x 3
  batch,          ///< 32 x 32 x 32, many times
  matrix_vector,  ///< n x n x 1
  vector_matrix,  ///< 1 x n x n
};

struct ProductCase {
  const char* name;
  Factor factor;
  ProductForm form;
  Sweep sweep;
  PerKind<double> target{};  ///< Over cuBLAS and OpenBLAS.
};

constexpr Sweep at_sides(std::size_t gpu, std::size_t cpu, std::size_t small = 128) {
  return without_sweep({.gpu = gpu * gpu, .cpu = cpu * cpu, .software = small * small});
}

inline constexpr Sweep matmul_sweep{.full = {.gpu = 1 << 24, .cpu = 1 << 22, .software = 1 << 14}, .first = 1 << 8};
inline constexpr Sweep matvec_sweep{.full = {.gpu = 1 << 28, .cpu = 1 << 26, .software = 1 << 20}};

inline constexpr ProductCase product_cases[] = {
    {"matmul_float", Factor::float32, ProductForm::square, matmul_sweep, {.gpu = 0.6, .cpu = 0.75}},
    {"matmul_float_medium", Factor::float32, ProductForm::square, at_sides(1024, 512), {.gpu = 0.6, .cpu = 0.75}},
    {"matmul_float_small", Factor::float32, ProductForm::square, at_sides(256, 256), {.gpu = 0.6}},
    {"matmul_float_odd", Factor::float32, ProductForm::square, at_sides(4095, 1023, 127), {.gpu = 0.6}},
    {"matmul_float_thin", Factor::float32, ProductForm::thin, at_sides(8192, 4096), {.gpu = 0.6}},
    {"matmul_float_deep", Factor::float32, ProductForm::deep, without_sweep({1 << 23, 1 << 23, 1 << 17}), {.gpu = 0.6}},
    {"matmul_float_points", Factor::float32, ProductForm::points, without_sweep({1 << 23, 1 << 21, 1 << 14})},
    {"matmul_float_batch",
     Factor::float32,
     ProductForm::batch,
     without_sweep({1 << 22, 1 << 22, 1 << 14}),
     {.gpu = 0.6}},
    {"matmul_double", Factor::float64, ProductForm::square, at_sides(4096, 2048), {.gpu = 0.4, .cpu = 0.75}},
    {"matmul_double_medium", Factor::float64, ProductForm::square, at_sides(1024, 512), {.cpu = 0.75}},
    {"matmul_complex", Factor::complex64, ProductForm::square, at_sides(2048, 1024)},
    {"matmul_half", Factor::half, ProductForm::square, at_sides(4096, 512), {.gpu = 0.35}},
    {"matmul_half_large", Factor::half, ProductForm::square, at_sides(8192, 1024), {.gpu = 0.35}},
    {"matmul_bfloat16", Factor::bfloat16, ProductForm::square, at_sides(4096, 512)},
    {"matmul_int8", Factor::int8, ProductForm::square, at_sides(4096, 512)},
    {"matvec_right", Factor::float32, ProductForm::matrix_vector, matvec_sweep, {.gpu = 0.95}},
    {"matvec_left", Factor::float32, ProductForm::vector_matrix, matvec_sweep, {.gpu = 0.95}},
};

struct ProductSides {
  std::size_t batch;
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
};

struct Matmul : ProductSides {
  Matmul(const Trial& trial, const ProductCase& chosen);

  [[nodiscard]] bool has_vector() const { return rows == 1 || columns == 1; }

  /// cuBLAS multiplies bytes at full speed only if `b` is stored by columns.
  [[nodiscard]] bool is_b_by_columns() const { return factor == Factor::int8; }

  [[nodiscard]] Work work() const;
  void check(Trial& trial, std::span<const std::byte> c) const;

  Factor factor;
  std::span<const std::byte> a;
  std::span<const std::byte> b;
  std::size_t result_bytes = 0;
};

}  // namespace bench
