// Each reduction along an axis: its types and edge cases, and the places where it can stand.
#include "algorithm/host_array.hpp"
#include "algorithm/samples.hpp"
#include "support/checked.hpp"
#include "support/structs.hpp"

using namespace support;

namespace {

template <class T>
sd::Stream<T, 2> two_rows(const std::vector<T>& values) {
  return {sd::Shape{2, values.size() / 2}, values};
}

}  // namespace

TEST_CASE("sum_along and argmin_along on every axis, around the sizes where their method changes") {
  const bool is_quick = !sd::default_device().is_software();
  for (const int length : {1, 2, 3, 4, 5, 8, 9, 63, 64, 257, 513, 1024, 2049, 4097, 8193, 32'769, 131'073}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_quick && (axis == 1 || (length != 3 && length != 63 && length != 8193))) {
        continue;
      }
      host::Extents extents{3, 2, length < 300 ? 70 : 3};
      at(extents, axis) = length;
      CAPTURE(length, axis);
      const host::Array x = host::random_array(extents, 1);
      const host::Array spread({extents}, [&](const host::Extents& place) {
        return (place[0] * 7919 + place[1] * 4001 + place[2] * 6007 + 5) % 10'007;
      });
      CHECK(host::agrees(sd::eval(sd::sum_along(x.stream(), axis)), sum_along(x, axis)));
      CHECK(host::agrees(sd::eval(sd::argmin_along(spread.stream(), axis - 3)), argmin_along(spread, axis)));
    }
  }
}

TEST_CASE("sums and means along an axis have the types of sd::sum") {
  NEEDS(std::uint8_t, double);
  const auto bytes = two_rows<std::uint8_t>({255, 255, 255, 255, 1, 2, 3, 5});
  CHECK(gives(sd::sum_along(bytes, 1), std::vector<std::uint64_t>{1020, 11}));
  CHECK(gives(sd::mean_along(bytes, 1), std::vector<double>{255, 2.75}));

  const auto halves = two_rows<sd::half>({2048.F, 1.F, 1.F, 1.F, -1.F, 0.5F, 0.F, -3.F});
  CHECK(gives(sd::sum_along(halves, 1), std::vector<float>{2051, -3.5}));
  sd::Stream<sd::half, 2> lowered = halves - sd::min_along(halves, 1);
  CHECK(holds(lowered, {2047.F, 0.F, 0.F, 0.F, 2.F, 3.5F, 3.F, 0.F}));

  const auto vectors = two_rows<sd::float3>({{1, 2, 3}, {3, 2, 7}, {0, 0, 0}, {-2, 4, 1}});
  CHECK(gives(sd::mean_along(vectors, 0), {{0.5, 1, 1.5}, {0.5, 3, 4}}));
}

TEST_CASE("extremes along an axis skip NaN, and take the first of equals") {
  NEEDS(double);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const sd::Stream<double, 2> x(sd::Shape{3, 3}, std::vector<double>{nan, 4, 4, -0., 0., -1, nan, nan, nan});
  CHECK(gives(sd::argmax_along(x, 1), {1, 0, 0}));
  const std::vector<double> greatest = sd::max_along(x, 1).to_vector();
  CHECK((greatest[0] == 4 && greatest[1] == 0 && std::isnan(greatest[2])));
}

TEST_CASE("reduce_along folds its initial value in once, in front, and keeps the order") {
  const auto numbers = two_rows<int>({1, 2, 3, 4, 5, 6});
  CHECK(gives(
      sd::reduce_along(numbers, 1, 10, std::multiplies<>{}) - sd::reduce_along(numbers, 1, 1, std::multiplies<>{}),
      {54, 1080}));
  CHECK(gives(sd::reduce_along(sd::Stream<int, 2>(sd::Shape{2, 0}), 1, 10, std::multiplies<>{}), {10, 10}));

  const auto then = [](auto f, auto g) { return sd::make<Affine>(f.scale * g.scale, f.shift * g.scale + g.shift); };
  const auto functions = random_elements<Affine>(2 * 700, 1);
  std::vector<Affine> expected(2, Affine{3, 4});
  for (int i = 0; i < 2 * 700; ++i) {
    Affine& f = at(expected, i / 700);
    f = {f.scale * at(functions, i).scale, f.shift * at(functions, i).scale + at(functions, i).shift};
  }
  CHECK(gives(sd::reduce_along(two_rows(functions), -1, Affine{3, 4}, then), expected));
}

