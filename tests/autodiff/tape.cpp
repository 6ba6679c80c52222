// A tape's life: what it saves, its checkpoints, and what it refuses.
#include <functional>
#include <thread>

#include <streamdsl/autodiff.hpp>

#include "support/features.hpp"
#include "support/streams.hpp"
#include "support/structs.hpp"

using namespace support;

namespace {

using Floats = sd::Stream<float>;

std::uint64_t bytes_in_use() {
  std::uint64_t bytes = 0;
  backend_of(sd::default_device()).buffers.visit([&](const sd::detail::Buffer& buffer) { bytes += buffer.bytes(); });
  return bytes;
}

}  // namespace

TEST_CASE("A tape serves one recording after another", "[autodiff]") {
  Floats w{1, 2};
  const Floats unused{5};
  sd::Tape tape;
  CHECK_REFUSED(invalid_argument, "no stream is watched", tape.record([] {}));
  tape.watch(w, unused);
  CHECK_REFUSED(invalid_argument, "call backward first", tape.gradient(w));
  for (int round = 0; round < 2; ++round) {
    Floats square;
    tape.record([&] { square = w * w; });
    tape.watch(square);
    tape.record([&] { square = square * w; });
    tape.backward(square);
    CHECK(holds(tape.gradient(square), w.to_vector()));
    CHECK(holds(tape.gradient(unused), {0}));
    CHECK_REFUSED(invalid_argument, "there is no recording", tape.backward(square));
    w = Floats(w - tape.gradient(w));
  }
  CHECK(holds(w, {-14, -310}));
  CHECK_REFUSED(invalid_argument, "not watched", tape.gradient(w.domain(0, 1)));
}

TEST_CASE("What is overwritten after the recording is saved first", "[autodiff]") {
  Floats w{1, 2};
  Floats x{3, 4};
  Floats y;
  sd::Tape tape;
  tape.watch(w);
  tape.record([&] { y = w * x; });
  x.upload({5.f, 6.f});
  tape.record([&] { y = y * x * w; });
  std::thread([&] { x.fill(0); }).join();
  tape.backward(y);
  CHECK(holds(tape.gradient(w), {30, 96}));
}

TEST_CASE("A step that the recording has missed is refused", "[autodiff]") {
  const Floats w{1, 2};
  const Floats other{3, 4};
  Floats y;
  sd::Tape tape;
  tape.watch(w);
  tape.record([&] { y = w * other; });
  CHECK_REFUSED(invalid_argument, "used this stream as a constant", tape.watch(other));
  const Floats missed = y / sd::sum_along(y, 0);
  const Floats constant = sd::stop_gradient(y);
  CHECK_REFUSED(invalid_argument, "outside record", tape.backward(missed));
  CHECK_REFUSED(shape_mismatch, "shapes", tape.backward(y * Floats(3)));
  tape.backward(y * constant);
  CHECK(holds(tape.gradient(w), {9, 32}));

  tape.record([&] { y = w * other; });
  y.fill(1);
  CHECK_REFUSED(invalid_argument, "written since the last record", tape.backward(y + w));
  tape.clear();
  tape.record([] {});
  tape.backward(w.domain(0, 0));
  CHECK(holds(tape.gradient(w), {0, 0}));
}

TEST_CASE("An input may be the elements that a kernel updates", "[autodiff]") {
  constexpr auto both = sd::kernel([](sd::In<float> a, sd::InOut<float> x, sd::Out<float> y) {
    y = a * a;
    x *= a;
  });
  Floats x{3};
  Floats y(1);
  sd::Tape tape;
  tape.watch(x);
  tape.record([&] { both(x, x, y); });
  tape.backward(x + 100 * y);
  CHECK(holds(tape.gradient(x), {606}));
}

