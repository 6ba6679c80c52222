// Views of expressions, indices, shifted, take and concatenate: the manual's examples, extremes and refusals.
#include <variant>

#include "expr/array_model.hpp"

using namespace support;

struct Parcel {
  int size;
  int shape;

  bool operator==(const Parcel&) const = default;
};
STREAMDSL_STRUCT(Parcel, size, shape);

namespace {

constexpr auto rise_of = sd::kernel(
    [](sd::Instance it, sd::Gather<int> x, sd::In<int> base, sd::Out<int> out) { out = x(it.index(1) + 1) - base; });

constexpr auto weighted_total = sd::kernel([](sd::Group<8> group, sd::In<int> x, sd::Out<int> total) {
  total = group.reduce(x * group.index(0), std::plus<>{});
});

}  // namespace

TEST_CASE("the manual's broadcasts and views of expressions", "[arrays]") {
  sd::Stream<int, 2> m(sd::Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  sd::Stream<int> per_column{10, 20, 30}, per_row{100, 200};
  auto e = m + per_column + per_row.unsqueezed(1);     // 111, 122, 133, 214, 225, 236
  sd::Shape<2> shape = e.transposed().shape();         // {3, 2}, and nothing has run
  std::vector<int> last = e.slice(-1, 2).to_vector();  // 133, 236

  CHECK(same(e.to_vector(), {111, 122, 133, 214, 225, 236}));
  CHECK(shape == sd::Shape{3, 2});
  CHECK(same(last, {133, 236}));
  CHECK(same(e.row(1).reversed(0).to_vector(), {236, 225, 214}));
  CHECK(e.read(1, 1) == 225);
  CHECK(e.reshaped({3, 2}).read(1, 1) == 214);
  CHECK((e.size() == 6 && e.extent(-1) == 3 && !e.empty()));
  static_assert(std::is_same_v<decltype((m + m).transposed()), decltype(m + m)>);
}

TEST_CASE("the manual's shifts, takes and concatenations", "[arrays]") {
  sd::Stream<int> x{1, 2, 3}, picks{2, 0, 7};
  auto slope = sd::shifted(x, {1}) - x;                        // 1, 1, 0
  auto rolled = sd::shifted(x, {-1}, sd::Edge::wrap);          // 3, 1, 2
  auto joined = sd::concatenate(0, x, sd::take(x, picks, 0));  // 1, 2, 3, 3, 1, 3
  auto identity = sd::indices({2, 2}, 0) == sd::indices({2, 2}, 1);

  CHECK(gives(slope, {1, 1, 0}));
  CHECK(gives(rolled, {3, 1, 2}));
  CHECK(gives(joined, {1, 2, 3, 3, 1, 3}));
  CHECK(gives(sd::cast<int>(identity), {1, 0, 0, 1}));
  CHECK(gives(sd::shifted(x, {-2}, sd::Edge::mirror), {2, 1, 1}));
  CHECK(gives(sd::shifted(x, {2}, sd::Edge::zero), {3, 0, 0}));
}

TEST_CASE("a stencil reads the right streams, whichever of its points share one", "[arrays]") {
  const sd::Stream<int> a{1, 2, 3, 4}, b{5, 6, 7, 8};
  const auto digits = [](const auto& p, const auto& q, const auto& r, const auto& s) {
    return sd::shifted(p, {-1}) * 1000 + sd::shifted(q, {0}) * 100 + sd::shifted(r, {1}) * 10 + sd::shifted(s, {2});
  };
  CHECK(gives(digits(a, a, a, a), {1123, 1234, 2344, 3444}));
  CHECK(gives(digits(a, b, a, b), {1527, 1638, 2748, 3848}));
  CHECK(gives(digits(a, b, b, a), {1563, 1674, 2784, 3884}));
  CHECK(gives(digits(a, a, a, a.domain(0, 1)), {1121, 1231, 2341, 3441}));
}

TEST_CASE("a stencil follows its offsets and its edge from call to call", "[arrays]") {
  const sd::Stream<int, 2> m(sd::Shape{9, 11}, counting(99, 1));
  for (const sd::Edge edge : {sd::Edge::clamp, sd::Edge::wrap, sd::Edge::mirror, sd::Edge::zero}) {
    for (const int reach : {1, -3, 4, 5}) {
      CAPTURE(edge, reach);
      const auto point = [&](int y, int x) {
        const std::int64_t row = arrays::led_inside(y, 9, edge);
        const std::int64_t column = arrays::led_inside(x, 11, edge);
        return row < 0 || column < 0 ? 0 : static_cast<int>(row * 11 + column + 1);
      };
      CHECK(gives(sd::shifted(m, {reach, 0}, edge) * 10'000 + sd::shifted(m, {0, -reach}, edge) * 100 +
                      sd::shifted(m, {-1, 1}, edge),
                  tabulate(9, 11, [&](int y, int x) {
                    return point(y + reach, x) * 10'000 + point(y, x - reach) * 100 + point(y - 1, x + 1);
                  })));
    }
  }
}

TEST_CASE("shifts of any size are exact at the longest extents", "[arrays]") {
  const auto edge = GENERATE(sd::Edge::clamp, sd::Edge::wrap, sd::Edge::mirror, sd::Edge::zero);
  for (const int extent : {INT32_MAX, (1 << 30) + 1}) {
    const std::vector<int> positions{0, 1, extent / 2, extent / 2 + 1, extent - 2, extent - 1};
    const std::int64_t lap = extent;
    for (const std::int64_t size : {std::int64_t{1}, lap / 2, lap - 1, lap, lap + 1, 2 * lap - 1, INT64_MAX - lap}) {
      for (const std::int64_t offset : {size, -size}) {
        CAPTURE(edge, extent, offset);
        CHECK(gives(sd::gather(sd::shifted(sd::iota(extent) + 1, {offset}, edge), sd::Stream<int>(positions)),
                    tabulate(6, [&](int i) {
                      return static_cast<int>(arrays::led_inside(at(positions, i) + offset, extent, edge) + 1);
                    })));
      }
    }
  }
}

TEST_CASE("views, reshapes and concatenations are exact beyond 2^32 elements", "[arrays]") {
  constexpr std::int64_t rows = 2'000'000'011;
  constexpr std::int64_t columns = INT32_MAX;
  const auto half = [&](std::int64_t count) { return sd::indices({rows, count}, 0) - sd::indices({rows, count}, 1); };
  const auto whole = sd::concatenate(1, half(columns - 5), half(5)).reshaped(sd::Shape{columns, rows}).reversed(0);
  const auto corners = whole.strided(0, columns / 2).strided(1, rows - 1);
  CHECK(gives(corners, tabulate(3, 2, [&](int i, int j) {
                const std::int64_t number = (columns - 1 - i * (columns / 2)) * rows + j * (rows - 1);
                return static_cast<int>(number / columns - number % columns % (columns - 5));
              })));
  CHECK_REFUSED(invalid_argument, "flat ... do not fit", whole.flat());
  CHECK_REFUSED(invalid_argument, "concatenate: 2147483648 elements", sd::concatenate(1, half(columns), half(1)));
}

TEST_CASE("structs move whole, and keep members called size and shape", "[arrays]") {
  const sd::Stream<Parcel> parcels{{1, 2}, {3, 4}};
  const auto scaled = sd::map([gain = 10](auto p) { return sd::make<Parcel>(p.size * gain, p.shape); }, parcels);
  CHECK(scaled.size() == 2);
  CHECK(gives(sd::concatenate(0, scaled.reversed(0), sd::shifted(parcels, {1}, sd::Edge::zero)),
              {{30, 4}, {10, 2}, {3, 4}, {0, 0}}));
}

TEST_CASE("concatenate promotes scalars, and feeds an algorithm", "[arrays]") {
  NEEDS(std::uint8_t);
  const sd::Stream<std::uint8_t> bytes{200, 7};
  const sd::Stream<sd::half> halves{sd::half(0.5f)};
  const auto joined = sd::concatenate(-1, bytes, sd::take(halves, bytes, 0), sd::ramp(0.f, 1000.f, 1000));
  static_assert(std::is_same_v<sd::ElementOf<decltype(joined)>, float>);
  CHECK(sd::sum(joined) == 208 + 499'500);
}

TEST_CASE("a Gather takes an expression, and an In a lower rank, also in a graph", "[arrays]") {
  sd::Stream<int> x{1, 2, 4};
  sd::Stream<int, 2> out(sd::Shape{2, 3});
  const sd::Graph graph = sd::record(x.device(), [&] { rise_of(x * x, x, out); });
  graph.run();
  CHECK(holds(out, {3, 14, 12, 3, 14, 12}));
  x += 1;
  graph.run();
  CHECK(holds(out, {7, 22, 20, 7, 22, 20}));
  rise_of.over({1, 1}, {2, 2})(out.row(1) * out.row(0), x, out);
  CHECK(holds(out, {7, 22, 20, 7, 397, 20}));

  const sd::Stream<int> on_cpu({1, 1, 1}, sd::Device::cpu());
  sd::Stream<int, 2> there(sd::Shape{1, 3}, sd::Device::cpu());
  rise_of(sd::iota(3), on_cpu, there);
  CHECK(holds(there, {0, 1, 1}));
}

TEST_CASE("a concatenation is a group's input, which spare instances leave out of a fold", "[arrays]") {
  sd::Stream<int> totals(3);
  weighted_total(sd::concatenate(0, sd::Stream<int>{1, 10}, sd::Stream<int>{100}), totals);
  CHECK(holds(totals, {210, 210, 210}));
}

TEST_CASE("an expression that moves elements cannot be assigned to its own source", "[arrays]") {
  sd::Stream<int> x{1, 2, 3}, picks{2, 0, 7};
  sd::Stream<int, 2> m(sd::Shape{2, 3}, counting(6));
  CHECK_REFUSED(overlap, "overlaps", x = sd::shifted(x, {-1}, sd::Edge::wrap));
  CHECK_REFUSED(overlap, "overlaps", x = (x * x).reversed(0));
  CHECK_REFUSED(overlap, "overlaps", m = (m * m).transposed());
  x = sd::concatenate(0, x, sd::take(x, picks, 0));
  CHECK(holds(x, {1, 2, 3, 3, 1, 3}));
}

TEST_CASE("a stream does not seem to be a bool", "[arrays]") {
  const sd::Stream<bool> mask;
  CHECK(std::variant<bool, sd::Stream<bool>>(mask).index() == 1);
}

TEST_CASE("bad axes and shapes are refused as the expression is built", "[arrays]") {
  const sd::Stream<int, 2> m(sd::Shape{2, 3});
  const sd::Stream<int> two(2);
  const auto e = m * m;
  CHECK_REFUSED(shape_mismatch, "shape: the shapes {2, 3} and {2}", (m + two).shape());
  CHECK_REFUSED(out_of_range, "domain ... {3, 3} ... {2, 3}", e.domain({0, 0}, {3, 3}));
  CHECK_REFUSED(out_of_range, "slice: the index 3", e.slice(1, 3));
  CHECK_REFUSED(out_of_range, "reversed: there is no axis -3", e.reversed(-3));
  CHECK_REFUSED(invalid_argument, "permuted ... twice", e.permuted({1, 1}));
  CHECK_REFUSED(invalid_argument, "strided: the step is 0", e.strided(0, 0));
  CHECK_REFUSED(shape_mismatch, "reshaped ... {4, 2} ... 6 elements", e.reshaped(sd::Shape{4, 2}));
  CHECK_REFUSED(out_of_range, "indices: there is no axis 2", sd::indices({2, 3}, 2));
  CHECK_REFUSED(invalid_argument, "-3", sd::indices({2, -3}, 0));
  CHECK_REFUSED(invalid_argument, "indices: ... 256 values", sd::indices<std::uint8_t>({1, 257}, 1));
  CHECK_REFUSED(out_of_range, "take: there is no axis 2", sd::take(m, two, 2));
  CHECK_REFUSED(shape_mismatch, "concatenate ... {3, 2} ... {2, 3} on axis 0", sd::concatenate(0, m, m.transposed()));
}
