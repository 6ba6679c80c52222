// Values written as braced lists, and host doubles where floats are asked for.
#include <streamdsl/streamdsl.hpp>
#include <vector>

#include "support/catch.hpp"

namespace sd = streamdsl;

TEST_CASE("a braced list sets a vector output, variable or scatter element") {
  constexpr auto set = sd::kernel([](sd::Instance it, sd::Out<sd::float2> out, sd::Scatter<sd::float2> scattered) {
    auto variable = it.var(sd::float2{});
    variable = {3.F, 4.F};
    out = {1.F, 2.F};
    scattered(0) = variable;
    scattered(1) = {5.F, 6.F};
  });
  sd::Stream<sd::float2> out(1);
  sd::Stream<sd::float2> scattered(2);
  set(out, scattered);
  CHECK(out.to_vector() == std::vector<sd::float2>{{1, 2}});
  CHECK(scattered.to_vector() == std::vector<sd::float2>{{3, 4}, {5, 6}});
}

TEST_CASE("a braced list sets a temporary view") {
  sd::Stream<float, 2> matrix(sd::Shape{2, 3});
  matrix.row(1) = {1, 2, 3};
  CHECK(matrix.to_vector() == std::vector<float>{0, 0, 0, 1, 2, 3});
  CHECK_THROWS_AS((matrix.row(0) = {1, 2}), sd::Error);
}

TEST_CASE("a host double is an Element<float>") {
  const auto scale = [](sd::Element<float> auto value, sd::Element<float> auto factor) { return value * factor; };
  const sd::Stream<float> halves = sd::map(scale, sd::Stream<float>{2, 4}, 0.5);
  CHECK(halves.to_vector() == std::vector<float>{1, 2});
}
