// Sorts a list of entries into rows, and adds up those at one position.
#include "gmres/to_csr.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace sd = streamdsl;

namespace examples {

CsrMatrix to_csr(SparseMatrix matrix) {
  if (std::cmp_greater(matrix.entries.size(), std::numeric_limits<int>::max())) {
    throw std::length_error("the matrix has 2^31 entries or more");
  }
  std::ranges::stable_sort(matrix.entries, {}, [](const auto& entry) { return std::pair(entry.row, entry.column); });

  std::vector<int> row_starts(static_cast<std::size_t>(matrix.rows) + 1);
  std::vector<int> columns;
  std::vector<double> values;
  for (const auto& [row, column, value] : matrix.entries) {
    int& row_length = row_starts[static_cast<std::size_t>(row) + 1];
    if (row_length > 0 && columns.back() == column) {
      values.back() += value;
    } else {
      ++row_length;
      columns.push_back(column);
      values.push_back(value);
    }
  }
  std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
  return {sd::Stream<int>(row_starts), sd::Stream<int>(columns), sd::Stream<double>(values)};
}

}  // namespace examples
