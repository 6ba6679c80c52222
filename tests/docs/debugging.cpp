// The code that docs/graphs.md and docs/debugging.md quote. quotes.cmake checks that each quotation is here.
#include "support/output.hpp"
#include "support/streams.hpp"

namespace {

constexpr auto halve = sd::kernel([](sd::Instance it, sd::InOut<float> x) {
  sd::if_(it.index(0) < 2, [&] { it.print("x[{}] = {}", it.index(0), x); });
  it.check(sd::isfinite(x), "x must be finite");
  x /= 2;
});

}  // namespace

TEST_CASE("the manual's graph", "[docs]") {
  sd::Stream<float> position{0, 10}, velocity{1, -1};
  sd::Graph steps = sd::record(position.device(), [&] {
    for (int step = 0; step < 4; ++step) {
      position += 0.5f * velocity;
    }
  });           // Nothing has run yet.
  steps.run();  // 2, 8
  velocity.upload({0, 1});
  steps.run();  // 2, 10

  CHECK(support::holds(position, {2, 10}));
}

TEST_CASE("the manual's print", "[docs]") {
  sd::Stream<float> x{1, 2.5f, 3};
  CHECK(support::output_of([&] {
          halve(x);
          x.device().finish();
        }) == "x[0] = 1\nx[1] = 2.5\n");
}
