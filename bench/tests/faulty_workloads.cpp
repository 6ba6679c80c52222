// Custom workloads, right and wrong, for the test of the command line.
#include "harness/custom.hpp"

namespace {

namespace sd = streamdsl;
using bench::Custom;
using bench::Setup;

constexpr auto add_scaled =
    sd::kernel([](sd::In<float> x, sd::Uniform<float> factor, sd::InOut<float> total) { total += factor * x; });

const Custom accumulating("accumulating", [](Setup& setup) {
  auto x = setup.input<float>(setup.square(), 1, 2);
  auto total = setup.output<float>(setup.square());
  setup.measure(bench::flops(2 * setup.size()), [&] { add_scaled(x, 2.f, total); });
});

const Custom unlike_the_cpu("unlike_the_cpu", [](Setup& setup) {
  auto x = setup.input<float>(1, 2);
  auto total = setup.output<float>();
  setup.measure([&] { add_scaled(x, setup.device().is_cpu() ? 2.f : 3.f, total); });
});

const Custom unlike_the_host("unlike_the_host", [](Setup& setup) {
  auto x = setup.input<float>(1, 2);
  auto total = setup.output<float>();
  setup.measure([&] { add_scaled(x, 2.f, total); });
  auto triple = [](float value) { return 3 * value; };
  setup.expect(total, triple, x);
});

const Custom without_output("without_output", [](Setup& setup) { setup.measure([] {}); });

}  // namespace
