// The prices of European options, by the formula of Black and Scholes.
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

void black_scholes(const Market& market, const EuropeanOptions& options, streamdsl::Stream<float>& calls,
                   streamdsl::Stream<float>& puts);

}  // namespace examples

STREAMDSL_STRUCT(examples::Market, rate, volatility);
