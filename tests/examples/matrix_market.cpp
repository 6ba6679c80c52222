// The Matrix Market reader, on every kind of file and every mistake.
#include "gmres/matrix_market.hpp"

#include <string>

#include "support/catch.hpp"

namespace {

using Dense = std::vector<std::vector<double>>;

const std::string coordinate = "%%MatrixMarket matrix coordinate ";
const std::string array = "%%MatrixMarket matrix array ";
const std::string general = coordinate + "real general\n";

Dense dense(const std::string& text) {
  const examples::SparseMatrix matrix = examples::parse_matrix_market(text, 1000);
  Dense rows(static_cast<std::size_t>(matrix.rows), std::vector<double>(static_cast<std::size_t>(matrix.columns)));
  for (const auto& [row, column, value] : matrix.entries) {
    rows.at(static_cast<std::size_t>(row)).at(static_cast<std::size_t>(column)) += value;
  }
  return rows;
}

void reads(const std::string& text, const Dense& expected) {
  CAPTURE(text);
  CHECK(dense(text) == expected);
}

void refuses(const std::string& text, const std::string& message) {
  CAPTURE(text);
  CHECK_THROWS_WITH(dense(text), ContainsSubstring(message));
}

}  // namespace

TEST_CASE("Matrix Market files of every format, field and symmetry are read", "[examples]") {
  reads(general + "2 3 3\n2 3 -1.5\n1 1 2\n1 1 .5\n", {{2.5, 0, 0}, {0, 0, -1.5}});
  reads(general + "1 1 0\n", {{0}});
  reads(coordinate + "integer symmetric\n2 2 2\n1 1 4\n2 1 -3\n", {{4, -3}, {-3, 0}});
  reads(coordinate + "double hermitian\n2 2 2\n1 1 4\n1 2 -3\n", {{4, -3}, {-3, 0}});
  reads(coordinate + "real skew-symmetric\n2 2 2\n1 1 0\n2 1 7\n", {{0, -7}, {7, 0}});
  reads(coordinate + "pattern symmetric\n2 2 2\n2 1\n2 2\n", {{0, 1}, {1, 1}});
  reads(coordinate + "unsigned-integer general\n1 1 1\n1 1 7\n", {{7}});
  reads(coordinate + "real symmetric\n3 3 3\n2 1 1\n2 3 2\n2 3 2\n", {{0, 1, 0}, {1, 0, 4}, {0, 4, 0}});
  reads(coordinate + "real skew-symmetric\n3 3 2\n2 1 1\n2 3 2\n", {{0, -1, 0}, {1, 0, 2}, {0, -2, 0}});
  reads(array + "real general\n2 3\n1\n2\n0\n4\n5\n6\n", {{1, 0, 5}, {2, 4, 6}});
  reads(array + "integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", {{1, 2, 3}, {2, 4, 5}, {3, 5, 6}});
  reads(array + "real skew-symmetric\n3 3\n1\n2\n3\n", {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
}

TEST_CASE("Matrix Market files are read however they were written", "[examples]") {
  const Dense expected{{150, 0}, {0, -0.25}};
  reads("\xef\xbb\xbf%%MATRIXMARKET Matrix COORDINATE Real General\r\n2 2 2\r\n1 1 150\r\n2 2 -.25\r\n", expected);
  reads("\n%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 150.\r2 2 -25e-2", expected);
  reads(general + "% Note\n\n \t2\t2  2 \n%\n1 1 150 % Note\n \n2 2 -0.25\n\n% End", expected);
  reads(general + "2 2 2\n+1 1.0e+00 +1.5D+02\n02 2 -2.5d-1\n", expected);
  reads(array + "real general % Note\n1 3\n0.1234-100\n-.5+101\n1.5e-100\n", {{0.1234e-100, -0.5e101, 1.5e-100}});
  reads(array + "real general\n1 3\n1e-400\n-0.1-400\n+1e-99999999999999999999\n", {{0, 0, 0}});
}

TEST_CASE("a malformed Matrix Market file gets its line and the cause", "[examples]") {
  refuses(" \n", "the file is empty");
  refuses("1 1 1\n", "line 1: the first word '1' does not start a banner");
  refuses(general + "1\u00a01 1\n", "line 2: the number of rows '1??1' (each ? is a byte that is not printable ASCII)");
  refuses("%%MatrixMarket vector array real general", "line 1: the object 'vector' is not matrix");
  refuses("%%MatrixMarket matrix Sparse real general", "line 1: the format 'Sparse' is not");
  refuses(coordinate + "complex general", "line 1: complex matrices are not supported");
  refuses(coordinate + "boolean general", "line 1: the field 'boolean' is not");
  refuses(coordinate + "real", "line 1: the symmetry is missing");
  refuses(coordinate + "real lower", "line 1: the symmetry 'lower' is not");
  refuses(coordinate + "real general symmetric", "line 1: unexpected 'symmetric'");
  refuses(array + "pattern general", "line 1: a pattern needs the coordinate format");

  refuses(general + "% Note\n", "line 2: the file ends before its size line");
  refuses(general + "2 2\n", "line 2: the number of entries is missing");
  refuses(general + "-2 2 1\n", "line 2: the number of rows '-2' is not a whole number from 1");
  refuses(general + "2 2 99999999999999999999\n", "line 2: the number of entries '99999999999999999999' is not");
  refuses(general + "1001 1001 0\n", "line 2: 1001 rows would exhaust memory");
  refuses(coordinate + "real symmetric\n2 3 0\n", "line 2: a symmetric or skew-symmetric matrix must be square");

  refuses(general + "2 2 2000000000\n1 1 1\n", "line 3: too few entries: the file ends after 1 of the 2000000000");
  refuses(array + "real general\n1000 2000000000\n1\n", "line 3: too few entries");
  refuses(general + "2 2 1\r\n1 1 1\r\n\r\n2 2 1\r\n", "line 5: too many entries");
  refuses(general + "2 3 1\n0 1 1\n", "line 3: the row index '0' is not a whole number from 1 to 2");
  refuses(general + "2 3 1\n1 4 1\n", "line 3: the column index '4' is not a whole number from 1 to 3");
  refuses(general + "2 3 1\n1.5 1 1\n", "line 3: the row index '1.5' is not a whole number");
  refuses(general + "1 1 1\n1 1\n", "line 3: the value is missing");
  refuses(general + "1 1 1\n1 1 1 2\n", "line 3: unexpected '2'");
  for (const std::string value : {"x", "1,5", "+-1", "+", "1e", "0x10", "1-100", "1.5-2"}) {
    refuses(general + "1 1 1\n1 1 " + value, "line 3: the value '" + value + "' is not a number");
  }
  for (const std::string value : {"NaN", "-inf", "1e999", "-1e999", "0.1+999"}) {
    refuses(general + "1 1 1\n1 1 " + value, "line 3: the value '" + value + "' is not a finite number");
  }
  refuses(coordinate + "real symmetric\n2 2 2\n2 1 1\n1 2 1\n", "both (2, 1) and (1, 2) are given");
  refuses(coordinate + "real skew-symmetric\n2 2 1\n1 1 1\n", "line 3: the diagonal of a skew-symmetric matrix");
  refuses("\xff\xfe%", "it is UTF-16");
}
