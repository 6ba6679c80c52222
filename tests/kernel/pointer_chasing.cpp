// A loop in which each loaded value is the next index, and feeds float arithmetic too.
#include <streamdsl/streamdsl.hpp>
#include <vector>

#include "support/catch.hpp"

namespace sd = streamdsl;

TEST_CASE("a kernel follows a linked list") {
  constexpr auto walk = sd::kernel([](sd::Instance it, sd::Gather<int> next, sd::Out<float> total) {
    auto node = it.var(it.index(0));
    auto sum = it.var(0.F);
    sd::while_([&] { return node >= 0; },
               [&] {
                 sum += sd::cast<float>(node);
                 node = next(node);
               });
    total = sum;
  });
  sd::Stream<float> totals(4);
  walk(sd::Stream<int>{2, -1, 3, 1}, totals);
  CHECK(totals.to_vector() == std::vector<float>{6, 1, 6, 4});
}
