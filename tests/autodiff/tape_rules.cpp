// The tape's rule for each kind of call, against central differences.
#include <complex>
#include <functional>

#include <streamdsl/autodiff.hpp>

#include "support/differences.hpp"
#include "support/features.hpp"

using namespace support;

namespace {

using Complex = std::complex<double>;
using Matrix = sd::Stream<double, 2>;
using Spectrum = sd::Stream<Complex, 2>;

Spectrum as_complex(const Doubles& x, const sd::Shape<2>& shape) {
  const Doubles turned = x.reversed(0);
  return sd::map([](auto re, auto im) { return sd::make<Complex>(re, im * im); }, x.reshaped(shape),
                 turned.reshaped(shape));
}

Doubles as_real(const Spectrum& z) {
  return sd::eval(sd::real(z) + 0.6 * sd::imag(z)).flat();
}

}  // namespace

TEST_CASE("A tape follows views, broadcasting and updates in place", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(24, 1);
  CHECK(tape_agrees(start, [](Doubles& x) {
    Matrix m = x.reshaped({4, 6}) * x.domain(3, 9);
    m *= m;
    m.row(1) = m.row(2) * m.row(1);
    m.row(3).fill(2);
    m.slice(1, 0).upload({1.0, 2.0, 3.0, 4.0});
    const Matrix copy = m;
    m = copy * sd::shifted(copy, {1, -1}, sd::Edge::wrap);
    x *= m.flat();
    return Doubles(x * sd::gather(x, sd::iota(24) * 5 % 9));
  }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    Doubles other(24);
    for (int step = 0; step < 5; ++step) {
      other = Doubles(x * x.reversed(0));
      other += x;
      swap(x, other);
    }
    return x;
  }));
}

TEST_CASE("A tape follows reductions with any operator", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(420, 1);
  CHECK(tape_agrees(start, [](Doubles& x) {
    const auto m = x.reshaped({6, 70});
    const Matrix shares = (m - sd::max_along(m, 1)) / sd::sum_along(m * m, 1) + sd::mean_along(m * m, 0);
    return Doubles(shares.flat() * sd::reduce_along(x.domain(0, 3), 0, 9, std::multiplies<>{}));
  }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    Matrix blocks(sd::Shape{2, 10});
    sd::reduce_into(blocks, x.reshaped({6, 70}), 0.25, [](auto a, auto b) { return a + b + a * b * 0.25; });
    Matrix sums(sd::Shape{2, 10});
    sd::reduce_into(sums, x.reshaped({6, 70}), std::plus<>{});
    sd::reduce_into(x.domain(0, 1), x.domain(1, 420) * x.domain(1, 420), std::plus<>{});
    return Doubles(blocks.flat() * sums.flat() * x.domain(0, 1));
  }));
}

TEST_CASE("A tape follows scans, scatters and sorts", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(60, 1);
  CHECK(tape_agrees(start, [](Doubles& x) {
    sd::exclusive_scan(x, x * x, 1.0, std::plus<>{});
    const auto m = x.reshaped({5, 12});
    sd::inclusive_scan(m, m, 2.0, std::plus<>{}, 0);
    sd::exclusive_scan(m, m, 2.0, std::plus<>{}, 1);
    return x;
  }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    const sd::Stream<int> indices(random_numbers(60, -2, 25, 1));
    Doubles out = x.domain(0, 24);
    sd::scatter(out, indices, x * x, std::plus<>{});
    sd::scatter(out, indices.domain(0, 20), x.domain(30, 50) * x.domain(0, 20));
    return out;
  }));
  CHECK(tape_agrees(start, [](Doubles& x) { return Doubles(sd::top_k((x * x).reshaped({4, 15}), 3).values.flat()); }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    return Doubles(sd::gather(x, sd::argmax_along(x.reshaped({4, 15}), 1).flat()) *
                   x.domain(sd::argmin(x), sd::argmin(x) + 1));
  }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    sd::Stream<int> keys(random_numbers(12, 0, 3, 1));
    sd::sort_by_key(keys, x.reshaped({12, 5}).slice(1, 1));
    sd::sort_along(x.reshaped({12, 5}).domain({0, 2}, {12, 5}), 1);
    sd::sort(x.domain(0, 9), [](auto a, auto b) { return a * a < b * b; });
    sd::sort(x.reshaped({12, 5}).slice(1, 0), std::greater<>{});
    return x;
  }));
}

TEST_CASE("A tape follows products", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(24, 1);
  CHECK(tape_agrees(start, [](Doubles& x) {
    const auto m = x.reshaped({4, 6});
    Matrix layer(sd::Shape{4, 4});
    sd::matmul(
        layer, m, m.transposed(), [](auto product, auto bias) { return product * bias; }, x.domain(0, 4));
    const auto batch = sd::matmul(sd::matmul(x.reshaped({2, 1, 3, 4}), layer), x.reshaped({3, 4, 2}));
    Doubles one(1);
    sd::matmul(one, sd::matmul(x.domain(1, 5), m), sd::matmul(m.transposed(), x.domain(7, 11)));
    return Doubles(batch.flat() * one);
  }));
  CHECK(tape_agrees(start, [](Doubles& x) {
    return as_real(sd::matmul(as_complex(x, {4, 6}), as_complex(x, {6, 4})));
  }));

  auto sparse =
      sd::Csr<double>::from_triplets({3, 4}, sd::Stream<int>{0, 0, 2, 2}, sd::Stream<int>{1, 3, 0, 1}, Doubles(4));
  CHECK(tape_agrees(start, [&](Doubles& x) {
    sparse.values() = x.domain(0, 4);
    return Doubles(sd::matmul(sparse, x.reshaped({4, 6})).flat());
  }));
}

TEST_CASE("A tape follows transforms", "[autodiff]") {
  NEEDS(double);
  const Doubles start = random_doubles(30, 1);
  CHECK(tape_agrees(start, [](Doubles& x) {
    Spectrum z = sd::fft(x.reshaped({5, 6}), {0});
    z *= as_complex(x, {5, 6});
    sd::ifft(z, z, {0, 1});
    return as_real(sd::fft(z));
  }));
  for (const sd::Shape<2> shape : {sd::Shape{5, 6}, sd::Shape{6, 5}}) {
    CHECK(tape_agrees(start, [&](Doubles& x) { return as_real(sd::rfft(x.reshaped(shape), {0, 1})); }));
    CHECK(tape_agrees(start, [&](Doubles& x) {
      Matrix out(sd::Shape{5, 5 + shape[0]});
      sd::irfft(out, as_complex(x, {5, 6}), {0, 1});
      return Doubles(out.flat());
    }));
  }
}
