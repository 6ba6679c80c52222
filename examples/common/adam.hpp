// Gradient descent by Kingma and Ba's Adam, on the device.
#pragma once

#include <streamdsl/streamdsl.hpp>

namespace examples {

/// Remembers the past gradients of one matrix of parameters.
class Adam {
 public:
  explicit Adam(streamdsl::Shape<2> shape) : means_(shape), squares_(shape) {}

  /// Moves each parameter against its gradient, by about `rate` at most.
  void step(streamdsl::Stream<float, 2>& parameters, const streamdsl::Stream<float, 2>& gradient, float rate);

 private:
  streamdsl::Stream<float, 2> means_;
  streamdsl::Stream<float, 2> squares_;
  int steps_ = 0;
};

}  // namespace examples
