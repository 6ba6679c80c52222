// A split stream has the views that leave each row where it is.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("a split stream, or an expression of one, has views along its other axes", "[mpi]") {
  const int rows = GENERATE(0, 1, 2, 37);
  const auto cube = split(sd::Shape{rows, 2, 5}, counting(rows * 10), 1);
  const auto thinned = cube.reversed(-1).strided(2, 2).transposed();
  CHECK(thinned.shape() == sd::Shape{rows, 3, 2});
  CHECK(has_part_of(sd::eval(thinned),
                    tabulate(rows, 6, [](int r, int c) { return 10 * r + c % 2 * 5 + 4 - c / 2 * 2; })));
  const sd::Stream<int> weights({1, 2, 3, 4, 5}, own_device());
  CHECK(has_part_of(sd::eval((cube * weights).slice(2, 3).unsqueezed(1)),
                    tabulate(rows, 2, [](int r, int c) { return 4 * (10 * r + 5 * c + 3); })));
  CHECK(sd::sum(cube.domain({0, 1, 0}, {rows, 2, 1})) == 5 * rows * rows);
}

TEST_CASE("a view that would move or drop a split stream's rows is refused", "[mpi]") {
  const auto matrix = split(sd::Shape{3, 3}, counting(9));
  constexpr const char* message = "view of an mpi::Stream ... {3, 3} ... axis 0 ... local()";
  CHECK_REFUSED(unsupported, message, matrix.transposed());
  CHECK_REFUSED(unsupported, message, matrix.reversed(0));
  CHECK_REFUSED(unsupported, message, matrix.strided(0, 2));
  CHECK_REFUSED(unsupported, message, matrix.unsqueezed(0));
  CHECK_REFUSED(unsupported, message, matrix.row(0));
  CHECK_REFUSED(unsupported, message, matrix.domain({0, 0}, {2, 3}));
}
