// Lazy expressions and map: when they read, how they broadcast, what they capture, and the shaders that they make.
#include "support/streams.hpp"

using namespace support;

namespace {

auto saxpy_with(float a) {
  return [a](const sd::Stream<float>& x, const sd::Stream<float>& y) { return a * x + y; };
}

auto scaled_by(float a, const sd::Stream<float>& x) {
  return sd::map([a](auto element) { return a * element; }, x);
}

constexpr auto square(auto x) {
  return x * x;
}

constexpr auto neighbour_sum = sd::kernel([](sd::Instance it, sd::Gather<float, 2> a, sd::Out<float> sum) {
  sum = a(it.index(0), it.index(1) - 1) + a(it.index(0), it.index(1) + 1);
});

}  // namespace

TEST_CASE("saxpy works as a lambda over streams and as a map") {
  const sd::Stream<float> x{1, 2, 3};
  sd::Stream<float> y{10, 20, 30};
  y = saxpy_with(2)(x, y);
  CHECK(holds(y, {12, 24, 36}));
  const float a = GENERATE(3.f);
  y = sd::map([a](auto left, auto right) { return a * left + right; }, x, y);
  CHECK(holds(y, {15, 30, 45}));
  y = saxpy_with(1)(x.domain(0, 2), y.domain(1, 3));
  CHECK(holds(y, {31, 47}));
}

TEST_CASE("an expression reads its streams when it is evaluated, and keeps them alive") {
  sd::Stream<float> x{1, 2};
  float factor = 2;
  auto expression = factor * x + sd::Stream<float>{10, 20};
  factor = 100;
  x.upload({3, 4});
  CHECK(gives(expression, {16, 28}));
  x = sd::Stream<float>{7, 8, 9};
  CHECK(gives(expression, {16, 28}));
  expression = factor * x + x;
  CHECK(gives(expression, {707, 808, 909}));
  CHECK(holds(x, {7, 8, 9}));
}

TEST_CASE("other operands, scalars and shapes give other results without compiling again") {
  const sd::Stream<float> a{1, 2};
  const sd::Stream<float> b{10, 20};
  CHECK(gives(a + a, {2, 4}));
  CHECK(gives(scaled_by(2, a), {2, 4}));
  const std::uint64_t before = compile_count();
  CHECK(gives(a + b, {11, 22}));
  CHECK(gives(a + b.domain(1, 2), {21, 22}));
  CHECK(gives(scaled_by(3, a), {3, 6}));
  CHECK(gives(scaled_by(1, sd::Stream<float>(counting<float>(250))), counting<float>(250)));
  CHECK(compile_count() == before);
}

TEST_CASE("extents of 1 broadcast, and so does a one-element stream of any rank") {
  const sd::Stream<int, 2> column(sd::Shape{2, 1}, {10, 20});
  const sd::Stream<int, 2> row(sd::Shape{1, 3}, {1, 2, 3});
  const sd::Stream<int> one{100};
  auto table = sd::eval(column + row);
  CHECK(table.shape() == sd::Shape{2, 3});
  CHECK(holds(table, {11, 12, 13, 21, 22, 23}));
  static_assert(std::is_same_v<decltype(sd::eval(one + table)), sd::Stream<int, 2>>);
  CHECK(gives(one + table, {111, 112, 113, 121, 122, 123}));
  table += row;
  CHECK(holds(table, {12, 14, 16, 22, 24, 26}));
  table.row(1) = sd::Stream<int, 3>(sd::Shape{1, 1, 1}, {7});
  CHECK(holds(table, {12, 14, 16, 7, 7, 7}));
  CHECK(sd::eval(column + sd::Stream<int, 2>(sd::Shape{1, 0})).shape() == sd::Shape{2, 0});
}

TEST_CASE("a lower rank lines up with the last axes") {
  sd::Stream<int, 2> table(sd::Shape{2, 3}, counting(6));
  const sd::Stream<int> row{100, 200, 300};
  CHECK(gives(row + table, {100, 201, 302, 103, 204, 305}));
  CHECK(gives(sd::Stream<int>{1, 2} + sd::Stream<int, 2>(sd::Shape{2, 1}, {10, 20}), {11, 12, 21, 22}));
  CHECK(gives(sd::gather(row + table * sd::iota(3), sd::Stream<int>{1, 0}, sd::Stream<int>{2, 1}), {310, 201}));
  CHECK(gives(table + sd::resized(row.domain(1, 3), sd::Shape{3}), {200, 201, 302, 203, 204, 305}));
  CHECK_REFUSED(overlap, "overlaps", table += table.row(0));
  table = row;
  CHECK(holds(table, {100, 200, 300, 100, 200, 300}));
}

TEST_CASE("any other mismatch of shapes is refused") {
  sd::Stream<int, 2> table(sd::Shape{2, 3}, counting(6));
  sd::Stream<int, 2> row(sd::Shape{1, 3}, counting(3));
  const sd::Stream<int, 2> turned(sd::Shape{3, 2});
  CHECK_REFUSED(shape_mismatch, "assignment ... {2, 3} and {3, 2} ... sd::resized", table = table + turned);
  CHECK_REFUSED(shape_mismatch, "{2} and {2, 3} ... unsqueezed", table = sd::Stream<int>(2) + table);
  CHECK_REFUSED(shape_mismatch, "{2, 3} ... {3} ... drop an axis", table.row(0) = table);
  CHECK_REFUSED(shape_mismatch, "{2, 3} and {2, 0}", table = table + sd::Stream<int, 2>(sd::Shape{2, 0}));
  CHECK_REFUSED(shape_mismatch, "compound assignment ... {2, 3} ... {1, 3}", row += table);
  CHECK_REFUSED(shape_mismatch, "assignment ... {6} ... {1, 3}", row = table.flat());
  CHECK(holds(table, counting(6)));
  CHECK(holds(row, counting(3)));
}

