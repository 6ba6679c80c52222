// The closed formula against the expected payoff, integrated numerically in double.
#include "black_scholes/black_scholes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/random.hpp"
#include "support/catch.hpp"

namespace {

using Floats = streamdsl::Stream<float>;

struct Prices {
  double call = 0;
  double put = 0;
};

Prices expected_payoffs(double rate, double volatility, double spot, double strike, double years) {
  constexpr double step = 1.0 / 512;
  Prices prices;
  for (int i = -5000; i <= 5000; ++i) {
    const double z = i * step;
    const double growth = (rate - volatility * volatility / 2) * years + volatility * std::sqrt(years) * z;
    const double gain = spot * std::exp(growth) - strike;
    const double weight = step * std::exp(-z * z / 2 - rate * years) / std::sqrt(2 * std::numbers::pi);
    prices.call += weight * std::max(gain, 0.0);
    prices.put += weight * std::max(-gain, 0.0);
  }
  return prices;
}

}  // namespace

TEST_CASE("black_scholes gives the discounted expected payoffs", "[examples]") {
  const auto market = GENERATE(examples::Market{0.02f, 0.3f}, examples::Market{-0.01f, 0.001f}, examples::Market{0, 1});
  CAPTURE(market.rate, market.volatility);
  constexpr std::size_t count = 131;
  const std::vector<float> spots = examples::random_floats(count, 1, 5, 150);
  const std::vector<float> strikes = examples::random_floats(count, 2, 5, 150);
  const std::vector<float> years = examples::random_floats(count, 3, 0.01f, 5);
  Floats device_calls(count);
  Floats device_puts(count);
  examples::black_scholes(market, {Floats(spots), Floats(strikes), Floats(years)}, device_calls, device_puts);

  const std::vector<float> calls = device_calls.to_vector();
  const std::vector<float> puts = device_puts.to_vector();
  for (std::size_t i = 0; i < count; ++i) {
    const Prices expected = expected_payoffs(market.rate, market.volatility, spots[i], strikes[i], years[i]);
    REQUIRE_THAT(calls[i], WithinAbs(expected.call, 2e-4));
    REQUIRE_THAT(puts[i], WithinAbs(expected.put, 2e-4));
    REQUIRE(std::min(calls[i], puts[i]) >= 0);
  }
}
