// Times a matrix product. The kernel is in matmul.cpp.
#include <cstdio>

#include "common/command_line.hpp"
#include "common/random.hpp"
#include "common/stopwatch.hpp"
#include "matmul/matmul.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: matmul [OPTION...]

Multiplies two random matrices, and prints the speed. It is a lesson in tiles: for real use, call sd::matmul.

  --size COUNT     each of the three below; default 300
  --rows COUNT     of the first matrix and of the product
  --inner COUNT    the first matrix's columns, and the second's rows
  --columns COUNT  of the second matrix and of the product

A GPU needs a size of some thousands to reach its speed. STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

sd::Stream<float, 2> random_matrix(int rows, int columns, unsigned seed) {
  const sd::Shape shape{rows, columns};
  return {shape, random_floats(shape.size(), seed)};
}

void time_product(CommandLine& command_line) {
  constexpr int largest = 32768;
  int size = 300;
  std::optional<int> given_rows;
  std::optional<int> given_inner;
  std::optional<int> given_columns;
  command_line.option("--size", size, 1, largest);
  command_line.option("--rows", given_rows, 1, largest);
  command_line.option("--inner", given_inner, 1, largest);
  command_line.option("--columns", given_columns, 1, largest);
  command_line.parse();

  const int rows = given_rows.value_or(size);
  const int inner = given_inner.value_or(size);
  const int columns = given_columns.value_or(size);
  const auto a = random_matrix(rows, inner, 1);
  const auto b = random_matrix(inner, columns, 2);
  sd::Stream<float, 2> c(sd::Shape{rows, columns});

  const double seconds = seconds_of(c.device(), [&] { matmul(a, b, c); });
  std::printf("%d x %d times %d x %d on %s: %.3f ms, %.1f GFLOP/s\nc[0, 0] = %g\n", rows, inner, inner, columns,
              c.device().name().c_str(), seconds * 1e3, 2.0 * rows * inner * columns / seconds / 1e9, c.to_vector()[0]);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::time_product);
}
