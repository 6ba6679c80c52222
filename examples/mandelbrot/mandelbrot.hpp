// The Mandelbrot set, on the default device.
#pragma once

#include <streamdsl/streamdsl.hpp>

#include "common/pixels.hpp"

namespace examples {

/// A part of the complex plane, cut into square pixels. At a zoom of 1, its shorter side is 2.5 long.
struct PlaneWindow {
  streamdsl::double2 centre;
  double zoom = 1;
  int rows = 0;
  int columns = 0;
};

/// For the point c in the middle of each pixel, how many steps of z = z * z + c take z from 0 to beyond 16. A fraction
/// is taken off for the overshoot, so that the times vary smoothly. It is 0 if `iterations` steps are not enough.
streamdsl::Stream<float, 2> escape_times(const PlaneWindow& window, int iterations);

/// Black for a time of 0, and a cycle of colours for the others.
Pixels colour_escape_times(const streamdsl::Stream<float, 2>& times);

}  // namespace examples
