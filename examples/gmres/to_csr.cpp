// Uploads a list of entries, which the library sorts into rows.
#include "gmres/to_csr.hpp"

#include <vector>

namespace sd = streamdsl;

namespace examples {

sd::Csr<double> to_csr(const SparseMatrix& matrix) {
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
  for (const auto& [row, column, value] : matrix.entries) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  }
  return sd::Csr<double>::from_triplets({matrix.rows, matrix.columns}, sd::Stream(rows), sd::Stream(columns),
                                        sd::Stream(values));
}

}  // namespace examples
