// The manual's examples of derivatives.
#include <streamdsl/autodiff.hpp>

#include "support/streams.hpp"

using namespace support;

TEST_CASE("manual: derivatives of functions", "[docs]") {
  constexpr auto well = [](auto x, auto depth) { return depth * (x * x - 1) * (x * x - 1); };
  const sd::Stream<float> x{0, 1, 2};
  sd::Stream<float> force = -sd::grad(well)(x, 0.5f);                // 0, 0, -12
  sd::Stream<float> stiffness = sd::grad(sd::grad(well))(x, 0.5f);   // -2, 4, 22
  sd::Stream<float> by_depth = sd::map(sd::grad<1>(well), x, 0.5f);  // 1, 0, 9
  CHECK(holds(force, {0, 0, -12}));
  CHECK(holds(stiffness, {-2, 4, 22}));
  CHECK(holds(by_depth, {1, 0, 9}));

  constexpr auto quantise = sd::with_derivative([](auto v) { return sd::round(v); }, [](auto /*v*/) { return 1.f; });
  sd::Stream<float> slopes = sd::grad(quantise)(x);  // All 1, though round is flat
  CHECK(holds(slopes, {1, 1, 1}));
}

TEST_CASE("manual: derivatives of kernels", "[docs]") {
  constexpr auto decay =
      sd::kernel([](sd::In<float> x, sd::Uniform<float> rate, sd::Out<float> y) { y = x * x * rate; });
  const sd::Stream<float> x{1, 2, 3}, ones{1, 1, 1};
  sd::Stream<float> y(3), dy(3), dx(3), drate(1);
  sd::forward(decay)(sd::dual(x, ones), 10.f, sd::dual(y, dy));                    // dy is 20, 40, 60
  sd::backward(decay)(sd::dual(x, dx), sd::dual(10.f, drate), sd::dual(y, ones));  // dx is 20, 40, 60, and drate is 14
  CHECK(holds(dy, {20, 40, 60}));
  CHECK(holds(dx, {20, 40, 60}));
  CHECK(holds(drate, {14}));
}

TEST_CASE("manual: a tape", "[docs]") {
  const sd::Stream<float, 2> inputs(sd::Shape{3, 2}, {1, 0, 0, 1, 1, 1});
  const sd::Stream<float> targets{2, 3, 5};
  sd::Stream<float> weights(2), errors;
  sd::Tape tape;
  tape.watch(weights);
  for (int round = 0; round < 60; ++round) {
    tape.record([&] { errors = sd::matmul(inputs, weights) - targets; });
    tape.backward(errors * errors);
    weights -= 0.2f * tape.gradient(weights);  // They tend to 2, 3
  }
  CHECK(weights.read(0) == Approx(2));
  CHECK(weights.read(1) == Approx(3));
}

TEST_CASE("manual: checkpoints", "[docs]") {
  const sd::Stream<float> growth{0};
  sd::Stream<float> u{0.5f}, next(1);
  sd::Tape tape;
  tape.watch(growth);
  tape.repeat(100, [&](int /*step*/) {
    next = u + growth * u * (1 - u);
    swap(u, next);
  });
  tape.backward(u);
  CHECK(holds(tape.gradient(growth), {25}));
}
