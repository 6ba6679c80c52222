// The closed formula against the expected payoff, integrated numerically in double, and the Greeks against their closed
// forms.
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

TEST_CASE("black_scholes gives the closed forms of the Greeks", "[examples]") {
  const auto market = GENERATE(examples::Market{0.02f, 0.3f}, examples::Market{-0.01f, 0.05f}, examples::Market{0, 1});
  CAPTURE(market.rate, market.volatility);
  constexpr std::size_t count = 131;
  const std::vector<float> spots = examples::random_floats(count, 1, 50, 150);
  const std::vector<float> strikes = examples::random_floats(count, 2, 50, 150);
  const std::vector<float> years = examples::random_floats(count, 3, 0.25f, 5);
  streamdsl::Stream<examples::Greeks> device_greeks(count);
  examples::greeks_of_calls(market, {Floats(spots), Floats(strikes), Floats(years)}, device_greeks);

  const std::vector<examples::Greeks> greeks = device_greeks.to_vector();
  const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  for (std::size_t i = 0; i < count; ++i) {
    const double spot = spots[i], time = years[i];
    const double spread = market.volatility * std::sqrt(time);
    const double discounted_strike = strikes[i] * std::exp(-market.rate * time);
    const double d = std::log(spot / discounted_strike) / spread + spread / 2;
    const double density = std::exp(-d * d / 2) / std::sqrt(2 * std::numbers::pi);
    const double payment = discounted_strike * below(d - spread);
    REQUIRE_THAT(greeks[i].delta, WithinAbs(below(d), 5e-5));
    REQUIRE_THAT(greeks[i].gamma, WithinAbs(density / (spot * spread), 2e-5));
    REQUIRE_THAT(greeks[i].vega, WithinAbs(spot * density * std::sqrt(time), 5e-3));
    REQUIRE_THAT(greeks[i].theta, WithinAbs(-spot * density * spread / (2 * time) - market.rate * payment, 1e-3));
    REQUIRE_THAT(greeks[i].rho, WithinAbs(time * payment, 5e-3));
  }
}
