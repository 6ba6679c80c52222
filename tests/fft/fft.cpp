// Fourier transforms, against sums in long double.
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <vector>

#include <streamdsl/fft.hpp>

#include "support/numbers.hpp"

using namespace support;

namespace {

// Splits by the least prime factor, and sums by the definition where there is none.
std::vector<Exact> transform_line(const std::vector<Exact>& line) {
  const auto length = static_cast<int>(line.size());
  int ways = std::min(2, length);
  while (length % ways != 0) {
    ++ways;
  }
  const auto roots =
      tabulate(length, [&](int turn) { return std::polar(1.L, -2 * std::numbers::pi_v<long double> * turn / length); });
  std::vector<Exact> result(line.size());
  for (int way = 0; way < ways; ++way) {
    auto part = tabulate(length / ways, [&](int i) { return at(line, way + i * ways); });
    part = ways == length ? part : transform_line(part);
    for (std::int64_t k = 0; k < length; ++k) {
      at(result, k) += times(at(part, k % (length / ways)), at(roots, k * way % length));
    }
  }
  return result;
}

// Elements in row-major order.
struct Spectrum {
  std::vector<Exact> points;
  std::vector<int> shape;
  std::int64_t transformed = 1;  // The product of the lengths so far.

  template <class Elements>
  explicit Spectrum(const Elements& elements)
      : points(exact_elements(elements)),
        shape(tabulate(Elements::rank, [&](int axis) { return static_cast<int>(elements.extent(axis)); })) {}

  // Keeps only half the spectrum, if it is told to.
  Spectrum& along(int axis, bool is_inverse = false, bool halves = false) {
    const int length = at(shape, axis);
    const int kept = halves ? length / 2 + 1 : length;
    const int inner = std::accumulate(shape.begin() + axis + 1, shape.end(), 1, std::multiplies<>{});
    const auto lines = static_cast<int>(points.size()) / length;
    std::vector<Exact> result(static_cast<std::size_t>(lines * kept));
    for (int line = 0; line < lines; ++line) {
      const auto sums = transform_line(
          tabulate(length, [&](int i) { return at(points, (line / inner * length + i) * inner + line % inner); }));
      for (int k = 0; k < kept; ++k) {
        at(result, (line / inner * kept + k) * inner + line % inner) =
            is_inverse ? at(sums, (length - k) % length) / static_cast<long double>(length) : at(sums, k);
      }
    }
    points = result;
    at(shape, axis) = kept;
    transformed *= length;
    return *this;
  }

  // Half the manual's bound, on the root of the mean square error.
  template <class Elements>
  [[nodiscard]] Verdict is(const Elements& elements, int transforms = 1) const {
    using Part = decltype(std::real(typename Elements::value_type()));
    const std::vector<Exact> found = exact_elements(elements);
    if (found.size() != points.size()) {
      return {std::to_string(found.size()) + " points"};
    }
    long double error = 0;
    long double size = 0;
    for (std::size_t number = 0; number < found.size(); ++number) {
      error += std::norm(found[number] - points[number]);
      size += std::norm(points[number]);
    }
    const long double share = std::sqrt(error / size) / std::numeric_limits<Part>::epsilon();
    const long double bound = transforms * std::log2(2.L * transformed) / 2;
    return share <= bound
               ? Verdict{}
               : Verdict{"the error is " + std::to_string(share) + " epsilon, above " + std::to_string(bound)};
  }
};

struct Batch {
  int lines;
  int length;
};

}  // namespace

TEMPLATE_TEST_CASE("fft keeps its bound at any length", "", float, double) {
  using Complex = std::complex<TestType>;
  NEEDS(Complex);
  // One pass and several, each prime that has a butterfly, and Bluestein's method in one pass and in several.
  const auto [lines, length] = GENERATE(Batch{3, 1}, Batch{19, 2}, Batch{37, 64}, Batch{9, 120}, Batch{9, 1001},
                                        Batch{17, 1024}, Batch{9, 101}, Batch{1, 9000}, Batch{1, 2053});
  CAPTURE(lines, length);
  const auto x = random_stream<Complex>(sd::Shape{lines, length}, 1);
  CHECK(Spectrum(x).along(1).is(sd::fft(x)));
}

TEST_CASE("ifft undoes fft, in place") {
  const auto [lines, length] = GENERATE(Batch{10, 48}, Batch{10, 17}, Batch{2, 16384});
  CAPTURE(lines, length);
  auto x = random_stream<std::complex<float>>(sd::Shape{lines, length}, 2);
  Spectrum given(x);
  sd::ifft(x, x);
  CHECK(given.along(1, true).is(x));
  sd::fft(x, x);
  CHECK(given.along(1).is(x));
}

TEST_CASE("fft runs over the axes that are named") {
  const auto x = random_stream<std::complex<float>>(sd::Shape{6, 2, 19, 16}, 3);
  CHECK(Spectrum(x).along(0).is(sd::fft(x, {0})));
  CHECK(Spectrum(x).along(0).along(2).along(3).is(sd::fft(x, {0, -1, 2})));
  const auto tall = random_stream<std::complex<float>>(sd::Shape{2048, 9}, 4);
  CHECK(Spectrum(tall).along(0).is(sd::fft(tall, {0})));
}

