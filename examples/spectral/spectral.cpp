// The vorticity equation, dw/dt = -u dw/dx - v dw/dy + viscosity * laplacian(w), by the pseudo-spectral method.
//
// Derivatives are taken on the spectrum, and products on the grid. Only waves of less than size / 3 cycles are kept, so
// the product of two never aliases onto a third.
#include "spectral/spectral.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <streamdsl/fft.hpp>

namespace sd = streamdsl;

namespace examples {
namespace {

using Complex = std::complex<float>;

// The most radians that the shortest wave moves in a step. Runge-Kutta is stable up to 2.8.
constexpr double courant_number = 2;

// The later rows of a spectrum hold the negative wavenumbers.
constexpr auto wavenumber_of(const auto& row, const auto& size) {
  return sd::cast<float>(sd::select(2 * row < size, row, row - size));
}

// The stream function is w / k^2. Its derivative along y is u, and that along x is -v.
constexpr auto describe_waves = sd::kernel([](sd::Instance it, sd::Out<float> square, sd::Out<Complex> u,
                                              sd::Out<Complex> v, sd::Out<Complex> along_x, sd::Out<Complex> along_y) {
  auto x = sd::cast<float>(it.index(1));
  auto y = wavenumber_of(it.index(0), it.extent(0));
  auto both = x * x + y * y;
  square = sd::select(3 * sd::max(x, sd::abs(y)) < it.extent(0), both, 0.f);
  u = sd::make<Complex>(0.f, y / sd::max(both, 1.f));
  v = sd::make<Complex>(0.f, -x / sd::max(both, 1.f));
  along_x = sd::make<Complex>(0.f, x);
  along_y = sd::make<Complex>(0.f, y);
});

constexpr auto draw_taylor_green = sd::kernel([](sd::Instance it, sd::Out<float> vorticity) {
  auto wave = [&](int axis) { return sd::sin(2 * std::numbers::pi_v<float> * it.index(axis) / it.extent(axis)); };
  vorticity = 2 * wave(0) * wave(1);
});

// Each wave's random number depends on its wavenumbers alone, so a finer grid starts from the same flow.
constexpr auto draw_waves =
    sd::kernel([](sd::Instance it, sd::Uniform<float> peak, sd::Uniform<int> seed, sd::Out<Complex> wave) {
      auto x = it.index(1);
      auto y = wavenumber_of(it.index(0), it.extent(0));
      auto square = (x * x + y * y) / (peak * peak);
      auto random = sd::random::normal<sd::float2>(seed, (sd::cast<int>(y) + 16384) * 16384 + x);
      wave = sd::make<Complex>(random.x, random.y) * (square * sd::exp(-square));
    });

constexpr auto paint = sd::kernel([](sd::Instance it, sd::Gather<float, 2> vorticity, sd::Uniform<float> zoom,
                                     sd::Uniform<float> scale, sd::Out<sd::float3> colour) {
  constexpr sd::float3 white{1, 1, 1}, red{0.7f, 0.05f, 0.1f}, blue{0.05f, 0.25f, 0.65f};
  auto pixel = sd::make<sd::float2>(it.extent(0) - 1 - it.index(0), it.index(1));
  auto turn = scale * vorticity.sample((pixel + 0.5f) / zoom - 0.5f);
  colour = sd::lerp(white, sd::select(turn > 0, red, blue), sd::tanh(sd::abs(turn)));
});

float mean_square(const GridField& field) {
  return sd::sum(field * field) / static_cast<float>(field.size());
}

}  // namespace

PeriodicFlow::PeriodicFlow(const GridField& vorticity, float viscosity)
    : size_(static_cast<int>(vorticity.extent(0))),
      viscosity_(viscosity),
      spectrum_(sd::rfft(vorticity, {0, 1})),
      squares_(spectrum_.shape()),
      operators_(sd::Shape{4, size_, spectrum_.extent(1)}),
      fields_(sd::Shape{4, size_, size_}),
      rate_(spectrum_.shape()) {
  describe_waves(squares_, operators_.row(0), operators_.row(1), operators_.row(2), operators_.row(3));
  spectrum_ *= sd::select(squares_ > 0, 1.f, 0.f);
}

// The rate at which advection changes the spectrum.
void PeriodicFlow::find_rate(const Spectrum& vorticity) {
  sd::irfft(fields_, operators_ * vorticity, {1, 2});
  sd::rfft(rate_, fields_.row(0) * fields_.row(2) + fields_.row(1) * fields_.row(3), {0, 1});
  rate_ *= sd::select(squares_ > 0, -1.f, 0.f);
}

// Classical Runge-Kutta, given the first rate. An integrating factor applies the viscosity exactly.
void PeriodicFlow::finish_step(float step) {
  decay_ = sd::exp(-viscosity_ * step / 2 * squares_);
  next_ = decay_ * (spectrum_ + step / 6 * rate_);
  stage_ = decay_ * (spectrum_ + step / 2 * rate_);
  find_rate(stage_);
  next_ += step / 3 * rate_;
  stage_ = decay_ * spectrum_ + step / 2 * rate_;
  find_rate(stage_);
  next_ += step / 3 * rate_;
  stage_ = decay_ * (decay_ * spectrum_ + step * rate_);
  find_rate(stage_);
  spectrum_ = decay_ * next_ + step / 6 * rate_;
}

int PeriodicFlow::advance(double duration) {
  int steps = 0;
  for (double left = duration; left > 0; ++steps) {
    find_rate(spectrum_);
    const double speed = sd::reduce(sd::abs(fields_.row(0)) + sd::abs(fields_.row(1)), sd::maximum{});
    const double step = left / std::max(1.0, std::ceil(left * speed * size_ / 3 / courant_number));
    finish_step(static_cast<float>(step));
    left -= step;
  }
  return steps;
}

GridField PeriodicFlow::vorticity() const {
  GridField field(sd::Shape{size_, size_});
  sd::irfft(field, spectrum_, {0, 1});
  return field;
}

float PeriodicFlow::energy() const {
  GridField component(sd::Shape{size_, size_});
  float total = 0;
  for (int axis = 0; axis < 2; ++axis) {
    sd::irfft(component, operators_.row(axis) * spectrum_, {0, 1});
    total += mean_square(component) / 2;
  }
  return total;
}

float PeriodicFlow::enstrophy() const {
  return mean_square(vorticity()) / 2;
}

float taylor_green_error(int size, float viscosity, double duration) {
  GridField exact(sd::Shape{size, size});
  draw_taylor_green(exact);
  PeriodicFlow flow(exact, viscosity);
  flow.advance(duration);
  exact *= static_cast<float>(std::exp(-2 * viscosity * duration));
  return std::sqrt(mean_square(flow.vorticity() - exact) / mean_square(exact));
}

GridField random_eddies(int size, float wavenumber, int seed) {
  sd::Stream<Complex, 2> waves(sd::Shape{size, size / 2 + 1});
  draw_waves(wavenumber, seed, waves);
  GridField vorticity(sd::Shape{size, size});
  sd::irfft(vorticity, waves, {0, 1});
  vorticity *= 1 / std::sqrt(2 * PeriodicFlow(vorticity, 0).energy());
  return vorticity;
}

Pixels colour_eddies(const GridField& vorticity, int zoom) {
  const float typical = std::sqrt(mean_square(vorticity));
  Pixels pixels(sd::Shape{zoom * vorticity.extent(0), zoom * vorticity.extent(1)});
  paint(vorticity, zoom, typical > 0 ? 0.5f / typical : 0.f, pixels);
  return pixels;
}

}  // namespace examples
