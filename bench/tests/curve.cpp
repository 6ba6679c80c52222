// Interpolation and crossovers, on made-up times.
#include "report/curve.hpp"

#include "support/catch.hpp"

namespace {

using bench::Crossover;
using bench::Curve;
using bench::find_crossover;

const Curve proportional{{1, 1}, {4, 4}, {16, 16}, {64, 64}};

}  // namespace

TEST_CASE("a curve is read below, on, between and above its points") {
  const Curve curve{{100, 2}, {300, 4}};
  CHECK(bench::seconds_at(curve, 0) == 0);
  CHECK(bench::seconds_at(curve, 1) == 2);
  CHECK(bench::seconds_at(curve, 100) == 2);
  CHECK(bench::seconds_at(curve, 200) == 3);
  CHECK(bench::seconds_at(curve, 300) == 4);
  CHECK(bench::seconds_at(curve, 600) == 8);
}

TEST_CASE("a fixed cost overtakes a proportional one where they are equal") {
  const auto crossover = find_crossover(proportional, {{1, 10}, {4, 10}, {16, 10}, {64, 10}}).value();
  CHECK(crossover.kind == Crossover::Kind::between);
  CHECK(crossover.size == Approx(10));
}

TEST_CASE("a lead that is lost again is no crossover") {
  CHECK(find_crossover(proportional, {{1, 0.5}, {4, 1}, {16, 32}, {64, 32}}).value().size == Approx(32));
  CHECK(find_crossover(proportional, {{1, 0.5}, {4, 1}, {64, 64}}).value().kind == Crossover::Kind::never);
}

TEST_CASE("a crossover is not guessed outside the sizes that both ran") {
  const auto never = find_crossover(proportional, {{4, 100}, {16, 100}, {256, 100}}).value();
  CHECK(never.kind == Crossover::Kind::never);
  CHECK(never.size == 16);

  const auto always = find_crossover(proportional, {{4, 1}, {16, 1}}).value();
  CHECK(always.kind == Crossover::Kind::always);
  CHECK(always.size == 4);

  CHECK_FALSE(find_crossover(proportional, {{64, 1}, {256, 1}}));
  CHECK_FALSE(find_crossover({}, proportional));
}