TEST_CASE("Of the instances that store to one element, the winner has the derivative", "[autodiff]") {
  constexpr auto put =
      sd::kernel([](sd::InOut<int> place, sd::In<float> x, sd::Scatter<float> out, sd::Out<float> copy) {
        place /= 100;
        out(place - 1) = x;
        copy = x;
      });
  const Floats x(counting<float>(500, 1));
  sd::Stream<int> places(counting(500));
  Floats out(3);
  Floats copy(500);
  sd::Tape tape;
  tape.watch(x);
  tape.record([&] { put(places, x, out, copy); });
  tape.backward(out);
  CHECK(gives(sd::filter(x * tape.gradient(x), [](auto value) { return value != 0; }), out.to_vector()));
  CHECK(holds(copy, x.to_vector()));
  CHECK(places.read(499) == 4);

  constexpr auto halves = sd::kernel([](sd::Instance it, sd::In<float> value, sd::Scatter<sd::float2> pair) {
    sd::if_(
        it.index(0) == 0, [&] { pair(0).x = value; }, [&] { pair(0).y = value; });
  });
  sd::Stream<sd::float2> pair(1);
  tape.record([&] { halves(x.domain(0, 2), pair); });
  tape.backward(sd::dot(pair, pair));
  CHECK(holds(pair, {{1, 2}}));
  CHECK(gives(tape.gradient(x).domain(0, 3), {2, 4, 0}));
}

TEST_CASE("The derivatives of a half type are summed in float", "[autodiff]") {
  NEEDS(sd::bfloat16);
  const sd::Stream<sd::bfloat16, 2> x(sd::Shape{1, 1}, {sd::bfloat16(1)});
  const sd::Stream<int> zeros(1024);
  Floats total(1024);
  sd::Tape tape;
  tape.watch(x);
  tape.record([&] {
    const sd::Stream<sd::bfloat16, 2> copy = x;
    total = sd::take(copy.flat(), zeros, 0) + sd::matmul(x, x).flat();
  });
  tape.backward(total);
  CHECK(gives(sd::cast<float>(tape.gradient(x)), {3 * 1024}));

  constexpr auto spread = sd::kernel(
      [](sd::Instance it, sd::Gather<sd::bfloat16> g, sd::InOut<sd::bfloat16> y) { y *= g(it.index(0) / 2000); });
  sd::Stream<sd::bfloat16> dx(1);
  sd::Stream<sd::bfloat16> y = total * 0 + 2;
  sd::Stream<sd::bfloat16> dy = y;
  sd::backward(spread)(sd::dual(y.domain(0, 1), dx), sd::dual(y, dy));
  CHECK(gives(sd::cast<float>(dx), {4096}));
  CHECK(static_cast<float>(dy.read(7)) == 4);
}

TEST_CASE("The host may change wrapped memory while a tape holds it", "[autodiff]") {
  std::vector<float> weights{2};
  std::vector<float> factor{0};
  Floats y(std::vector{1.f}, sd::Device::cpu());
  sd::Tape tape;
  tape.watch(sd::wrap(weights));
  tape.repeat(4, [&](int step) {
    factor[0] = static_cast<float>(step + 1);
    y = y * sd::wrap(factor) * sd::wrap(weights);
  });
  weights[0] = 0;
  tape.backward(y);
  CHECK(holds(tape.gradient(sd::wrap(weights)), {24 * 4 * 8}));
  CHECK_REFUSED(unsupported, "wrapped memory", tape.record([&] { sd::wrap(factor).assign(sd::wrap(weights)); }));

  Floats constant(std::vector{3.f}, sd::Device::cpu());
  tape.record([&] { y = sd::wrap(weights) * constant; });
  constant.data()[0] = 7;
  tape.backward(y);
  CHECK(holds(tape.gradient(sd::wrap(weights)), {3}));
}

TEST_CASE("Members of a struct have gradients apart", "[autodiff]") {
  sd::Stream<Particle> particles{{{1, 2, 3}, 4}, {{5, 6, 7}, 8}};
  sd::Tape tape;
  tape.watch(particles);
  Floats moments;
  tape.record([&] {
    sd::member(particles, &Particle::mass) *= 2;
    moments = sd::map([](auto p) { return p.mass * p.position.y; }, particles);
  });
  tape.backward(moments);
  CHECK(holds(tape.gradient(particles), {{{0, 8, 0}, 4}, {{0, 16, 0}, 12}}));
}

