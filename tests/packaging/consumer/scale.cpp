// The second source file that includes the library.
#include "scale.hpp"

void scale(streamdsl::Stream<float>& x, float factor) {
  x = factor * x;
}
