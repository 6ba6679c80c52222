// The manual's examples of products and transforms.
#include <streamdsl/fft.hpp>
#include <streamdsl/linalg.hpp>

#include "support/streams.hpp"

using namespace support;

TEST_CASE("manual: dense products", "[docs]") {
  const sd::Stream<float, 2> a(sd::Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  const sd::Stream<float> x{1, 10, 100};
  auto y = sd::matmul(a, x);                  // 321, 654
  auto gram = sd::matmul(a, a.transposed());  // {{14, 32}, {32, 77}}, with no copy of a
  float dot = sd::matmul(x, x);               // 10101
  CHECK(holds(y, {321, 654}));
  CHECK(holds(gram, {14, 32, 32, 77}));
  CHECK(dot == 10101);
}

TEST_CASE("manual: finishing a product", "[docs]") {
  const sd::Stream<float, 2> a(sd::Shape{2, 2}, {1, 2, 3, 4});
  const auto &b = a, &inputs = a, &weights = a;
  const sd::Stream<float> bias{-10, 1};
  sd::Stream<float, 2> c = a, hidden(a.shape());
  auto update = [alpha = 2.f, beta = 0.5f](auto product, auto old) { return alpha * product + beta * old; };
  sd::matmul(c, a, b, update, c);  // BLAS's GEMM

  auto activate = [](auto product, auto shift) { return sd::max(product + shift, 0.f); };
  sd::matmul(hidden, inputs, weights, activate, bias);  // A layer of a network, with a bias for each column
  CHECK(holds(c, {14.5f, 21, 31.5f, 46}));
  CHECK(holds(hidden, {0, 11, 5, 23}));
}

TEST_CASE("manual: sparse matrices", "[docs]") {
  NEEDS(double);
  const sd::Stream<int> rows{2, 0, 2, 0}, columns{1, 2, 0, 2};
  const sd::Stream<double> values{1, 2, 4, 8};
  const auto a = sd::Csr<double>::from_triplets({3, 3}, rows, columns, values);
  auto y = sd::matmul(a, sd::Stream<double>{1, 10, 100});  // 1000, 0, 14
  CHECK(holds(y, {1000, 0, 14}));
}

TEST_CASE("manual: the rows of entries", "[docs]") {
  const sd::Stream<int> starts{0, 1, 1, 3};
  const sd::Stream<float> values(3);
  auto rows = sd::upper_bound(starts, sd::iota(values.size())) - 1;
  CHECK(gives(rows, {0, 2, 2}));
}

TEST_CASE("manual: transforms", "[docs]") {
  const sd::Stream<float> signal{1, 2, 3, 4};
  auto spectrum = sd::fft(signal);  // 10, -2 + 2i, -2, -2 - 2i
  sd::ifft(spectrum, spectrum);     // In place: 1, 2, 3, 4
  auto half = sd::rfft(signal);     // 10, -2 + 2i, -2
  auto back = sd::irfft(half);      // 1, 2, 3, 4
  CHECK(holds(spectrum, {1, 2, 3, 4}));
  CHECK(holds(half, {{10, 0}, {-2, 2}, {-2, 0}}));
  CHECK(holds(back, {1, 2, 3, 4}));
}

TEST_CASE("manual: a blur by transforms", "[docs]") {
  sd::Stream<float, 2> picture(sd::Shape{2, 2}, {8, 0, 0, 0});
  const sd::Stream<float, 2> gains(sd::Shape{2, 2}, {1, 0.5f, 0.5f, 0.25f});
  auto spectrum = sd::rfft(picture, {0, 1});
  spectrum *= gains;  // A real number for each of rows x (columns / 2 + 1) frequencies.
  sd::irfft(picture, spectrum, {0, 1});
  CHECK(holds(picture, {4.5f, 1.5f, 1.5f, 0.5f}));
}
