// Gathers whose derivatives a kernel of its own sums: those that every instance reads alike, and stencils.
#include <streamdsl/autodiff.hpp>

#include "support/differences.hpp"
#include "support/features.hpp"

using namespace support;

namespace {

constexpr auto attract = sd::kernel([](sd::Instance it, sd::Uniform<int> first, sd::Gather<double> places,
                                       sd::Gather<double> masses, sd::InOut<double> speed) {
  const auto self = places(it.index(0)) * speed / it.extent(0);
  for (auto other : it.range(first, places.extent(0))) {
    const auto gap = places(other) - self;
    sd::if_(other != it.index(0), [&] { speed += masses(other / 2) * gap / (1 + gap * gap); });
  }
});

constexpr auto smooth = sd::kernel([](sd::Instance it, sd::Uniform<int> reach, sd::Gather<double, 2> u,
                                      sd::In<double> weight, sd::InOut<double> next) {
  const auto y = it.index(0);
  const auto x = it.index(1);
  next = next * u(y, x) + weight * (u(y - 1, x + reach) + u.wrapped(1 + y, x - 2) * u.mirrored(y, x + 3)) + u(x, y);
  sd::if_(x > y, [&] { next += u.get_or(weight, y + 2, x) * it.extent(0); });
});

// How many kernels its derivative by the last three arguments has.
template <int Rank, class F>
constexpr int count_parts(const sd::Kernel<F>& /*kernel*/) {
  namespace derivative = sd::detail::derivative;
  constexpr derivative::Mask<4> duals{{false, true, true, true}};
  return derivative::parts_of<derivative::Derived<derivative::Mode::reverse, sd::detail::DirectTracer<F>, duals>, Rank>.count();
}

static_assert(count_parts<1>(attract) == 3 && count_parts<2>(smooth) == 3);

}  // namespace

TEST_CASE("The sums over all instances for each trip are right", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(400, 1);
  const auto places = [](const Doubles& x) { return x.domain(0, 90); };
  const auto masses = [](const Doubles& x) { return x.domain(70, 100); };
  for (const int first : {-3, 4, 5, 86, 88, 89, 95}) {
    const auto program = [&](Doubles& x) {
      attract.over(2, 300)(first, places(x), masses(x), x.domain(100, 400));
      return x;
    };
    CHECK(tape_agrees(start, program));

    Doubles x = start;
    const Doubles weights = random_doubles(400, 2);
    Doubles dx = weights;
    sd::backward(attract.over(2, 300))(first, sd::dual(places(x), dx.domain(0, 90)),
                                       sd::dual(masses(x), dx.domain(70, 100)),
                                       sd::dual(x.domain(100, 400), dx.domain(100, 400)));
    const auto weighted = [&](Doubles& moved) { return inner(program(moved), weights); };
    CHECK(is_near(inner(dx, start), central_difference(weighted, start, start)));
  }
}

TEST_CASE("A stencil's derivatives are right at the edges of its domain and of its stream", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(3 * 99, 1);
  const Doubles weights = random_doubles(3 * 99, 2);
  for (const sd::Index<2> corner : {sd::Index<2>{0, 0}, sd::Index<2>{2, 3}, sd::Index<2>{8, 1}}) {
    const auto box = smooth.over(corner, {9, 10});
    const auto grid = [](Doubles& x, int number) { return x.reshaped({3, 9, 11}).row(number); };
    const auto field = [&](Doubles& x) { return grid(x, 0).domain({0, 0}, {7, 11}); };
    const auto program = [&](Doubles& x) {
      box(2, field(x), grid(x, 1), grid(x, 2));
      return x;
    };
    CHECK(tape_agrees(start, program));

    Doubles x = start;
    Doubles dx = weights;
    sd::backward(box)(2, sd::dual(field(x), field(dx)), sd::dual(grid(x, 1), grid(dx, 1)),
                      sd::dual(grid(x, 2), grid(dx, 2)));
    const auto weighted = [&](Doubles& moved) { return inner(program(moved), weights); };
    CHECK(is_near(inner(dx, start), central_difference(weighted, start, start)));
  }
}

TEST_CASE("The side that a loop does not take gives no NaN", "[autodiff]") {
  constexpr auto roots = sd::kernel([](sd::Instance it, sd::In<float> x, sd::Gather<float> g, sd::Out<float> y) {
    auto total = it.var(0.f);
    for (auto j : it.range(g.extent(0))) {
      total += sd::select(x * g(j) > 0, sd::sqrt(x * g(j)), x);
    }
    y = total;
  });
  const sd::Stream<float> x{1, -1};
  const sd::Stream<float> g{4, -16};
  sd::Stream<float> dx(2);
  sd::Stream<float> dg(2);
  sd::Stream<float> y(2);
  sd::backward(roots)(sd::dual(x, dx), sd::dual(g, dg), sd::dual(y, sd::Stream<float>{1, 1}));
  CHECK(holds(dx, {2, -1}));
  CHECK(holds(dg, {0.25, -0.125}));
}

TEST_CASE("A large stencil's derivatives are right on each face", "[autodiff]") {
  constexpr auto blur = sd::kernel([](sd::Instance it, sd::Gather<float, 2> u, sd::Out<float> next) {
    const auto y = it.index(0);
    const auto x = it.index(1);
    next = u(y - 2, x) + 2 * u.wrapped(y + 1, x + 1) + 4 * u(y, x - 1);
  });
  constexpr int rows = 600;
  constexpr int columns = 500;
  const std::vector<float> weights = random_numbers<float>((rows + 5) * columns, -9, 9, 1);
  std::vector<float> expected(std::size_t{rows} * columns);
  for (int y = 3; y < rows + 5; ++y) {
    for (int x = 0; x < columns - 4; ++x) {
      const float weight = at(weights, y * columns + x);
      at(expected, std::min(y - 2, rows - 1) * columns + x) += weight;
      at(expected, (y + 1) % rows * columns + x + 1) += 2 * weight;
      at(expected, std::min(y, rows - 1) * columns + std::max(x - 1, 0)) += 4 * weight;
    }
  }
  const sd::Stream<float, 2> u(sd::Shape{rows, columns});
  sd::Stream<float, 2> du = u;
  const sd::Stream<float, 2> dnext(sd::Shape{rows + 5, columns}, weights);
  sd::Stream<float, 2> next(dnext.shape());
  sd::backward(blur.over({3, 0}, {rows + 5, columns - 4}))(sd::dual(u, du), sd::dual(next, dnext));
  CHECK(holds(du, expected));
}

TEST_CASE("A loop may branch on a derivative whose other side is NaN", "[autodiff]") {
  constexpr auto climb = sd::kernel([](sd::Instance it, sd::In<float> x, sd::Out<float> y) {
    const auto f = [](auto p) { return sd::select(p.x > 0, sd::sqrt(p.x), p.x * p.y); };
    auto total = it.var(0.f);
    for (auto j : it.range(2)) {
      sd::if_(sd::grad(f)(sd::make<sd::float2>(x, j + 1.f)).x > 0, [&] { total += x * x; });
    }
    y = total;
  });
  sd::Stream<float> dx(1);
  sd::Stream<float> y(1);
  sd::backward(climb)(sd::dual(sd::Stream<float>{-3}, dx), sd::dual(y, sd::Stream<float>{1}));
  CHECK(holds(dx, {-12}));
}
