// A kernel with a struct for a uniform, a helper function and two outputs.
#include "black_scholes/black_scholes.hpp"

#include <numbers>

namespace sd = streamdsl;

namespace examples {
namespace {

// The chance that a standard normal variable is below x.
constexpr auto normal_below(auto x) {
  return 0.5f + 0.5f * sd::erf(x * (1 / std::numbers::sqrt2_v<float>));
}

constexpr auto price = sd::kernel([](sd::Uniform<Market> market, sd::In<float> spot, sd::In<float> strike,
                                     sd::In<float> years, sd::Out<float> call, sd::Out<float> put) {
  auto spread = market.volatility * sd::sqrt(years);
  auto discounted_strike = strike * sd::exp(-market.rate * years);
  auto d = sd::log(spot / discounted_strike) / spread + 0.5f * spread;
  auto call_price = spot * normal_below(d) - discounted_strike * normal_below(d - spread);
  // Rounding can take a worthless option just below zero.
  call = sd::max(call_price, 0.f);
  put = sd::max(call_price - spot + discounted_strike, 0.f);
});

}  // namespace

void black_scholes(const Market& market, const EuropeanOptions& options, sd::Stream<float>& calls,
                   sd::Stream<float>& puts) {
  price(market, options.spots, options.strikes, options.years, calls, puts);
}

}  // namespace examples
