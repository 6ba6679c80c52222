// The code of the manual's sections on views, prints and the host's memory.
#include <sstream>
#include <vector>

#include "support/streams.hpp"

TEST_CASE("the manual's reordered views and prints", "[docs]") {
  std::ostringstream out;

  sd::Stream<int, 2> grid(sd::Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  sd::Stream turned = grid.transposed().reversed(1);  // A quarter turn: 4, 1, 5, 2, 6, 3
  grid.strided(-1, 2).fill(0);                        // 0, 2, 0, 0, 5, 0
  int corner = turned.read(2, 0);                     // 6

  out << grid;  // [[0 2 0]
                //  [0 5 0]]

  CHECK(support::holds(turned, {4, 1, 5, 2, 6, 3}));
  CHECK(corner == 6);
  CHECK(out.str() == "[[0 2 0]\n [0 5 0]]");
}

TEST_CASE("the manual's wrapped vector", "[docs]") {
  std::vector<int> pixels{1, 2, 3, 4, 5, 6};
  auto picture = sd::wrap(pixels, sd::Shape{2, 3});
  picture.row(0) += picture.row(1);  // pixels is now 5, 7, 9, 4, 5, 6

  CHECK(pixels == std::vector{5, 7, 9, 4, 5, 6});
}
