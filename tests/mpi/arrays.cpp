// Broadcasts, shifts, takes and concatenations work on split streams wherever each row stays where it is.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("a split matrix takes a row, indices, and moves along its columns", "[mpi]") {
  const int rows = GENERATE(0, 1, 2, 37);
  const auto matrix = split(sd::Shape{rows, 5}, counting(rows * 5), 1);
  const sd::Stream<int> picks({4, 0, 2}, own_device());
  const auto rolled = sd::shifted(matrix * 2, {0, 1}, sd::Edge::wrap);
  const auto joined = sd::concatenate(1, sd::take(rolled, picks, -1) + picks, sd::indices({rows, 1}, 0), matrix);
  const auto expected = tabulate(rows, 9, [](int r, int c) {
    const int pick = c == 0 ? 4 : 2 * c - 2;
    return c < 3 ? 2 * (5 * r + (pick + 1) % 5) + pick : c == 3 ? r : 5 * r + c - 4;
  });
  CHECK(joined.shape() == sd::Shape{rows, 9});
  CHECK(has_part_of(sd::eval(joined), expected));
  CHECK(sd::sum(rolled) == rows * 5 * (rows * 5 - 1));
}

TEST_CASE("what would move a split stream's rows is refused", "[mpi]") {
  auto matrix = split(sd::Shape{3, 3}, counting(9));
  const auto line = split(counting(3));
  const sd::Stream<int> picks({2, 0}, own_device());
  CHECK_REFUSED(unsupported, "shifted: on axis 0 ... exchange_halo", sd::shifted(matrix, {1, 0}));
  CHECK_REFUSED(unsupported, "take: on axis 0", sd::take(matrix, picks, -2));
  CHECK_REFUSED(unsupported, "concatenate: on axis 0", sd::concatenate(0, picks, line));
  CHECK_REFUSED(shape_mismatch, "{3} cannot be broadcast to {3, 3} ... sd::Stream", matrix += line);
  if (!matrix.local().empty()) {
    CHECK_REFUSED(overlap, "overlaps", matrix = sd::shifted(matrix, {0, 1}));
  }
  CHECK(has_part_of(matrix, counting(9)));
}
