// Incompressible flow in a periodic square of side 2 pi, on the default device.
#pragma once

#include <complex>

#include <streamdsl/streamdsl.hpp>

#include "common/pixels.hpp"

namespace examples {

/// Values on a square grid. The row gives y, and the column x.
using GridField = streamdsl::Stream<float, 2>;

class PeriodicFlow {
 public:
  /// Drops the mean of the vorticity, and its waves of size / 3 cycles or more along either axis.
  PeriodicFlow(const GridField& vorticity, float viscosity);

  /// Returns the number of steps that it took.
  int advance(double duration);

  [[nodiscard]] GridField vorticity() const;
  /// Half the mean square of the speed.
  [[nodiscard]] float energy() const;
  /// Half the mean square of the vorticity.
  [[nodiscard]] float enstrophy() const;

 private:
  using Spectrum = streamdsl::Stream<std::complex<float>, 2>;

  void find_rate(const Spectrum& vorticity);
  void finish_step(float step);

  int size_;
  float viscosity_;
  Spectrum spectrum_;
  streamdsl::Stream<float, 2> squares_;                  // Of the wavenumbers. Those of dropped waves are 0.
  streamdsl::Stream<std::complex<float>, 3> operators_;  // Their products with the spectrum are those of `fields_`.
  streamdsl::Stream<float, 3> fields_;                   // The velocity, and the gradient of the vorticity.
  streamdsl::Stream<float, 2> decay_;                    // What viscosity leaves of each wave in half a step.
  Spectrum rate_;
  Spectrum stage_;
  Spectrum next_;
};

/// Lets a Taylor-Green vortex decay. Returns the root mean square of the vorticity's distance from the exact solution,
/// over that of the solution.
float taylor_green_error(int size, float viscosity, double duration);

/// Random eddies, whose wavenumbers lie around `wavenumber`. The root mean square of their speed is 1.
GridField random_eddies(int size, float wavenumber, int seed);

/// Red where the fluid turns anticlockwise, and blue where it turns clockwise, with y upwards.
Pixels colour_eddies(const GridField& vorticity, int zoom);

}  // namespace examples
