// The formula itself, which one kernel evaluates and another differentiates.
#pragma once

#include <numbers>

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// The chance that a standard normal variable is below x.
constexpr auto normal_below(auto x) {
  return 0.5f + 0.5f * streamdsl::erf(x * (1 / std::numbers::sqrt2_v<float>));
}

inline constexpr auto call_price = [](auto spot, auto strike, auto years, auto rate, auto volatility) {
  auto spread = volatility * streamdsl::sqrt(years);
  auto discounted_strike = strike * streamdsl::exp(-rate * years);
  auto d = streamdsl::log(spot / discounted_strike) / spread + 0.5f * spread;
  return spot * normal_below(d) - discounted_strike * normal_below(d - spread);
};

}  // namespace examples
