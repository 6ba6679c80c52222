// The Greeks are derivatives of the price, so sd::grad finds them from its formula.
#include <streamdsl/autodiff.hpp>

#include "black_scholes/black_scholes.hpp"
#include "black_scholes/formula.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto differentiate = sd::kernel([](sd::Uniform<Market> market, sd::In<float> spot, sd::In<float> strike,
                                             sd::In<float> years, sd::Out<Greeks> greeks) {
  auto here = [&](auto derivative) { return derivative(spot, strike, years, market.rate, market.volatility); };
  auto delta = here(sd::grad<0>(call_price));
  auto gamma = here(sd::grad<0>(sd::grad<0>(call_price)));
  auto vega = here(sd::grad<4>(call_price));
  auto theta = -here(sd::grad<2>(call_price));  // As time passes, fewer years are left.
  auto rho = here(sd::grad<3>(call_price));
  greeks = sd::make<Greeks>(delta, gamma, vega, theta, rho);
});

}  // namespace

void greeks_of_calls(const Market& market, const EuropeanOptions& options, sd::Stream<Greeks>& greeks) {
  differentiate(market, options.spots, options.strikes, options.years, greeks);
}

}  // namespace examples
