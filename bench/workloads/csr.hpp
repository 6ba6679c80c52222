// The product of a sparse matrix and a vector: the seven-point Laplacian of a cube, in compressed rows of doubles.
#pragma once

#include <span>
#include <vector>

#include "harness/data.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Csr {
  explicit Csr(const Trial& trial);

  [[nodiscard]] Work work() const {
    return bytes(values.size() * (sizeof(double) + sizeof(int)) + rows * (2 * sizeof(double) + sizeof(int)));
  }
  void check(Trial& trial, std::span<const double> y) const;

  std::size_t side;
  std::size_t rows = side * side * side;
  std::span<const double> x = random<double>(rows, {.seed = 1});
  std::vector<int> row_starts{0};
  std::vector<int> columns;
  std::vector<double> values;
};

}  // namespace bench
