// Gathers that every instance reads alike, whose derivatives a second kernel sums.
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

template <class F>
constexpr bool is_turned(const sd::Kernel<F>& /*kernel*/) {
  namespace derivative = sd::detail::derivative;
  constexpr derivative::Mask<4> duals{{false, true, true, true}};
  return derivative::turned_loop<derivative::Derived<derivative::Mode::reverse, sd::detail::DirectTracer<F>, duals>> >=
         0;
}

static_assert(is_turned(attract));

}  // namespace

TEST_CASE("The sums over all instances for each trip are right", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(400, 1);
  const auto places = [](const Doubles& x) { return x.domain(0, 90); };
  const auto masses = [](const Doubles& x) { return x.domain(70, 100); };
  for (const int first : {-3, 5, 95}) {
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
