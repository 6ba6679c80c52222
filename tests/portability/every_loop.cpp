// Reaches each of the CPU backend's loops that has a twin for processors without AVX2, and checks its results.
#include <algorithm>
#include <cstdio>
#include <numbers>
#include <numeric>
#include <streamdsl/fft.hpp>
#include <streamdsl/linalg.hpp>
#include <vector>

namespace sd = streamdsl;

namespace {

using Ints = sd::Stream<int>;

constexpr int rows = 1701;
constexpr int columns = 3;
constexpr int count = rows * columns;

int failures = 0;

void expect(bool is_right, const char* what) {
  if (!is_right) {
    std::printf("%s is wrong\n", what);
    ++failures;
  }
}

int number_at(int i) {
  return i * 7919 % 1009;
}

int sum_of(int first, int end, int step = 1) {
  int total = 0;
  for (int i = first; i < end; i += step) {
    total += number_at(i);
  }
  return total;
}

bool gives(const auto& e, auto value_at) {
  int i = 0;
  return !e.empty() && std::ranges::all_of(e.to_vector(), [&](auto value) { return value == value_at(i++); });
}

void fold(const Ints& x) {
  const auto table = x.reshaped({rows, columns});
  expect(sd::sum(2 * x) == 2 * sum_of(0, count), "sum");
  expect(sd::reduce(x, [](auto /*earlier*/, auto later) { return later; }) == number_at(count - 1), "A fold in order");
  expect(number_at(static_cast<int>(sd::argmax(sd::cast<float>(x)))) == 1008, "argmax");
  expect(gives(sd::sum_along(table, 1), [](int i) { return sum_of(3 * i, 3 * i + 3); }), "A sum of rows");
  expect(gives(sd::sum_along(table, 0), [](int i) { return sum_of(i, count, 3); }), "A sum of columns");

  Ints totals(rows);
  sd::reduce_segments(totals, x, 3 * sd::iota(rows + 1), 5, std::plus<>{});
  expect(gives(totals, [](int i) { return 5 + sum_of(3 * i, 3 * i + 3); }), "reduce_segments");
  sd::scatter(totals, sd::iota(count) / 3, -x, std::plus<>{});
  expect(gives(totals, [](int /*i*/) { return 5; }), "scatter");
}

void scan(const Ints& x) {
  Ints sums(count);
  sd::inclusive_scan(sums, x, 5, std::plus<>{});
  expect(gives(sums, [](int i) { return 5 + sum_of(0, i + 1); }), "A scan");
  sd::exclusive_scan_by_key(sums, sd::iota(count) / 3, x, 5, std::plus<>{});
  expect(gives(sums, [](int i) { return 5 + sum_of(i - i % 3, i); }), "A scan by key");
  sd::inclusive_scan(sums.reshaped({rows, columns}), x.reshaped({rows, columns}), 0, std::plus<>{}, 0);
  expect(gives(sums, [](int i) { return sum_of(i % 3, i + 1, 3); }), "A scan of columns");
}

void reorder(Ints x) {
  std::vector<int> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, std::greater<>{}, number_at);
  expect(std::ssize(sd::filter(x, x < 0 || sd::iota(count) % 3 == 0)) == rows, "filter");
  Ints positions = sd::iota(count);
  sd::sort_by_key(x, positions, [](auto a, auto b) { return a > b; });
  expect(positions.to_vector() == expected, "A sort by a comparator");
}

void multiply_and_transform(const Ints& x) {
  const auto table = x.reshaped({rows, columns});
  const sd::Stream<int, 2> ones(sd::Shape{columns, 20}, std::vector<int>(60, 1));
  expect(gives(sd::matmul(table, ones), [](int i) { return sum_of(i / 20 * 3, i / 20 * 3 + 3); }), "A product");
  expect(gives(sd::matmul(table, ones.slice(1, 0)), [](int i) { return sum_of(3 * i, 3 * i + 3); }), "A thin product");
  for (const int length : {count, 101}) {
    const sd::Stream<float> signal = sd::cast<float>(x.domain(0, length));
    const auto spectrum = sd::fft(signal);
    std::complex<double> second;
    for (int i = 0; i < length; ++i) {
      second += std::polar<double>(number_at(i), -2 * std::numbers::pi * i / length);
    }
    expect(std::abs(std::complex<double>(spectrum.read(1)) - second) < 1, "fft");
    expect(sd::max_value(sd::abs(sd::ifft(spectrum) - signal)) < 0.01f, "ifft");
  }
}

}  // namespace

int main() {
  const Ints x = sd::iota(count) * 7919 % 1009;
  expect(gives(x, number_at), "An assignment");
  fold(x);
  scan(x);
  reorder(x);
  multiply_and_transform(x);
  std::puts(sd::default_device().name().c_str());
  return failures;
}
