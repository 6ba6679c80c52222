// Reads real matrices in the Matrix Market format.
#pragma once

#include <filesystem>
#include <string_view>

#include "gmres/sparse_matrix.hpp"

namespace examples {

/// Throws a std::runtime_error with the place and the cause if the text is malformed, or if the matrix has more than
/// `most_rows`: the number that the caller has memory for.
SparseMatrix parse_matrix_market(std::string_view text, int most_rows);

/// The same for a file, which the error names.
SparseMatrix read_matrix_market(const std::filesystem::path& path, int most_rows);

}  // namespace examples
