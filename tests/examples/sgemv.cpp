// The matrix-vector product against a plain loop.
#include "sgemv/sgemv.hpp"

#include <cmath>

#include "support/streams.hpp"

using namespace support;

TEST_CASE("sgemv equals a plain loop", "[examples]") {
  const auto size = GENERATE(sd::int2{1, 1}, sd::int2{63, 65}, sd::int2{3, 20'011}, sd::int2{1000, 2}, sd::int2{4, 0});
  const int rows = size.x;
  const int columns = size.y;
  const auto a = random_numbers<float>(rows * columns, -9, 9, 1);
  const auto x = random_numbers<float>(columns, -9, 9, 2);
  const auto before = random_numbers<float>(rows, -9, 9, 3);
  sd::Stream y(before);
  examples::sgemv(2, sd::Stream(sd::Shape{rows, columns}, a), sd::Stream(x), -3, y);
  CHECK(holds(y, tabulate(rows, [&](int row) {
                float sum = 0;
                for (int k = 0; k < columns; ++k) {
                  sum += at(a, row * columns + k) * at(x, k);
                }
                return 2 * sum - 3 * at(before, row);
              })));
}

TEST_CASE("sgemv ignores y when beta is 0, and refuses lengths that would broadcast", "[examples]") {
  const sd::Stream<float, 2> a(sd::Shape{2, 2}, {1, 2, 3, 4});
  sd::Stream<float> y{NAN, INFINITY};
  examples::sgemv(1, a, {1, 1}, 0, y);
  CHECK(holds(y, {3, 7}));
  CHECK_REFUSED(shape_mismatch, "do not fit", examples::sgemv(1, a, {1}, 0, y));
  sd::Stream<float> short_y{1};
  CHECK_REFUSED(shape_mismatch, "the output has the shape", examples::sgemv(1, a, {1, 1}, 0, short_y));
}
