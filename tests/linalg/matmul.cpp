// Dense products.
#include <array>
#include <complex>
#include <cstdint>
#include <limits>

#include "linalg/products.hpp"
#include "support/checked.hpp"
#include "support/threads.hpp"

using namespace support;

namespace {

struct Sides {
  int rows;
  int depth;
  int columns;
};

template <class T>
sd::Stream<T, 2> matrix(int rows, int columns, unsigned seed) {
  return random_stream<T>(sd::Shape{rows, columns}, seed);
}

template <class T>
Verdict multiplies(const sd::View<const T, 2>& a, const sd::View<const T, 2>& b) {
  return is_product(sd::matmul(a, b), a, b);
}

}  // namespace

TEMPLATE_TEST_CASE("matmul keeps its bound at any shape", "", float, double, sd::half, sd::bfloat16, std::int8_t, int,
                   std::complex<float>, std::complex<double>) {
  using T = TestType;
  NEEDS(T);
  // Whole tiles and ragged ones, vectors either way round, and inner axes that are split.
  const auto [rows, depth, columns] = GENERATE(Sides{64, 64, 96}, Sides{37, 301, 45}, Sides{3, 5, 2}, Sides{70, 90, 1},
                                               Sides{1, 90, 70}, Sides{16, 8208, 16}, Sides{1, 70'001, 1});
  CAPTURE(rows, depth, columns);
  CHECK(multiplies<T>(matrix<T>(rows, depth, 1), matrix<T>(depth, columns, 2)));
}

TEMPLATE_TEST_CASE("matmul reads transposed and strided factors", "", float, sd::half, std::int8_t) {
  using T = TestType;
  NEEDS(T);
  const auto a = matrix<T>(48, 80, 3);
  const auto b = matrix<T>(80, 48, 4);
  CHECK(multiplies<T>(b.transposed(), a.transposed()));
  CHECK(multiplies<T>(a, a.transposed()));
  CHECK(multiplies<T>(a.strided(1, 2).reversed(0), b.domain({1, 3}, {41, 40}).reversed(0)));
  CHECK(multiplies<T>(b.transposed(), b.domain({0, 5}, {80, 6})));
  CHECK(multiplies<T>(a.domain({7, 0}, {8, 80}).reversed(1), a.transposed()));
}

TEST_CASE("matmul takes large matrices in several tiles and blocks") {
  const auto [rows, depth, columns] =
      GENERATE(Sides{520, 20, 300}, Sides{2, 3, 9000}, Sides{20'000, 3, 1}, Sides{1, 9, 20'001});
  CAPTURE(rows, depth, columns);
  CHECK(multiplies<float>(matrix<float>(rows, depth, 5), matrix<float>(depth, columns, 6)));
}

TEST_CASE("matmul writes only the elements of a view") {
  const auto a = matrix<float>(20, 9, 7);
  const auto b = matrix<float>(9, 30, 8);
  sd::Stream<float, 2> whole(sd::Shape{62, 22});
  const auto part = whole.domain({1, 1}, {61, 21}).strided(0, 2).transposed();
  sd::matmul(part, a, b);
  CHECK(is_product(part, a, b));
  part.fill(0);
  CHECK(holds(whole, std::vector<float>(whole.size())));
}

TEST_CASE("matmul follows NumPy's ranks") {
  const sd::Stream<float, 2> m(sd::Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  const sd::Stream<float> two{1, 10};
  const sd::Stream<float> three{1, 10, 100};
  CHECK(holds(sd::matmul(m, three), {321, 654}));
  CHECK(holds(sd::matmul(two, m), {41, 52, 63}));
  CHECK(sd::matmul(three, three) == 10'101);
  CHECK(holds(sd::matmul(m * 2, three + 1), {654, 1338}));

  const sd::Stream<float, 3> batch(sd::Shape{2, 2, 3}, counting<float>(12));
  CHECK(holds(sd::matmul(batch, three), {210, 543, 876, 1209}));
  CHECK(holds(sd::matmul(two, batch), {30, 41, 52, 96, 107, 118}));
  CHECK(sd::matmul(two, batch).shape() == sd::Shape{2, 3});
}

TEST_CASE("matmul broadcasts batches") {
  const auto [rows, depth, columns] = GENERATE(Sides{3, 3, 3}, Sides{17, 12, 33}, Sides{1, 40, 24});
  CAPTURE(rows, depth, columns);
  const auto a = random_stream<float>(sd::Shape{7, 1, rows, depth}, 9);
  const auto b = random_stream<float>(sd::Shape{5, depth, columns}, 10);
  const auto product = sd::matmul(a, b);
  REQUIRE(product.shape() == sd::Shape{7, 5, rows, columns});
  for (int pair = 0; pair < 35; ++pair) {
    CHECK(is_product(product.row(pair / 5).row(pair % 5), a.row(pair / 5).row(0), b.row(pair % 5)));
  }
}

TEST_CASE("matmul of empty matrices is empty, or zeros") {
  const sd::Stream<float, 2> wide(sd::Shape{0, 3});
  const sd::Stream<float, 2> tall(sd::Shape{2, 0});
  CHECK(sd::matmul(wide, matrix<float>(3, 4, 1)).shape() == sd::Shape{0, 4});
  CHECK(holds(sd::matmul(tall, wide), {0, 0, 0, 0, 0, 0}));
  CHECK(sd::matmul(sd::Stream<float>(0), sd::Stream<float>(0)) == 0);
}

TEST_CASE("matmul finishes each result with a function") {
  const auto [rows, depth, columns] = GENERATE(Sides{40, 30, 50}, Sides{16, 8200, 16}, Sides{9, 70, 1}, Sides{2, 0, 3});
  const bool checks = GENERATE(false, true);
  CAPTURE(rows, depth, columns, checks);
  const CheckedMode mode(checks);
  const sd::Stream<float, 2> a(sd::Shape{rows, depth}, random_numbers<float>(rows * depth, -3, 3, 1));
  const sd::Stream<float, 2> b(sd::Shape{depth, columns}, random_numbers<float>(depth * columns, -3, 3, 2));
  const std::vector<float> plain = sd::matmul(a, b).to_vector();
  const sd::Stream<float> bias(counting<float>(columns));
  sd::Stream<float, 2> c(sd::Shape{rows, columns}, counting<float>(rows * columns));

  const auto expected = tabulate(plain.size(), [&, columns = columns](int i) {
    return std::max(2 * at(plain, i) + static_cast<float>(i + i % columns), 0.f);
  });
  const auto finish = [alpha = 2.f](auto product, auto old, auto shift) {
    return sd::max(alpha * product + old + shift, 0.f);
  };
  sd::matmul(c, a, b, finish, c, sd::gather(bias, sd::iota(columns)));
  CHECK(holds(c, expected));
}

TEST_CASE("matmul stores half sums in any type that they may be assigned to") {
  const sd::Stream<sd::half, 2> a(sd::Shape{1, 3}, {2048.f, 1.f, 1.f});
  const sd::Stream<sd::half> ones{1.f, 1.f, 1.f};
  sd::Stream<sd::half> out(1);
  sd::matmul(out, a, ones);
  CHECK(static_cast<float>(out.read(0)) == 2050);
}

TEMPLATE_TEST_CASE("an infinity or a NaN reaches only the results of its row", "", float, sd::half) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<TestType> given(19 * 21, TestType(1.f));
  given[20] = infinity;
  given[21 * 18] = std::numeric_limits<float>::quiet_NaN();
  const sd::Stream<TestType, 2> a(sd::Shape{19, 21}, given);
  const sd::Stream<TestType, 2> b(sd::Shape{21, 23}, std::vector<TestType>(21 * 23, TestType(1.f)));
  std::vector<float> sums = sd::matmul(a, b).to_vector();
  std::ranges::replace_if(
      sums, [](float sum) { return std::isnan(sum); }, -1.f);
  CHECK(same(sums, tabulate(19, 23, [](int row, int) { return row == 0 ? infinity : row == 18 ? -1.f : 21.f; })));
}

TEST_CASE("matmul gives the same bits in every run, and in a graph") {
  const auto a = matrix<float>(16, 8208, 1);
  const auto b = matrix<float>(8208, 16, 2);
  const std::vector<float> first = sd::matmul(a, b).to_vector();
  sd::Stream<float, 2> c(sd::Shape{16, 16});
  const sd::Graph graph = sd::record(c.device(), [&] { sd::matmul(c, a, b); });
  for (int run = 0; run < 3; ++run) {
    c.fill(0);
    graph.run();
    CHECK(holds(c, first));
  }
}

TEST_CASE("matmul gives the same bits for any number of threads") {
  const auto [rows, depth, columns] =
      GENERATE(Sides{70, 300, 45}, Sides{1, 1300, 211}, Sides{211, 1300, 1}, Sides{16, 8208, 16});
  const auto a = matrix<float>(rows, depth, 1);
  const auto b = matrix<float>(depth, columns, 2);
  const std::vector<float> first = sd::matmul(a, b).to_vector();
  for (const int count : {1, 7}) {
    [[maybe_unused]] const Threads threads(count);
    CHECK(holds(sd::matmul(a, b), first));
  }
}

TEST_CASE("matmul refuses what does not fit, and writes nothing") {
  const auto a = matrix<float>(2, 3, 1);
  sd::Stream<float, 2> square(sd::Shape{2, 2}, {1, 2, 3, 4});
  CHECK_REFUSED(shape_mismatch, "matmul: the shapes {2, 3} and {2, 3} ... a row for each", sd::matmul(a, a));
  CHECK_REFUSED(shape_mismatch, "output has the shape {2, 2} ... {3, 3}", sd::matmul(square, a.transposed(), a));
  CHECK_REFUSED(shape_mismatch, "equal or 1",
                sd::matmul(sd::Stream<float, 3>(sd::Shape{2, 1, 1}), sd::Stream<float, 3>(sd::Shape{3, 1, 1})));
  CHECK_REFUSED(overlap, "overlaps a factor", sd::matmul(square, square, square));
  CHECK_REFUSED(shape_mismatch, "{2, 2} and {2, 3}", sd::matmul(square, a, a.transposed(), std::plus<>{}, a));
  CHECK_REFUSED(overlap, "matmul", sd::matmul(square, a, a.transposed(), std::plus<>{}, square.transposed()));
  CHECK(holds(square, {1, 2, 3, 4}));
  square = sd::matmul(square, square);
  CHECK(holds(square, {7, 10, 15, 22}));
}

#if !defined(STREAMDSL_NO_VULKAN)
TEST_CASE("a device that offers matrix units has them for half") {
  const sd::Device device = sd::default_device();
  const bool offers = !device.is_cpu() && runtime_of(device).adapter().extensions.matrices &&
                      !sd::detail::vulkan::environment_asks_for_minimum_limits();
  CHECK((!device.is_cpu() && runtime_of(device).target().half_unit.depth != 0) == offers);
}
#endif
