// sd::forward and sd::backward, against each other and against central differences.
#include <streamdsl/autodiff.hpp>

#include "support/differences.hpp"
#include "support/features.hpp"
#include "support/structs.hpp"

using namespace support;

namespace {

// The kernel takes an In, a Gather, an InOut and a Scatter of doubles. One stream holds all four.
template <class Kernel>
Verdict modes_agree(const Kernel& kernel, int count = 37) {
  const auto part = [&](Doubles& all, int number) { return all.domain(number * count, (number + 1) * count); };
  const auto run = [&](const auto& call, Doubles& x, Doubles& dx) {
    call(sd::dual(part(x, 0), part(dx, 0)), sd::dual(part(x, 1), part(dx, 1)), sd::dual(part(x, 2), part(dx, 2)),
         sd::dual(part(x, 3), part(dx, 3)));
  };
  const Doubles start = random_doubles(4 * count, 1);
  const Doubles direction = random_doubles(4 * count, 2);
  const Doubles weights = random_doubles(4 * count, 3);
  const auto weighted = [&](Doubles& x) {
    kernel(part(x, 0), part(x, 1), part(x, 2), part(x, 3));
    return inner(x, weights);
  };
  Doubles x = start;
  Doubles pulled = weights;
  run(sd::backward(kernel), x, pulled);
  CHECK(holds(x, start.to_vector()));
  Doubles pushed = direction;
  run(sd::forward(kernel), x, pushed);
  Doubles plain = start;
  CHECK(is_near(inner(x, weights), weighted(plain), 1e-12));
  CHECK(is_near(inner(pulled, direction), inner(pushed, weights), 1e-11));
  return is_near(inner(pushed, weights), central_difference(weighted, start, direction));
}

using In = sd::In<double>;
using Gather = sd::Gather<double>;
using InOut = sd::InOut<double>;
using Scatter = sd::Scatter<double>;

}  // namespace

TEST_CASE("Derivatives follow gathers, samples and scatters", "[autodiff]") {
  NEEDS(double);
  CHECK(modes_agree(sd::kernel([](sd::Instance it, In x, Gather g, InOut y, Scatter s) {
    const auto i = it.index(0);
    y = y * g(i - 3) + x * g.wrapped(2 * i) + g.mirrored(-i) * g.get_or(x, i + 20) +
        g.sample(x * 25 + 15) * g.sample(i * 0.5);
    sd::atomic_add(s(i / 3 - 2), x * y);
    s(i % 5) -= y * y;
  })));
  CHECK(modes_agree(sd::kernel([](sd::Instance it, In x, Gather g, InOut y, Scatter s) {
    const auto i = it.index(0) * 7 % 37 - 2;
    s(i) = it.var(s(i)) * x;
    sd::if_(x > 0, [&] { s(i) = y * g(0); });
  })));
}

TEST_CASE("Derivatives follow branches, jumps and loops of any length", "[autodiff]") {
  NEEDS(double);
  CHECK(modes_agree(sd::kernel([](sd::Instance it, In x, Gather g, InOut y, Scatter /*s*/) {
    auto speed = it.var(x);
    for (auto step : it.range(it.index(0) * 3)) {
      sd::if_(step % 4 == 1, [&] { it.continue_(); });
      speed = speed * 0.9 - 0.2 * y / (1 + y * y) + 0.01 * g.wrapped(step);
      sd::if_(
          speed > 0, [&] { y += 0.3 * speed; }, [&] { y += 0.2 * speed * (1 + x * x); });
      sd::if_(step > 70 && y > 0, [&] { it.break_(); });
      sd::if_(step == 9 && x > 0.5, [&] { it.return_(); });
    }
    y *= speed + 2;
  })));
  CHECK(modes_agree(sd::kernel([](sd::Instance it, In x, Gather g, InOut y, Scatter s) {
    const auto window = it.array<double, 3>(x);
    auto size = it.var(sd::abs(x) + 0.01);
    sd::while_([&] { return size < 9; },
               [&] {
                 auto total = it.var(0.0);
                 for (auto k : it.range(3)) {
                   total += window(k) * g(k + it.index(0));
                 }
                 window(sd::cast<int>(size) % 3) = total / (1 + total * total) + y;
                 sd::atomic_add(s(it.index(0) / 2), total);
                 size *= 1.5;
               });
    y = window(0) * window(2) + size;
  })));
}

TEST_CASE("A loop with a step, which counts its trips without a sign, is walked back", "[autodiff]") {
  NEEDS(double);
  CHECK(modes_agree(sd::kernel([](sd::Instance it, In x, Gather g, InOut y, Scatter /*s*/) {
    for (auto k : it.range(it.index(0), 0, -1 - it.index(0) % 3)) {
      y = y * x + g(k);
    }
  })));
}

