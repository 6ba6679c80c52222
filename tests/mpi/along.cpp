// Reductions along an axis of split streams give what they give in one process.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("each rank reduces along its own rows, and axis 0 is refused", "[mpi]") {
  // The longest rows do not fuse.
  const auto [rows, columns] = GENERATE(std::pair{1, 5}, std::pair{301, 5}, std::pair{4, 140'000});
  const auto values = random_numbers<float>(rows * columns, -9, 9, 1);
  const sd::Shape shape{rows, columns};
  const sd::Stream<float, 2> whole(shape, values, own_device());
  const auto formula = [&](const auto& x) { return x - sd::max_along(x, 1) + sd::sum_along(whole, 0); };
  const sd::Stream<float, 2> expected = formula(whole);

  auto x = split(shape, values, 1);
  CHECK(sd::sum(sd::argmax_along(x, -1)) == sd::sum(sd::argmax_along(whole, -1)));
  x = formula(x);
  CHECK(has_part_of(x, expected.to_vector()));
  x = sd::max_along(x, 1);
  CHECK(has_part_of(x, sd::max_along(expected, 1).to_vector()));
  CHECK_REFUSED(invalid_argument, "max_along: axis 0 of an mpi::Stream is split ... local()", sd::max_along(x, -2));
}
