// A scaled sum of two vectors.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// y = a * x + y.
void saxpy(float a, const streamdsl::Stream<float>& x, streamdsl::Stream<float>& y);

}  // namespace examples
