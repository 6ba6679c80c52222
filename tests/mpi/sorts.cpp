// The sorts that stay within rows.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("sort_along and top_k work within the rows of a split stream", "[mpi]") {
  auto x = split(sd::Shape{3, 3}, std::vector<float>{3, 9, 1, 2, 0, 5, 7, 7, 4}, 1);
  const auto [values, positions] = sd::top_k(-x, 2);
  CHECK(has_part_of(values, {-1, -3, 0, -2, -4, -7}));
  CHECK(has_part_of(positions, {2, 0, 1, 0, 2, 0}));
  CHECK_REFUSED(invalid_argument, "top_k: k is 4", sd::top_k(x, 4));
  CHECK_REFUSED(invalid_argument, "sort_along: axis 0 ... split over the ranks", sd::sort_along(x, -2));
  sd::sort_along(x, 1);
  CHECK(has_part_of(x, {1, 3, 9, 0, 2, 5, 4, 7, 7}));
}
