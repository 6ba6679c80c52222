// The spectral solver against closed forms, and against the laws of energy and enstrophy.
#include "spectral/spectral.hpp"

#include <cmath>
#include <numbers>

#include "support/streams.hpp"

using namespace support;

namespace {

using examples::GridField;
using examples::PeriodicFlow;

// The sizes are one that is odd, and one whose third is the first wavenumber that would alias.
constexpr int odd_size = 15;
constexpr int even_size = 24;

GridField sampled(int size, const auto& function) {
  const double spacing = 2 * std::numbers::pi / size;
  return {sd::Shape{size, size}, tabulate(size * size, [&](int point) {
            const int row = point / size;
            return static_cast<float>(function(spacing * (point % size), spacing * row));
          })};
}

// The root mean square of the difference.
double distance_between(const GridField& found, const GridField& expected) {
  const std::vector<float> left = found.to_vector();
  const std::vector<float> right = expected.to_vector();
  double distance = 0;
  for (std::size_t i = 0; i < right.size(); ++i) {
    distance = std::hypot(distance, left.at(i) - right[i]);
  }
  return distance / std::sqrt(right.size());
}

}  // namespace

TEST_CASE("spectral lets a Taylor-Green vortex decay at the exact rate", "[examples]") {
  const int size = GENERATE(odd_size, even_size);
  CAPTURE(size);
  const auto vortex = [&](double height) {
    return sampled(size, [&](double x, double y) { return height * std::sin(2 * x) * std::sin(3 * y); });
  };
  PeriodicFlow flow(vortex(4), 0.05f);
  CHECK_THAT(flow.enstrophy(), WithinRel(2.0, 1e-5));
  CHECK_THAT(flow.energy(), WithinRel(2.0 / 13, 1e-5));
  CHECK(flow.advance(1) > 1);
  CHECK(distance_between(flow.vorticity(), vortex(4 * std::exp(-13 * 0.05))) < 1e-5);
}

TEST_CASE("spectral advects two crossed waves as their Taylor series says", "[examples]") {
  constexpr double time = 0.01;
  const auto start = [](double x, double y) { return std::cos(x) + std::cos(2 * y); };
  const auto later = [&](double x, double y) { return start(x, y) + time * 1.5 * std::sin(x) * std::sin(2 * y); };
  PeriodicFlow flow(sampled(even_size, start), 0);
  flow.advance(time);
  CHECK(distance_between(flow.vorticity(), sampled(even_size, later)) < time * time);
}

TEST_CASE("spectral conserves energy and enstrophy with no viscosity", "[examples]") {
  const int size = GENERATE(odd_size, even_size);
  CAPTURE(size);
  PeriodicFlow flow(examples::random_eddies(size, 6, 1), 0);
  const GridField start = flow.vorticity();
  const double enstrophy = flow.enstrophy();
  for (int step = 0; step < 60; ++step) {
    flow.advance(0.02);
  }
  CHECK(distance_between(flow.vorticity(), start) > std::sqrt(enstrophy));
  CHECK_THAT(flow.energy(), WithinRel(0.5, 1e-4));
  CHECK_THAT(flow.enstrophy(), WithinRel(enstrophy, 1e-4));
}

// Short waves and a high viscosity lift the error of the steps well above that of rounding.
TEST_CASE("spectral's steps are of the fourth order, with viscosity and advection together", "[examples]") {
  const GridField start = examples::random_eddies(even_size, 8, 2);
  const auto after = [&](int steps) {
    PeriodicFlow flow(start, 0.3f);
    for (int step = 0; step < steps; ++step) {
      REQUIRE(flow.advance(0.06 / steps) == 1);
    }
    return flow.vorticity();
  };
  const GridField halved = after(2);
  CHECK_THAT(distance_between(after(1), halved) / distance_between(halved, after(4)), WithinRel(16.0, 0.15));
}
