// Products of a square sparse matrix, in compressed rows of doubles, and a dense factor. A size counts rows.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/cases.hpp"
#include "harness/data.hpp"

namespace bench {

enum class Pattern {
  laplacian,  ///< Of seven points, on a cube.
  graph,      ///< The entries in a row and those in a column follow a power law, with a mean of about 16.
};

struct SparseCase {
  const char* name;
  Pattern pattern;
  std::size_t width;  ///< The columns of the dense factor, which is stored by rows.
  Sweep sweep;
  PerKind<double> target{};  ///< Over cuSPARSE and OpenMP.
};

inline constexpr std::size_t sparse_block_width = 32;
inline constexpr Sweep laplacian_sweep{
    .full = {.gpu = 1 << 24, .cpu = 1 << 21, .software = 1 << 15}, .first = 1 << 9, .factor = 8};
inline constexpr Sweep graph_sweep = without_sweep({.gpu = 1 << 21, .cpu = 1 << 19, .software = 1 << 12});

inline constexpr SparseCase sparse_cases[] = {
    {"csr_laplacian", Pattern::laplacian, 1, laplacian_sweep, {.gpu = 1.0, .cpu = 0.9}},
    {"csr_graph", Pattern::graph, 1, graph_sweep, {.gpu = 0.85}},
    {"csr_graph_matrix", Pattern::graph, sparse_block_width, graph_sweep},
};

struct SparseMatrix {
  std::vector<int> row_starts;
  std::vector<int> columns;  ///< In rising order within a row.
  std::vector<double> values;
};

struct Csr {
  Csr(const Trial& trial, const SparseCase& chosen);

  [[nodiscard]] Work work() const {
    const std::size_t read = a.values.size() * (sizeof(double) + sizeof(int)) + rows * sizeof(int) + x.size_bytes();
    return bytes(read + x.size_bytes()).with_transfers(read, x.size_bytes());
  }
  void check(Trial& trial, std::span<const double> y) const;

  Pattern pattern;
  std::size_t width;
  const SparseMatrix& a;  ///< Valid until the next problem is made.
  std::size_t rows = a.row_starts.size() - 1;
  std::span<const double> x = random<double>(rows * width, {.seed = 1});
};

}  // namespace bench
