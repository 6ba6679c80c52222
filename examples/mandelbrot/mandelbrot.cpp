// A loop whose length differs from pixel to pixel, written once for float and double.
#include "mandelbrot/mandelbrot.hpp"

#include <algorithm>
#include <complex>

namespace sd = streamdsl;

namespace examples {
namespace {

template <class Real>
constexpr auto escape = sd::kernel([](sd::Instance it, sd::Uniform<Real> left, sd::Uniform<Real> top,
                                      sd::Uniform<Real> spacing, sd::Uniform<int> iterations, sd::Out<float> time) {
  constexpr Real radius_squared = 256;
  auto c = sd::make<std::complex<Real>>(left + spacing * it.index(1), top - spacing * it.index(0));
  auto z = it.var(std::complex<Real>());
  auto steps = it.var(0);
  sd::while_([&] { return steps < iterations && sd::norm(z) <= radius_squared; },
             [&] {
               z = z * z + c;
               steps += 1;
             });
  auto length_squared = sd::norm(z);
  auto overshoot = sd::log2(sd::log2(sd::cast<float>(length_squared)) / sd::log2(float{radius_squared}));
  time = sd::select(length_squared > radius_squared, steps - overshoot, 0.f);
});

constexpr auto colour_of = sd::kernel([](sd::In<float> time, sd::Out<sd::float3> colour) {
  auto angle = 1.5f * sd::log2(time + 4.f);
  auto wave = [&](float phase) { return sd::select(time > 0.f, 0.5f - 0.5f * sd::cos(angle - phase), 0.f); };
  colour = sd::make<sd::float3>(wave(4.5f), wave(4.f), wave(3.4f));
});

}  // namespace

sd::Stream<float, 2> escape_times(const PlaneWindow& window, int iterations) {
  const double spacing = 2.5 / window.zoom / std::min(window.rows, window.columns);
  const double left = window.centre.x - spacing * (window.columns - 1) / 2;
  const double top = window.centre.y + spacing * (window.rows - 1) / 2;

  // Float is faster, and every device has it. It serves while a pixel is hundreds of times its rounding error.
  constexpr double finest_float_spacing = 1e-4;
  sd::Stream<float, 2> times(sd::Shape{window.rows, window.columns}, sd::uninitialized);
  if (spacing >= finest_float_spacing) {
    escape<float>(left, top, spacing, iterations, times);
  } else {
    escape<double>(left, top, spacing, iterations, times);
  }
  return times;
}

Pixels colour_escape_times(const sd::Stream<float, 2>& times) {
  Pixels pixels(times.shape());
  colour_of(times, pixels);
  return pixels;
}

}  // namespace examples
