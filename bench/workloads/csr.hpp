// The product of a sparse matrix and a vector: the seven-point Laplacian of a cube, in compressed rows of doubles.
#pragma once

#include <span>
#include <vector>

#include "harness/data.hpp"
#include "harness/sweep.hpp"
#include "harness/trial.hpp"

namespace bench {

struct Csr {
  static constexpr Sweep sweep{
      .full = {.gpu = 1 << 24, .cpu = 1 << 21, .software = 1 << 15}, .first = 1 << 9, .factor = 8};

  explicit Csr(const Trial& trial);

  [[nodiscard]] Work work() const {
    const std::size_t read = (values.size() + rows) * (sizeof(double) + sizeof(int));
    return bytes(read + x.size_bytes()).with_transfers(read, x.size_bytes());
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
