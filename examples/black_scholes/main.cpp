// Prices random options, and finds their Greeks. The kernels are in black_scholes.cpp and greeks.cpp.
#include <cstdio>

#include "black_scholes/black_scholes.hpp"
#include "common/command_line.hpp"
#include "common/random.hpp"
#include "common/stopwatch.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr std::string_view usage = R"(Usage: black_scholes [OPTION...]

Prices random European calls and puts, and finds the calls' Greeks. Prints the speeds and the first results.

  --options COUNT      default 1000000
  --rate NUMBER        the interest in a year, as a fraction; default 0.02
  --volatility NUMBER  in a year, as a fraction; default 0.3

STREAMDSL_DEVICE=cpu or vulkan picks the device.
)";

float first_of(const sd::Stream<float>& stream) {
  return stream.domain(0, 1).to_vector()[0];
}

void price_options(CommandLine& command_line) {
  Market market{.rate = 0.02f, .volatility = 0.3f};
  int option_count = 1'000'000;
  command_line.option("--options", option_count, 1, 1 << 27);
  command_line.option("--rate", market.rate, -1, 1);
  command_line.option("--volatility", market.volatility, 0.001, 10);
  command_line.parse();

  const auto count = static_cast<std::size_t>(option_count);
  const EuropeanOptions options{.spots = sd::Stream<float>(random_floats(count, 1, 50, 150)),
                                .strikes = sd::Stream<float>(random_floats(count, 2, 50, 150)),
                                .years = sd::Stream<float>(random_floats(count, 3, 0.25f, 5))};
  sd::Stream<float> calls(count, sd::uninitialized);
  sd::Stream<float> puts(count, sd::uninitialized);
  const double seconds = seconds_of(calls.device(), [&] { black_scholes(market, options, calls, puts); });

  std::printf("%zu options on %s: %.3f ms, %.1f million a second\n", count, calls.device().name().c_str(),
              seconds * 1e3, static_cast<double>(count) / seconds / 1e6);
  std::printf("The first: spot %.2f, strike %.2f, %.2f years: call %.2f, put %.2f\n", first_of(options.spots),
              first_of(options.strikes), first_of(options.years), first_of(calls), first_of(puts));

  sd::Stream<Greeks> greeks(count, sd::uninitialized);
  const double greeks_seconds = seconds_of(greeks.device(), [&] { greeks_of_calls(market, options, greeks); });
  const Greeks first = greeks.read(0);
  std::printf("The calls' Greeks: %.3f ms\n", greeks_seconds * 1e3);
  std::printf("The first: delta %.4f, gamma %.4f, vega %.2f, theta %.2f, rho %.2f\n", first.delta, first.gamma,
              first.vega, first.theta, first.rho);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::run(argc, argv, examples::usage, examples::price_options);
}