TEST_CASE("fft reads and writes views, and reads expressions and real numbers") {
  using Complex = std::complex<float>;
  const auto x = random_stream<Complex>(sd::Shape{40, 24}, 5);
  const auto part = x.transposed().reversed(1).strided(0, 2);
  sd::Stream<Complex, 2> whole(sd::Shape{14, 42});
  const auto out = whole.domain({1, 1}, {13, 41}).reversed(0);
  sd::fft(out, part);
  CHECK(Spectrum(part).along(1).is(out));
  out.fill(0);
  CHECK(holds(whole, std::vector<Complex>(whole.size())));

  CHECK(holds(sd::fft(sd::Stream<float>{1, 2, 3, 4}), {{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}}));
  sd::Stream<Complex> four(4);
  sd::ifft(four, sd::iota(4) * 4);
  CHECK(holds(four, {{6, 0}, {-2, -2}, {-2, 0}, {-2, 2}}));
}

TEST_CASE("rfft gives half the spectrum, and irfft undoes it") {
  const auto [lines, length] =
      GENERATE(Batch{2, 1}, Batch{18, 64}, Batch{18, 45}, Batch{9, 34}, Batch{1, 10'000}, Batch{1, 2063});
  CAPTURE(lines, length);
  const auto x = random_stream<float>(sd::Shape{lines, length}, 6);
  Spectrum expected(x);
  auto spectrum = sd::rfft(x);
  CHECK(expected.along(1, false, true).is(spectrum));
  CHECK(spectrum.read(0, 0).imag() == 0);

  // As in NumPy, the imaginary parts that no real signal could have are ignored.
  spectrum.slice(1, 0) += std::complex<float>(0, 1e6f);
  spectrum.slice(1, length % 2 == 0 ? length / 2 : 0) += std::complex<float>(0, 1e6f);
  sd::Stream<float, 2> back(x.shape());
  sd::irfft(back, spectrum);
  expected.points = exact_elements(x);
  CHECK(expected.is(back, 2));
}

TEST_CASE("rfft halves the last axis that is named") {
  NEEDS(double);
  const auto x = random_stream<double>(sd::Shape{12, 20}, 7);
  CHECK(Spectrum(x).along(0, false, true).along(1).is(sd::rfft(x, {1, 0})));
  const auto spectrum = sd::rfft(x, {0, 1});
  Spectrum expected(x);
  CHECK(expected.along(1, false, true).along(0).is(spectrum));
  const auto back = sd::irfft(spectrum, {0, 1});
  CHECK(expected.is(spectrum));
  expected.points = exact_elements(x);
  CHECK(expected.is(back, 2));
}

TEST_CASE("a NaN stays in its own line") {
  sd::Stream<float, 2> x(sd::Shape{18, 64});
  x.domain({5, 9}, {6, 10}).fill(std::numeric_limits<float>::quiet_NaN());
  auto spectrum = sd::rfft(x);
  CHECK(std::isnan(spectrum.read(5, 0).real()));
  spectrum.row(5).fill(0);
  CHECK(holds(spectrum, std::vector<std::complex<float>>(spectrum.size())));
}

TEST_CASE("fft gives the same bits in every run, and in a graph") {
  const auto x = random_stream<std::complex<float>>(sd::Shape{1, 2053}, 8);
  auto out = sd::fft(x);
  const auto first = out.to_vector();
  const sd::Graph graph = sd::record(x.device(), [&] { sd::fft(out, x); });
  for (int run = 0; run < 2; ++run) {
    out.fill(0);
    graph.run();
    CHECK(holds(out, first));
  }
}

TEST_CASE("transforms take empty streams, and refuse what does not fit") {
  using Signals = sd::Stream<std::complex<float>, 2>;
  CHECK(sd::fft(Signals(sd::Shape{0, 8})).shape() == sd::Shape{0, 8});
  CHECK(sd::rfft(sd::Stream<float, 2>(sd::Shape{3, 0})).shape() == sd::Shape{3, 0});
  Signals x(sd::Shape{4, 4});
  sd::Stream<float, 2> real(sd::Shape{4, 4});
  CHECK_REFUSED(out_of_range, "fft: there is no axis 2", sd::fft(x, {2}));
  CHECK_REFUSED(invalid_argument, "ifft: {1, -1} names axis 1 twice", sd::ifft(x, x, {1, -1}));
  CHECK_REFUSED(shape_mismatch, "rfft: the output has the shape {4, 4} ... needs {4, 3}", sd::rfft(x, real));
  CHECK_REFUSED(shape_mismatch, "irfft ... needs {4, 6} or {4, 7}", sd::irfft(real, x));
  CHECK_REFUSED(overlap, "fft: the output overlaps the input", sd::fft(x, x.transposed()));
  const sd::Stream<float, 2> too_long(sd::Shape{0, (1 << 30) + 1});
  CHECK_REFUSED(out_of_range, "at most 2^30", sd::fft(too_long));
}
