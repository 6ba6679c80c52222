// In the interior of a row, this computes indices that it does not use. With AVX-512, g++ 12 is apt to crash on those.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

sd::Stream<float, 3> mix(const sd::Stream<float, 3>& u, int reach) {
  return sd::shifted(u, {0, 0, reach}) + sd::shifted(u, {0, 1, -1}) * 2 + sd::shifted(u, {1, 0, 2}) * 3;
}