TEST_CASE("empty rows have a sum, but no extreme, and a bad axis or shape changes nothing") {
  using Cube = sd::Stream<float, 3>;
  const Cube empty(sd::Shape{2, 0, 1});
  Cube out(sd::Shape{2, 1, 1}, std::vector<float>{7, 7});
  CHECK_REFUSED(invalid_argument, "argmin_along: axis 1 of the shape {2, 0, 1} is empty",
                sd::argmin_along(empty, 1).shape());
  CHECK_REFUSED(out_of_range, "sum_along: there is no axis 3 at rank 3", out = sd::sum_along(out, 3));
  CHECK_REFUSED(shape_mismatch, "{3, 1, 1}",
                out.domain({0, 0, 0}, {2, 1, 1}) = sd::sum_along(Cube(sd::Shape{3, 2, 1}), 1));
  CHECK(holds(out, {7, 7}));
  out = sd::sum_along(empty, 1);
  CHECK(holds(out, {0, 0}));
  out = sd::sum_along(empty, 0);
  CHECK(out.shape() == sd::Shape{1, 0, 1});
}

TEST_CASE("a reduction along an axis stands wherever an expression does") {
  auto x = two_rows<float>({1, 5, 2, 7, 3, 4});
  const auto greatest = sd::max_along(x, 1);
  CHECK(sd::sum(greatest) == 12);
  CHECK(gives(sd::gather(greatest, sd::Stream<int>(std::vector{1, 0, 1}), 0), {7, 5, 7}));
  CHECK(gives(greatest.transposed() - greatest, {0, 2, -2, 0}));

  const auto twice = sd::kernel([](sd::In<float> in, sd::Out<float> out) { out = 2 * in; });
  sd::Stream<float, 2> y(x.shape());
  twice(greatest, y);
  CHECK(holds(y, {10, 10, 10, 14, 14, 14}));

  const sd::Stream<float> weights(std::vector<float>{1, 0, 2});
  y += sd::sum_along(sd::map([scale = 2.F](auto a, auto b) { return scale * a * b; }, x, weights), -1);
  CHECK(holds(y, {20, 20, 20, 44, 44, 44}));
}

TEST_CASE("checked mode finds a fault inside a reduction along an axis") {
  const sd::Stream<float> table(std::vector<float>{1, 2, 3});
  auto places = two_rows<int>({0, 1, 2, 2});
  const auto sums = sd::sum_along(sd::gather(table, places), 1);
  CHECK(gives(sums, {3, 6}));
  const CheckedMode checked;
  CHECK(gives(sums, {3, 6}));
  places.upload(std::vector{0, 1, 3, 2});
  CHECK_REFUSED(device_fault, "sum_along", sums.to_vector());
  checked.forgive();
}

TEST_CASE("long rows of a permuted view are summed in the order of memory") {
  const host::Array x = host::random_array({2, 140'000, 3}, 2);
  const auto stream = x.stream();
  const host::Array turned({2, 3, 140'000}, [&](const host::Extents& at) { return x.at({at[0], at[2], at[1]}); });
  CHECK(host::agrees(sd::eval(sd::sum_along(stream.transposed(), 2)), sum_along(turned, 2)));
  CHECK(host::agrees(sd::eval(sd::sum_along(turned.stream().transposed(), 1)), sum_along(x, 1)));
}
