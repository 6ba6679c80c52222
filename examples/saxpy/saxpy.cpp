// The smallest kernel. The expression `y += a * x` does the same.
#include "saxpy/saxpy.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto add_scaled = sd::kernel([](sd::Uniform<float> a, sd::In<float> x, sd::InOut<float> y) { y += a * x; });

}  // namespace

void saxpy(float a, const sd::Stream<float>& x, sd::Stream<float>& y) {
  add_scaled(a, x, y);
}

}  // namespace examples