TEST_CASE("A tape saves only what derivatives need, and checkpoints save less", "[autodiff]") {
  constexpr int steps = 100;
  constexpr std::uint64_t state = 64 * sizeof(float);
  const Floats start(tabulate(64, [](int i) { return static_cast<float>(i) / 64; }));
  Floats rate = start * 0.01f;
  sd::Stream<float, 2> history(sd::Shape{steps, 1});
  const auto run = [&](bool is_linear, bool has_checkpoints) {
    Floats u = start;
    Floats next(64);
    sd::Tape tape;
    is_linear ? tape.watch(u) : tape.watch(u, rate);
    const std::uint64_t before = bytes_in_use();
    const auto step = [&](int number) {
      next = u + rate * u.reversed(0);
      next.domain(0, 1).upload({static_cast<float>(number) / steps});
      history.row(number) = sd::max_along(next.domain(60, 64), 0) * (is_linear ? 0.f : 1.f);
      u = Floats(next);
    };
    const auto linear_step = [&] { u = Floats(u + rate * u.reversed(0)); };
    if (has_checkpoints) {
      tape.repeat(steps, step);
    }
    for (int number = 0; number < steps && !has_checkpoints; ++number) {
      tape.record([&] { is_linear ? linear_step() : step(number); });
    }
    const std::uint64_t saved = bytes_in_use() - before;
    tape.backward(is_linear ? u.flat() : history.flat());
    return std::pair(saved, tape.gradient(is_linear ? u : rate).to_vector());
  };
  CHECK(run(true, false).first == 0);
  const auto [all_saved, gradient] = run(false, false);
  const auto [few_saved, same_gradient] = run(false, true);
  CHECK(all_saved >= (steps - 1) * state);
  CHECK(few_saved <= 22 * state);
  CHECK(gradient[61] + gradient[62] + gradient[63] > 0);
  CHECK(same(same_gradient, gradient));
}

TEST_CASE("A call that a tape cannot follow throws", "[autodiff]") {
  const Floats w{1, 2, 3, 4};
  Floats y(4);
  const auto record = [&](const std::function<void()>& work) {
    sd::Tape tape;
    tape.watch(w);
    tape.record(work);
    tape.backward(y);
    return tape.gradient(w);
  };
  constexpr auto grouped =
      sd::kernel([](sd::Group<4> group, sd::In<float> x, sd::Out<float> out) { out = group.reduce(x, std::plus<>{}); });
  CHECK_REFUSED(unsupported, "reduces to the host ... sd::stop_gradient", record([&] { y = w / sd::sum(w); }));
  CHECK_REFUSED(unsupported, "a read by the host", record([&] { y.upload(w.to_vector()); }));
  CHECK_REFUSED(unsupported, "cannot follow filter", record([&] { y = sd::filter(w, [](auto x) { return x > 0; }); }));
  CHECK_REFUSED(unsupported, "cannot follow kernel: a kernel with a Group", record([&] { grouped(w, y); }));
  CHECK_REFUSED(unsupported, "made from the bits",
                record([&] { y = sd::bit_cast<float>(sd::eval(sd::bit_cast<int>(w))); }));
  CHECK_REFUSED(unsupported, "this scan", record([&] { sd::inclusive_scan(y, w, 1.f, std::multiplies<>{}); }));
  const sd::Graph graph = sd::record(w.device(), [&] { y = w * w; });
  CHECK_REFUSED(unsupported, "a graph", record([&] { graph.run(); }));
  CHECK_REFUSED(invalid_argument, "does not depend on a watched stream", record([&] { y = sd::stop_gradient(w); }));
  CHECK(holds(record([&] {
                y = w * w;
                grouped(Floats(sd::stop_gradient(w)), y);
                y = y * w / sd::sum(sd::stop_gradient(w));
              }),
              {1, 1, 1, 1}));
}
