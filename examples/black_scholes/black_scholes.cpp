// A kernel with a struct for a uniform, a helper function and two outputs.
#include "black_scholes/black_scholes.hpp"

#include "black_scholes/formula.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto price = sd::kernel([](sd::Uniform<Market> market, sd::In<float> spot, sd::In<float> strike,
                                     sd::In<float> years, sd::Out<float> call, sd::Out<float> put) {
  auto value = call_price(spot, strike, years, market.rate, market.volatility);
  auto discounted_strike = strike * sd::exp(-market.rate * years);
  // Rounding can take a worthless option just below zero.
  call = sd::max(value, 0.f);
  put = sd::max(value - spot + discounted_strike, 0.f);
});

}  // namespace

void black_scholes(const Market& market, const EuropeanOptions& options, sd::Stream<float>& calls,
                   sd::Stream<float>& puts) {
  price(market, options.spots, options.strikes, options.years, calls, puts);
}

}  // namespace examples