TEST_CASE("A loop that only sums keeps no checkpoints", "[autodiff]") {
  constexpr auto sums = [](sd::Instance it, sd::In<float> x, sd::Gather<float> g, sd::Out<float> y) {
    auto total = it.var(0.f);
    for (auto j : it.range(g.extent(0))) {
      sd::if_(total > 50, [&] { it.break_(); });
      total += x * g(j) * g(j);
    }
    y = total * total;
  };
  namespace derivative = sd::detail::derivative;
  using Tracer =
      derivative::Derived<derivative::Mode::reverse, sd::detail::DirectTracer<std::remove_const_t<decltype(sums)>>,
                          derivative::Mask<3>{{true, true, true}}>;
  STATIC_REQUIRE(sd::detail::ir::program_of<Tracer>.resource_count == 6);

  sd::Stream<float> dx{1000};
  sd::Stream<float> dg(3);
  sd::Stream<float> y(1);
  sd::backward(sd::kernel(sums))(sd::dual(sd::Stream<float>{3}, dx), sd::dual(sd::Stream<float>{2, 4, 8}, dg),
                                 sd::dual(y, sd::Stream<float>{1}));
  CHECK(holds(dx, {1000 + 120 * 20}));
  CHECK(holds(dg, {120 * 12, 120 * 24, 0}));
}

TEST_CASE("Uniforms, broadcast inputs and shared derivatives are summed", "[autodiff]") {
  constexpr auto scale = sd::kernel([](sd::Uniform<float> k, sd::In<float> a, sd::In<float> b, sd::In<int> n,
                                       sd::Out<float> y) { y = k * a * b * sd::cast<float>(n); });
  const sd::Stream<float> row{1, 2, 3};
  sd::Stream<float, 2> y(sd::Shape{200, 3});
  sd::Stream<float, 2> dy = y + 1;
  sd::Stream<float> dk{7};
  sd::Stream<float> drow(3);
  sd::backward(scale)(sd::dual(2.f, dk), sd::dual(row, drow), sd::dual(row, drow), sd::iota(3) + 1, sd::dual(y, dy));
  CHECK(holds(dk, {7 + 200 * 36}));
  CHECK(holds(drow, {800, 3200, 7200}));

  sd::forward(scale.over({1, 0}, {4, 3}, {2, 2}))(sd::dual(2.f, 10.f), row, sd::dual(row, row), sd::iota(3) + 1,
                                                  sd::dual(y, dy));
  CHECK(holds(dy.domain({2, 0}, {4, 3}), {1, 1, 1, 12, 1, 324}));
  CHECK(holds(y.row(3), {2, 0, 54}));

  CHECK_REFUSED(
      shape_mismatch, "backward: the derivative of argument 2 has the shape {1}",
      sd::backward(scale)(sd::dual(2.f, dk), sd::dual(row, dk), sd::dual(row, drow), sd::iota(3) + 1, sd::dual(y, dy)));
  CHECK_REFUSED(overlap, "the derivative of argument 2 is written, and overlaps the derivative of argument 5",
                sd::backward(scale)(sd::dual(2.f, dk), sd::dual(row, dy.row(0)), sd::dual(row, drow), sd::iota(3) + 1,
                                    sd::dual(y, dy)));
}

TEST_CASE("Half types and structs have derivatives in their own type", "[autodiff]") {
  NEEDS(sd::half, Reading);
  constexpr auto mix =
      sd::kernel([](sd::Instance it, sd::Gather<sd::half> g, sd::In<Reading> in, sd::Out<Reading> out) {
        out = sd::make<Reading>(in.channel, in.level * g(it.index(0) / 4), in.flags);
      });
  const sd::Stream<sd::half> g{sd::half(3), sd::half(5)};
  sd::Stream<sd::half> dg(2);
  const sd::Stream<Reading> in(std::vector(5, Reading{1, 2, 3}));
  sd::Stream<Reading> din(5);
  sd::Stream<Reading> out(5);
  sd::backward(mix)(sd::dual(g, dg), sd::dual(in, din), sd::dual(out, in));
  CHECK(gives(sd::cast<float>(dg), {16, 4}));
  CHECK(din.read(4) == Reading{0, 10, 0});
  sd::Stream<Reading> dout = in;
  sd::forward(mix)(sd::dual(g, dg), sd::dual(in, din), sd::dual(out, dout));
  CHECK(dout.read(4) == Reading{0, 58, 0});
}
