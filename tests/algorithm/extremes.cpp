// min_value, max_value, argmin and argmax.
#include <algorithm>

#include "algorithm/samples.hpp"

using namespace support;

TEMPLATE_TEST_CASE("the extremes and their first positions are those of the standard library", "[extremes]",
                   std::int8_t, std::uint32_t, std::int64_t, float, double) {
  NEEDS(TestType);
  const std::vector<TestType> values = random_elements<TestType>(longest + 1, 1);
  const sd::Stream<TestType> stream(values);
  for (const int count : std::span(sizes).subspan(1)) {
    CAPTURE(count);
    const auto view = stream.domain(1, 1 + count);
    const auto begin = values.begin() + 1;
    const auto least = std::min_element(begin, begin + count);
    const auto greatest = std::max_element(begin, begin + count);
    CHECK(sd::min_value(view) == *least);
    CHECK(sd::max_value(view) == *greatest);
    CHECK(sd::argmin(view) == least - begin);
    CHECK(sd::argmax(view) == greatest - begin);
  }
}

TEST_CASE("an extreme is found at the end of a stream of any length", "[extremes]") {
  const sd::Stream<float> rising(counting<float>(millions));
  static_assert(std::is_same_v<decltype(sd::argmax(rising)), std::int64_t>);
  for (const int count : tile_edges()) {
    CHECK(sd::argmax(rising.domain(0, count)) == count - 1);
  }
  CHECK(sd::argmax(rising) == millions - 1);
  CHECK(sd::max_value(rising) == millions - 1);
}

TEST_CASE("ties give the first position", "[extremes]") {
  sd::Stream<float> values(millions);
  CHECK(sd::argmin(values) == 0);
  CHECK(sd::argmax(values) == 0);
  for (const int position : {millions - 1, 1'300'001, 262'144, 4097, 33, 2, 1}) {
    values.domain(position, position + 1).fill(1);
    CHECK(sd::argmax(values) == position);
  }
  for (const sd::Stream<float>& zeros : {sd::Stream<float>{0.f, -0.f}, sd::Stream<float>{-0.f, 0.f}}) {
    CHECK(sd::argmin(zeros) == 0);
    CHECK(sd::argmax(zeros) == 0);
  }
}

TEMPLATE_TEST_CASE("the limits of a type can be its extremes", "[extremes]", std::int8_t, std::uint32_t, std::int64_t,
                   float, double) {
  NEEDS(TestType);
  using Limits = std::numeric_limits<TestType>;
  const TestType highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const TestType lowest = Limits::has_infinity ? static_cast<TestType>(-Limits::infinity()) : Limits::lowest();
  for (const TestType limit : {lowest, highest}) {
    const sd::Stream<TestType> stream(std::vector(5003, limit));
    CHECK(sd::min_value(stream) == limit);
    CHECK(sd::max_value(stream) == limit);
    CHECK(sd::argmin(stream) == 0);
    CHECK(sd::argmax(stream) == 0);
  }
}

TEST_CASE("a NaN is skipped wherever it is", "[extremes]") {
  const int position = GENERATE(0, 1, 2, 3);
  std::vector<float> values{1, 5, 0.1f};
  values.insert(values.begin() + position, GENERATE(NAN, -NAN));
  const sd::Stream<float> stream(values);
  CHECK(sd::min_value(stream) == 0.1f);
  CHECK(sd::max_value(stream) == 5);
  CHECK(sd::argmin(stream) == (position <= 2 ? 3 : 2));
  CHECK(sd::argmax(stream) == (position <= 1 ? 2 : 1));
}

TEMPLATE_TEST_CASE("NaN is the extreme only when there is nothing else", "[extremes]", float, double) {
  NEEDS(TestType);
  using Limits = std::numeric_limits<TestType>;
  sd::Stream<TestType> stream(std::vector(longest, Limits::quiet_NaN()));
  CHECK(std::isnan(sd::min_value(stream)));
  CHECK(std::isnan(sd::max_value(stream)));
  CHECK(sd::argmin(stream) == 0);
  CHECK(sd::argmax(stream) == 0);
  for (const TestType only : {Limits::infinity(), -Limits::infinity(), TestType{3}}) {
    stream.domain(70'001, 70'002).upload({only});
    CHECK(sd::min_value(stream) == only);
    CHECK(sd::max_value(stream) == only);
    CHECK(sd::argmin(stream) == 70'001);
    CHECK(sd::argmax(stream) == 70'001);
  }
}

TEMPLATE_TEST_CASE("a position is found beside NaN, zeros and subnormal numbers", "[extremes]", float, double) {
  NEEDS(TestType);
  using Limits = std::numeric_limits<TestType>;
  for (const TestType winner : {Limits::denorm_min(), Limits::min(), Limits::infinity()}) {
    for (const int position : {1, 63, 64, 2047, 4096, 8191, 8200}) {
      auto values = tabulate(8203, [](int i) { return i % 3 == 0 ? Limits::quiet_NaN() : TestType{0}; });
      at(values, position) = values.back() = winner;
      CHECK(sd::argmax(sd::Stream(values)) == position);
      at(values, position) = values.back() = -winner;
      CHECK(sd::argmin(sd::Stream(values)) == position);
    }
  }
}

TEST_CASE("the extremes of vectors are taken per component", "[extremes]") {
  const sd::Stream<sd::float3> points(std::vector<sd::float3>{{1, NAN, 3}, {-1, 7, 4}, {0, 8, -5}});
  CHECK(sd::min_value(points) == sd::float3{-1, 7, -5});
  CHECK(sd::max_value(points) == sd::float3{1, 8, 4});
}

TEST_CASE("a position counts in row-major order from the corner of a view or expression", "[extremes]") {
  sd::Stream<float, 3> cube(sd::Shape{30, 40, 70});
  cube.row(0).fill(9);
  cube.row(21).row(12).domain(8, 9).fill(5);
  cube.row(22).row(2).domain(3, 4).fill(5);
  const auto box = cube.domain({1, 2, 3}, {30, 39, 70});
  CHECK(sd::argmax(box) == (20 * 37 + 10) * 67 + 5);

  const sd::Stream<float, 2> column(sd::Shape{300, 1}, counting<float>(300));
  const sd::Stream<float, 2> row(sd::Shape{1, 3}, {1, -2, 4});
  CHECK(sd::argmin(column * row) == 299 * 3 + 1);
  CHECK(sd::argmax(column > 100) == 101);
}

TEST_CASE("an empty stream has no extremes", "[extremes]") {
  const sd::Stream<float> none;
  CHECK_REFUSED(invalid_argument, "min_value", sd::min_value(none));
  CHECK_REFUSED(invalid_argument, "max_value", sd::max_value(none));
  CHECK_REFUSED(invalid_argument, "argmin", sd::argmin(none));
  CHECK_REFUSED(invalid_argument, "argmax", sd::argmax(sd::Stream<float, 3>(sd::Shape{5, 0, 2})));
}
