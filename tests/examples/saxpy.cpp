// saxpy against a plain loop.
#include "saxpy/saxpy.hpp"

#include "common/random.hpp"
#include "support/catch.hpp"

TEST_CASE("saxpy adds a multiple of x to y", "[examples]") {
  const std::size_t size = GENERATE(0u, 1u, 1000u, 100'003u);
  CAPTURE(size);
  const std::vector<float> x = examples::random_floats(size, 1);
  std::vector<float> expected = examples::random_floats(size, 2);
  streamdsl::Stream<float> y(expected);

  // A power of two multiplies exactly, so a fused add gives the same bits.
  examples::saxpy(-4, streamdsl::Stream<float>(x), y);
  for (std::size_t i = 0; i < size; ++i) {
    expected[i] -= 4 * x[i];
  }
  CHECK(y.to_vector() == expected);
}