TEST_CASE("a double stream multiplies by a one-element stream as by a host scalar") {
  NEEDS(double);
  const std::vector<double> values = tabulate(100, [](int i) { return 1.0 / (i + 3); });
  const std::vector<double> expected = tabulate(100, [&](int i) { return at(values, i) * 0.1; });
  const sd::Stream<double> x(values);
  CHECK(gives(x * sd::Stream<double>{0.1}, expected));
  CHECK(gives(x * 0.1, expected));
}

TEST_CASE("each compound assignment updates a stream in place") {
  sd::Stream<int> x{100, -37};
  const auto view = x.flat();
  ((x += 5) -= sd::Stream<int>{1, 2}) *= 6;
  CHECK(holds(view, {624, -204}));
  (x /= 5) %= 100;
  CHECK(holds(view, {24, -40}));
  (x <<= 3) >>= 1;
  CHECK(holds(view, {96, -160}));
  ((x |= 5) &= 0xfc) ^= 0x101;
  CHECK(holds(view, {357, 357}));
}

TEST_CASE("a lambda without captures may reassign and share values") {
  const auto iterate = [](auto x, sd::Element<std::uint32_t> auto step, auto offset) {
    for (int round = 0; round < 40; ++round) {
      x = square(x) + step;
      x ^= x >> 7;
    }
    return x + offset;
  };
  const auto values = random_bits<std::uint32_t>(100, 1);
  const auto expected = tabulate(100, [&](int i) { return iterate(at(values, i), at(values, i) + 1U, 9U); });
  const sd::Stream<std::uint32_t> x(values);
  CHECK(gives(sd::map(iterate, x, x + 1U, 9U), expected));
}

TEST_CASE("a lambda may reassign a host scalar that it was passed") {
  const auto triangle = [](sd::Element<float> auto x, sd::Element<float> auto total) {
    total += x;
    total = total * x;
    return total;
  };
  CHECK(gives(sd::map(triangle, sd::Stream<float>{2, 3}, 1.f), {6, 12}));
}

TEST_CASE("a lambda may ignore its arguments") {
  const sd::Stream<float> x(3);
  const int captured = GENERATE(4);
  const auto literal = sd::map([](auto) { return 7; }, x);
  const auto uniform = sd::map([captured](auto) { return captured; }, x);
  CHECK(gives(literal + uniform, {11, 11, 11}));
}

TEST_CASE("lambdas with captures nest, and take host scalars and typed parameters") {
  const sd::Stream<float> x{1, 2, 3};
  const sd::Stream<float> y{10, 20, 30};
  float low = 1.5f;
  const auto outer = [&low](sd::Element<float> auto left, auto right, auto scale) {
    const auto shared = left - low;
    const auto inner = sd::map([=](auto z) { return z * scale + left; }, right);
    return sd::select(shared > 0, inner, shared);
  };
  const auto first = sd::map(outer, x, y, 2.f);
  low = 2.5f;
  CHECK(gives(first, {-0.5f, 42, 63}));
  CHECK(gives(sd::map(outer, x, y, 3.f), {-1.5f, -0.5f, 93}));
}

TEST_CASE("one lambda with captures applies to its own result") {
  const int offset = GENERATE(3);
  const auto mix = [offset](auto left, auto right) { return left * 10 + right + offset; };
  const sd::Stream<int> x{1, 2};
  CHECK(gives(sd::map(mix, x, sd::map(mix, x + 1, x)), {37, 58}));
}

TEST_CASE("glsl and spirv show the shader of an expression and of a kernel") {
  constexpr std::uint32_t spirv_magic = 0x07230203;
  const sd::Stream<float> x(3);
  const std::string shader = sd::glsl(saxpy_with(2)(x, x));
  CHECK(matches(shader, "#version 4 ... void main()"));
  CHECK(shader == sd::glsl(saxpy_with(5)(sd::Stream<float>(9), x)));
  CHECK(matches(sd::glsl(neighbour_sum), "#version 4 ... void main()"));
  if (has_vulkan) {
    CHECK(sd::spirv(saxpy_with(2)(x, x)).at(0) == spirv_magic);
    CHECK(sd::spirv(neighbour_sum).at(0) == spirv_magic);
  } else {
    CHECK_REFUSED(unsupported, "spirv ... STREAMDSL_NO_VULKAN", sd::spirv(neighbour_sum));
  }
}

TEST_CASE("literals are constants in the shader, and a host double needs no doubles beside a float") {
  const sd::Stream<float> x(3);
  const std::string shader = sd::glsl(sd::map([](auto element) { return element * 1234.5; }, x));
  CHECK_THAT(shader, ContainsSubstring("1234.5"));
  CHECK_THAT(shader, !ContainsSubstring("double"));
  CHECK_THAT(sd::glsl(x * 0.1), !ContainsSubstring("double"));
}
