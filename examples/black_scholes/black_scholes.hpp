// The prices of European options and their derivatives, by the formula of Black and Scholes.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// Both are fractions a year, and the volatility is positive.
struct Market {
  float rate;
  float volatility;
};

/// One element for each option, and all are positive.
struct EuropeanOptions {
  streamdsl::Stream<float> spots;
  streamdsl::Stream<float> strikes;
  streamdsl::Stream<float> years;
};

/// The derivatives of a price. Each is for a change of 1, so of a whole year or of 100 percentage points.
struct Greeks {
  float delta;  ///< By the spot.
  float gamma;  ///< By the spot, twice.
  float vega;   ///< By the volatility.
  float theta;  ///< By the time that passes.
  float rho;    ///< By the rate.
};

void black_scholes(const Market& market, const EuropeanOptions& options, streamdsl::Stream<float>& calls,
                   streamdsl::Stream<float>& puts);

void greeks_of_calls(const Market& market, const EuropeanOptions& options, streamdsl::Stream<Greeks>& greeks);

}  // namespace examples

STREAMDSL_STRUCT(examples::Market, rate, volatility);
STREAMDSL_STRUCT(examples::Greeks, delta, gamma, vega, theta, rho);
