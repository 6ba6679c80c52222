// One kernel updates the running means and the parameters.
#include "common/adam.hpp"

#include <cmath>

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr float mean_decay = 0.9f;
constexpr float square_decay = 0.99f;

constexpr auto descend = sd::kernel([](sd::In<float> gradient, sd::Uniform<float> rate, sd::InOut<float> mean,
                                       sd::InOut<float> square, sd::InOut<float> parameter) {
  mean = mean_decay * mean + (1 - mean_decay) * gradient;
  square = square_decay * square + (1 - square_decay) * gradient * gradient;
  parameter -= rate * mean / (sd::sqrt(square) + 1e-12f);
});

}  // namespace

void Adam::step(sd::Stream<float, 2>& parameters, const sd::Stream<float, 2>& gradient, float rate) {
  const auto steps = static_cast<float>(++steps_);
  // Both means start from zero, so at first they are too small.
  const float correction = std::sqrt(1 - std::pow(square_decay, steps)) / (1 - std::pow(mean_decay, steps));
  descend(gradient, rate * correction, means_, squares_, parameters);
}

}  // namespace examples
