// The tiled matrix product against a plain loop.
#include "matmul/matmul.hpp"

#include <cmath>
#include <stdexcept>

#include "support/streams.hpp"

using namespace support;

namespace {

// Checks the refusal, on a device whose groups are too small.
bool matmul_is_refused() {
  if (allows_groups_of(256)) {
    return false;
  }
  const sd::Stream<float, 2> a(sd::Shape{1, 1});
  sd::Stream<float, 2> c(a.shape());
  CHECK_REFUSED(unsupported, "256 instances", examples::matmul(a, a, c));
  return true;
}

}  // namespace

TEST_CASE("matmul equals a plain loop, on parts of larger matrices", "[examples]") {
  if (matmul_is_refused()) {
    return;
  }
  const auto size = GENERATE(sd::int3{1, 1, 1}, sd::int3{128, 8, 128}, sd::int3{129, 17, 127}, sd::int3{5, 70, 260},
                             sd::int3{3, 0, 2}, sd::int3{0, 4, 2});
  const int rows = size.x;
  const int inner = size.y;
  const int columns = size.z;
  constexpr int side = 270;
  const sd::Shape whole{side, side};
  const auto a = random_numbers<float>(side * side, -9, 9, 1);
  const auto b = random_numbers<float>(side * side, -9, 9, 2);
  sd::Stream<float, 2> c(whole);
  c.fill(0.5f);
  examples::matmul(sd::Stream(whole, a).domain({0, 0}, {rows, inner}),
                   sd::Stream(whole, b).domain({0, 0}, {inner, columns}), c.domain({0, 0}, {rows, columns}));
  CHECK(holds(c, tabulate(side, side, [&](int i, int j) {
                float sum = 0;
                for (int k = 0; k < inner; ++k) {
                  sum += at(a, i * side + k) * at(b, k * side + j);
                }
                return i < rows && j < columns ? sum : 0.5f;
              })));
}

TEST_CASE("matmul keeps an infinity at the edge of a tile, and refuses shapes that disagree", "[examples]") {
  if (matmul_is_refused()) {
    return;
  }
  const sd::Stream<float, 2> a(sd::Shape{1, 2}, {1, INFINITY});
  const sd::Stream<float, 2> b(sd::Shape{2, 1}, {1, INFINITY});
  sd::Stream<float, 2> c(sd::Shape{1, 1});
  examples::matmul(a, b, c);
  CHECK(holds(c, {INFINITY}));
  CHECK_THROWS_AS(examples::matmul(a, a, c), std::invalid_argument);
}
