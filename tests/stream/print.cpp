// What `out << x` writes.
#include <iomanip>

#include "support/streams.hpp"

using namespace support;

namespace {

template <class... Pieces>
std::string written(const Pieces&... pieces) {
  std::ostringstream out;
  (out << ... << pieces);
  return out.str();
}

}  // namespace

TEST_CASE("streams, views and expressions print in nested brackets, with their columns lined up") {
  const sd::Stream<int, 3> cube(sd::Shape{2, 2, 3}, counting(12, -1));
  CHECK(written(cube) == "[[[-1  0  1]\n  [ 2  3  4]]\n\n [[ 5  6  7]\n  [ 8  9 10]]]");
  CHECK(written(cube.row(1).transposed()) == "[[ 5  8]\n [ 6  9]\n [ 7 10]]");
  CHECK(written("x = ", cube.flat().domain(0, 3) * 5, '.') == "x = [-5  0  5].");
  CHECK(written(sd::Stream<int>()) == "[]");
  CHECK(written(sd::Stream<int, 2>(sd::Shape{5000, 0})) == "[]");
  CHECK_REFUSED(invalid_argument, "operator<< ... graph", sd::record(cube.device(), [&] { written(cube); }));
}

TEST_CASE("a long print wraps, and one of more than 1000 elements shows only the ends of its axes") {
  CHECK(written(sd::Stream<int>(counting(20, 100))) ==
        "[100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117\n 118 119]");
  CHECK(written(sd::iota(2'000'000'000)) == "[         0          1          2 ... 1999999997 1999999998 1999999999]");
  const sd::Stream<int> line(counting(1400));
  CHECK(written(line.reshaped(sd::Shape{2, 700})) ==
        "[[   0    1    2 ...  697  698  699]\n [ 700  701  702 ... 1397 1398 1399]]");
  CHECK(written(line.reshaped(sd::Shape{700, 2})) ==
        "[[   0    1]\n [   2    3]\n [   4    5]\n ...\n [1394 1395]\n [1396 1397]\n [1398 1399]]");
}

TEST_CASE("a print of shapes that do not match names itself") {
  const sd::Stream<int> two(2), three(3);
  CHECK_REFUSED(shape_mismatch, "operator<< ... {2} and {3}", written(two + three));
}

TEST_CASE("floats print at the precision asked for, and bytes and vectors as numbers") {
  const sd::Device cpu = sd::Device::cpu();
  const sd::Stream<sd::float2> pairs({{0.5f, 1.f / 3}, {1e10f, -2}}, cpu);
  CHECK(written(pairs) == "[(0.5, 0.333333)     (1e+10, -2)]");
  CHECK(written(std::fixed, std::setprecision(2), pairs.domain(0, 1)) == "[(0.50, 0.33)]");
  CHECK(written(sd::Stream<bool>({false, true}, cpu)) == "[false  true]");
  CHECK(written(sd::Stream<std::int8_t>({65, -3}, cpu)) == "[65 -3]");
}
