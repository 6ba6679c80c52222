// Matrices of four shapes, for the expressions that reduce along an axis.
#pragma once

#include <array>
#include <span>
#include <string>

#include "harness/data.hpp"
#include "harness/trial.hpp"
#include "workloads/libmvec.hpp"

namespace bench {

// At the GPU's full size these are 65536x1024, 2097152x32, 16777216x3 and 8191x8191.
enum class RowLength { of_1024, of_32, of_3, odd };

inline std::string name_with(const char* stem, RowLength length) {
  constexpr std::array suffixes = {"_1024", "_32", "_3", "_odd"};
  return stem + std::string(suffixes.at(static_cast<std::size_t>(length)));
}

struct RowMatrix {
  RowMatrix(const Trial& trial, RowLength length)
      : columns(std::array<std::size_t, 4>{1024, 32, 3, trial.side() - 1}.at(static_cast<std::size_t>(length))),
        rows(length == RowLength::odd ? columns : trial.size() / (length == RowLength::of_3 ? 4 : columns)),
        values(random_whole_floats(rows * columns)) {}

  [[nodiscard]] Work work(std::size_t passes) const { return bytes(passes * values.size_bytes()); }
  [[nodiscard]] std::span<const float> row(std::size_t number) const {
    return values.subspan(number * columns, columns);
  }

  void check_row_sums(Trial& trial, std::span<const float> sums) const;
  void softmax_with_libmvec(float* results) const;

  std::size_t columns;
  std::size_t rows;
  std::span<const float> values;
};

}  // namespace bench
