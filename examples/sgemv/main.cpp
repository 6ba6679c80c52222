// Times the product of a matrix and a vector. The call is in sgemv.cpp.
#include <cstdio>

#include "common/command_line.hpp"
#include "common/random.hpp"
#include "common/stopwatch.hpp"
#include "sgemv/sgemv.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: sgemv [OPTION...]

Multiplies a random matrix by a random vector, and prints the speed.

  --rows COUNT     default 2000
  --columns COUNT  default 2000

STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

void time_product(CommandLine& command_line) {
  int rows = 2000;
  int columns = 2000;
  command_line.option("--rows", rows, 1, 32768);
  command_line.option("--columns", columns, 1, 32768);
  command_line.parse();

  sd::Stream<float, 2> a(sd::Shape{rows, columns}, sd::uninitialized);
  sd::Stream<float> x(columns, sd::uninitialized);
  sd::Stream<float> y(rows);
  a.upload(random_floats(a.size(), 1));
  x.upload(random_floats(x.size(), 2));

  const double seconds = seconds_of(a.device(), [&] { sgemv(1, a, x, 0, y); });
  std::printf("%d x %d on %s: %.3f ms, %.1f GB/s\ny[0] = %g\n", rows, columns, a.device().name().c_str(), seconds * 1e3,
              static_cast<double>(a.size() * sizeof(float)) / seconds / 1e9, y.to_vector()[0]);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::time_product);
}
