// A damped wave, sampled at random times. It is the manual's example of a custom workload.
#include "harness/custom.hpp"

namespace sd = streamdsl;

constexpr auto wave = sd::kernel([](sd::In<float> t, sd::Out<float> y) { y = sd::exp(-t) * sd::cos(8.f * t); });

const bench::Custom workload("damped_wave", [](bench::Setup& setup) {
  auto times = setup.input<float>(0, 5);
  auto heights = setup.output<float>();
  setup.measure([&] { wave(times, heights); });
  auto on_host = [](float t) { return std::exp(-t) * std::cos(8 * t); };
  setup.expect(heights, on_host, times);
});
