// A Matrix Market file is a banner, a size line and one line for each entry. Nothing is allocated on the word of the
// size line, so the memory used is in proportion to the file.
#include "gmres/matrix_market.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "common/file.hpp"
#include "gmres/word_reader.hpp"

namespace examples {
namespace {

using Entry = SparseMatrix::Entry;

constexpr int largest_count = std::numeric_limits<int>::max();

enum class Symmetry { general, symmetric, skew };

struct Header {
  bool is_array = false;
  bool is_pattern = false;
  Symmetry symmetry = Symmetry::general;
  int rows = 0;
  int columns = 0;
  std::int64_t entries = 0;
};

void refuse_other_files(std::string_view text) {
  constexpr std::size_t tar_mark = 257;
  if (text.starts_with("\x1f\x8b")) {
    throw std::runtime_error("it is compressed; unpack it with gunzip, or with tar -xf if it is a .tar.gz");
  }
  if (text.find('\0') < tar_mark && text.size() > tar_mark && text.substr(tar_mark).starts_with("ustar")) {
    throw std::runtime_error("it is a tar archive; unpack it with tar -xf, and name the .mtx file inside");
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::runtime_error("it is UTF-16 or UTF-32 text; save it as UTF-8");
  }
}

bool read_is_array(WordReader& reader) {
  const std::string format = reader.lower_case_word("format");
  if (format != "coordinate" && format != "array") {
    reader.reject("format", "is not coordinate or array");
  }
  return format == "array";
}

bool read_is_pattern(WordReader& reader) {
  const std::string field = reader.lower_case_word("field");
  if (field == "complex") {
    reader.fail("complex matrices are not supported");
  }
  if (field != "real" && field != "double" && field != "integer" && field != "unsigned-integer" && field != "pattern") {
    reader.reject("field", "is not real, integer or pattern");
  }
  return field == "pattern";
}

Symmetry read_symmetry(WordReader& reader) {
  const std::string symmetry = reader.lower_case_word("symmetry");
  if (symmetry == "symmetric" || symmetry == "hermitian") {
    return Symmetry::symmetric;
  }
  if (symmetry == "skew-symmetric") {
    return Symmetry::skew;
  }
  if (symmetry != "general") {
    reader.reject("symmetry", "is not general, symmetric or skew-symmetric");
  }
  return Symmetry::general;
}

Header read_banner(WordReader& reader) {
  if (!reader.next_line()) {
    throw std::runtime_error("the file is empty");
  }
  const std::string mark = reader.lower_case_word("banner");
  if (mark != "%%matrixmarket" && mark != "%matrixmarket") {
    reader.reject("first word", "does not start a banner such as '%%MatrixMarket matrix coordinate real general'");
  }
  if (reader.lower_case_word("object") != "matrix") {
    reader.reject("object", "is not matrix");
  }
  const Header header{read_is_array(reader), read_is_pattern(reader), read_symmetry(reader)};
  reader.end_line();
  if (header.is_array && header.is_pattern) {
    reader.fail("a pattern needs the coordinate format");
  }
  return header;
}

std::int64_t entries_of_array(const Header& header) {
  const std::int64_t rows = header.rows;
  if (header.symmetry == Symmetry::general) {
    return rows * header.columns;
  }
  return rows * (header.symmetry == Symmetry::skew ? rows - 1 : rows + 1) / 2;
}

void read_size(WordReader& reader, Header& header, int most_rows) {
  if (!reader.next_data_line()) {
    reader.fail("the file ends before its size line");
  }
  header.rows = static_cast<int>(reader.whole_number("number of rows", 1, largest_count));
  header.columns = static_cast<int>(reader.whole_number("number of columns", 1, largest_count));
  header.entries =
      header.is_array ? entries_of_array(header) : reader.whole_number("number of entries", 0, largest_count);
  reader.end_line();
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    reader.fail("a symmetric or skew-symmetric matrix must be square");
  }
  if (header.rows > most_rows) {
    reader.fail(std::to_string(header.rows) + " rows would exhaust memory, which has room for " +
                std::to_string(most_rows));
  }
}

// An array goes down each column in turn. With a symmetry, it leaves out what the mirror image gives.
Entry top_of_column(const Header& header, int column) {
  if (header.symmetry == Symmetry::general) {
    return {0, column};
  }
  return {header.symmetry == Symmetry::skew ? column + 1 : column, column};
}

Entry next_in_array(const Header& header, const std::vector<Entry>& earlier) {
  if (earlier.empty()) {
    return top_of_column(header, 0);
  }
  const Entry& last = earlier.back();
  return last.row + 1 < header.rows ? Entry{last.row + 1, last.column} : top_of_column(header, last.column + 1);
}

Entry read_position(WordReader& reader, const Header& header) {
  return {static_cast<int>(reader.whole_number("row index", 1, header.rows) - 1),
          static_cast<int>(reader.whole_number("column index", 1, header.columns) - 1)};
}

std::vector<Entry> read_entries(WordReader& reader, const Header& header) {
  const std::string promised = "the " + std::to_string(header.entries) + " that the size line gives";
  std::vector<Entry> entries;
  while (std::ssize(entries) < header.entries) {
    if (!reader.next_data_line()) {
      reader.fail("too few entries: the file ends after " + std::to_string(entries.size()) + " of " + promised);
    }
    Entry entry = header.is_array ? next_in_array(header, entries) : read_position(reader, header);
    entry.value = header.is_pattern ? 1 : reader.number("value");
    reader.end_line();
    if (header.symmetry == Symmetry::skew && entry.row == entry.column && entry.value != 0) {
      reader.fail("the diagonal of a skew-symmetric matrix must be zero");
    }
    entries.push_back(entry);
  }
  if (reader.next_data_line()) {
    reader.fail("too many entries: there are more than " + promised);
  }
  return entries;
}

// Either triangle will do for each pair, but mirroring a pair that is given in both would double it.
void refuse_mirrored_pairs(const std::vector<Entry>& entries) {
  std::vector<std::pair<int, int>> upper;
  for (const Entry& entry : entries) {
    if (entry.row < entry.column) {
      upper.emplace_back(entry.row, entry.column);
    }
  }
  std::ranges::sort(upper);
  const auto name = [](int row, int column) {
    return "(" + std::to_string(row + 1) + ", " + std::to_string(column + 1) + ")";
  };
  for (const Entry& entry : entries) {
    if (std::ranges::binary_search(upper, std::pair(entry.column, entry.row))) {
      throw std::runtime_error("both " + name(entry.row, entry.column) + " and " + name(entry.column, entry.row) +
                               " are given; keep one of each pair, or call the matrix general");
    }
  }
}

void add_mirror_image(std::vector<Entry>& entries, double sign) {
  const std::size_t stored = entries.size();
  for (std::size_t i = 0; i < stored; ++i) {
    const auto [row, column, value] = entries[i];
    if (row != column) {
      entries.push_back({column, row, sign * value});
    }
  }
}

}  // namespace

SparseMatrix parse_matrix_market(std::string_view text, int most_rows) {
  refuse_other_files(text);
  WordReader reader(text);
  Header header = read_banner(reader);
  read_size(reader, header, most_rows);
  SparseMatrix matrix{header.rows, header.columns, read_entries(reader, header)};
  if (header.symmetry != Symmetry::general) {
    refuse_mirrored_pairs(matrix.entries);
    add_mirror_image(matrix.entries, header.symmetry == Symmetry::skew ? -1 : 1);
  }
  std::erase_if(matrix.entries, [](const Entry& entry) { return entry.value == 0; });
  return matrix;
}

SparseMatrix read_matrix_market(const std::filesystem::path& path, int most_rows) {
  const std::string text = read_file(path);
  try {
    return parse_matrix_market(text, most_rows);
  } catch (const std::runtime_error& error) {
    fail_to("read", path, error.what());
  }
}

}  // namespace examples
