// Algorithms called without their namespace, beside those of the standard library.
#include <algorithm>
#include <functional>
#include <numeric>

#include "support/streams.hpp"

using namespace streamdsl;
using support::holds;

TEST_CASE("a standard operator does not lead an unqualified call to the standard algorithm") {
  Stream<int> values{3, 1, 2};
  Stream<int> sums(3);
  inclusive_scan(sums, values, 0, std::plus<>{});
  CHECK(holds(sums, {3, 4, 6}));
  exclusive_scan(sums, values, 0, std::plus<>{});
  CHECK(holds(sums, {0, 3, 4}));
  CHECK(reduce(values, 0, std::plus<>{}) == 6);
}
