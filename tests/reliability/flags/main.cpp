// Gives the same streams to each build of the work, and compares its results with the standard library's.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "reliability/expect.hpp"
#include "work.hpp"

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr std::array awkward{not_a_number, 0.f, -0.f, 1.f, -2.5f, 5.f, 80.f, 1e10f, -1e10f, infinity, -infinity};
constexpr std::size_t pair_count = awkward.size() * awkward.size();
constexpr std::size_t key_count = 1000;

template <class Make>
std::vector<float> tabulate(std::size_t count, Make make) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = make(i);
  }
  return values;
}

float left_at(std::size_t i) {
  return awkward.at(i / awkward.size());
}

float right_at(std::size_t i) {
  return awkward.at(i % awkward.size());
}

float key_at(std::size_t i) {
  return i % 7 == 0 ? not_a_number : i == 500 ? -infinity : static_cast<float>(i * 37 % 101) - 50;
}

// A plain sum loses every term but the first.
float term_at(std::size_t i) {
  return i == 0 ? 0x1p24f : 0.25f;
}

float saturated(float a) {
  return std::isnan(a) ? 0 : std::trunc(std::clamp(a, -0x1p31f, 0x1p31f)) + 0.f;
}

std::array<float, operation_count> operations(float a, float b) {
  return {a / b,           a / 3, a + b - a,    a * 0,         a + 0,        a != b ? 1.f : 0.f, a < b ? 0.f : 1.f,
          std::fmin(a, b), a,     saturated(a), std::floor(a), std::sqrt(a), std::exp(a),        std::log(a)};
}

bool agree(float actual, float expected, float tolerance) {
  if (std::isnan(expected)) {
    return std::isnan(actual);
  }
  const bool close = std::isfinite(expected) && std::abs(actual - expected) <= tolerance * std::abs(expected);
  return (actual == expected || close) && std::signbit(actual) == std::signbit(expected);
}

bool agree(const std::vector<float>& actual, const std::vector<float>& expected, float tolerance = 0) {
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [=](float a, float b) { return agree(a, b, tolerance); });
}

constexpr float few_ulps = 4e-7f;

void check_table(const std::string& name, const sd::Stream<float, 2>& stream) {
  constexpr std::size_t min_column = 7;
  constexpr std::size_t first_rounded_column = 12;
  const std::vector<float> table = stream.to_vector();
  for (std::size_t i = 0; i < table.size(); ++i) {
    const std::size_t column = i % operation_count;
    const float a = left_at(i / operation_count);
    const float b = right_at(i / operation_count);
    const bool is_exact = stream.device().is_cpu() && column < first_rounded_column;
    const bool either_zero_will_do = column == min_column && a == 0 && b == 0 && table[i] == 0;
    expect(either_zero_will_do || agree(table[i], operations(a, b).at(column), is_exact ? 0 : few_ulps),
           name + " gets operation " + std::to_string(column) + " right for " + std::to_string(a) + " and " +
               std::to_string(b) + ", with " + std::to_string(table[i]));
  }
}

void check_algorithms(const std::string& name, const Results& results) {
  std::vector<float> keys = tabulate(key_count, key_at);
  float least = 100;
  expect(agree(results.running_least.to_vector(),
               tabulate(key_count, [&](std::size_t i) { return least = std::fmin(least, keys[i]); })),
         name + " skips NaN in a scan");
  expect(results.least_at == 500, name + " skips NaN in argmin");
  std::sort(keys.begin(), std::partition(keys.begin(), keys.end(), [](float key) { return !std::isnan(key); }));
  expect(agree(results.sorted.to_vector(), keys), name + " sorts NaN last");
}

void check(const std::string& name, Work* work, const Inputs& inputs) {
  if (work == nullptr) {
    return;
  }
  std::puts(name.c_str());
  Results results;
  results.table = sd::Stream<float, 2>(sd::Shape{pair_count, operation_count});
  results.kahan_sums = sd::Stream<float>(2);
  results.running_least = sd::Stream<float>(key_count);
  work(inputs, results);
  check_table(name, results.table);
  check_algorithms(name, results);
  expect(agree(results.kahan_sums.to_vector(), {0x1p24f + 100, 0x1p24f + 100}), name + " keeps a Kahan sum");
  expect(agree(results.host_exponentials, tabulate(pair_count, [](std::size_t i) { return std::exp(left_at(i)); }),
               few_ulps),
         name + " gets sd::exp right on the host");
  expect(results.keeps_its_own_flags, name + " keeps its flags for its own code");
}

}  // namespace

int main() {
  const Inputs inputs{sd::Stream(tabulate(pair_count, left_at)), sd::Stream(tabulate(pair_count, right_at)),
                      sd::Stream(tabulate(key_count, key_at)), sd::Stream(tabulate(401, term_at))};
  expect(baseline != nullptr, "the baseline build is linked");
  check("baseline", baseline, inputs);
  check("fast_math", fast_math, inputs);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    check("avx2", avx2, inputs);
  }
  if (__builtin_cpu_supports("avx512dq")) {
    check("avx512", avx512, inputs);
  }
  return exit_status();
}
