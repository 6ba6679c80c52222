// The code that docs/fusion.md quotes. quotes.cmake checks that each quotation is here.
#include "support/streams.hpp"

TEST_CASE("the manual's reductions inside expressions", "[docs]") {
  // clang-format off
  sd::Stream<float, 2> z(sd::Shape{2, 2}, std::vector<float>{0, 0, 1, 201}), p;
  auto e = sd::exp(z - sd::max_along(z, -1));
  p = e / sd::sum_along(e, -1);  // {{0.5, 0.5}, {0, 1}}

  sd::Stream<float, 2> points(sd::Shape{3, 2}, std::vector<float>{0, 1, 9, 9, 1, 1});
  sd::Stream<float, 2> centres(sd::Shape{2, 2}, std::vector<float>{0, 0, 10, 10});
  auto gaps = points.unsqueezed(1) - centres;  // 3 x 2 x 2, and never stored.
  sd::Stream<std::int64_t> nearest = sd::argmin_along(sd::sum_along(gaps * gaps, 2), 1).flat();  // 0, 1, 0
  // clang-format on

  CHECK(support::holds(p, {0.5, 0.5, 0, 1}));
  CHECK(support::holds(nearest, {0, 1, 0}));
  STATIC_REQUIRE(decltype(e / sd::sum_along(e, -1))::node_count == 15);
}
