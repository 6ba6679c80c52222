// The floating-point functions: their bounds, their exact results, their fast forms and their use on constants.
// Each file that names a function captures it again, so sharing one file saves much compile time.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <future>
#include <limits>
#include <numbers>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <streamdsl/streamdsl.hpp>

#include "maths/measure.hpp"
#include "support/catch.hpp"

namespace sd = streamdsl;

namespace maths_test {
namespace {

Arguments near_zero(Source& source) {
  return {source.coin() ? source.between(-1, 1) : source.between(-7, 7), source.between(-2, 2), source.between(-2, 2)};
}

Arguments small_or_moderate(Source& source) {
  return {source.coin() ? source.sign() * source.scale(-12, 0) : near_zero(source)[0]};
}

Arguments near_one(Source& source) {
  return {source.coin() ? source.between(0.3L, 3) : 1 + source.sign() * source.scale(-source.precision.digits, -1)};
}

Arguments exponent(Source& source) {
  return {source.coin() ? source.between(-2, 2) : source.exponent()};
}

Arguments binary_exponent(Source& source) {
  return {exponent(source)[0] * std::numbers::log2e_v<Real>};
}

// Reduction loses most next to a multiple of pi / 2.
Arguments angle(Source& source) {
  const Real large = source.sign() * source.scale(0, 28);
  const Real multiple = std::round(large) * std::numbers::pi_v<Real> / 2;
  return {source.coin() ? source.between(-7, 7) : source.coin() ? large : multiple};
}

Arguments sine(Source& source) {
  return {source.coin() ? source.between(-1, 1) : source.sign() * (1 - source.scale(-source.precision.digits, -1))};
}

// The results cover the whole range, since the error in the logarithm grows with them.
Arguments base_and_power(Source& source) {
  const Real base = source.coin() ? near_one(source)[0] : std::abs(source.anything());
  const Real power = source.exponent() / std::log(base);
  return source.coin() ? Arguments{base, power} : Arguments{source.sign() * base, std::round(power)};
}

// Quotients next to an integer are the ones that a division gets wrong.
Arguments dividend_and_divisor(Source& source) {
  const Real divisor = source.coin() ? std::ceil(source.between(0, 1000)) : source.anything();
  const Real quotient = source.sign() * source.scale(-2, source.coin() ? 28 : 70);
  return {source.precision.round(divisor) * (source.coin() ? quotient : std::round(quotient)), divisor};
}

Arguments near_halves(Source& source) {
  const Real value = source.sign() * source.scale(-3, source.precision.digits + 2);
  return {source.coin() ? value : std::round(value) / 2};
}

// With half the digits and a few more, the factors have a product that long double holds, and the type does not.
Arguments cancelling_product(Source& source) {
  const int digits = source.precision.digits / 2 + 5;
  const Real x = std::round(source.scale(digits - 1, digits));
  const Real y = source.sign() * std::round(source.scale(digits - 1, digits));
  return {x, y, source.coin() ? -x * y : std::round(source.between(-2, 2) * x * y)};
}

Arguments ends_and_share(Source& source) {
  return {source.scale(-8, 8), source.scale(-8, 8), source.between(0, 1)};
}

Real sign_of(Real x) {
  return x > 0 ? 1 : x < 0 ? -1 : x;
}

template <class T>
Real fraction_of(Real x) {
  return std::min(static_cast<T>(x) - std::floor(static_cast<T>(x)), std::nextafter(T{1}, T{0}));
}

// `call` is an expression in the streams x, y and z, and `truth` the same in long double.
#define FUNCTION(name, bound, draw, call, truth, ...)                                                             \
  entry<T, __VA_ARGS__>(                                                                                          \
      {name, bound, [](Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) -> Real { return truth; }, draw, \
       nullptr, 0},                                                                                               \
      [](const auto&... streams) { return call(streams...); })
#define UNARY(name, bound, draw) FUNCTION(#name, bound, draw, sd::name, std::name(x), 0)
#define BINARY(name, bound, draw) FUNCTION(#name, bound, draw, sd::name, std::name(x, y), 0, 1)

template <class T, std::size_t... Column, class F>
Function entry(Function function, F /*call*/) {
  function.evaluate = evaluate<T, F, Column...>;
  function.arity = sizeof...(Column);
  return function;
}

Function only_drawn(Function function) {
  function.only_drawn = true;
  return function;
}

Function any_zero(Function function) {
  function.any_zero = true;
  return function;
}

template <class T>
std::vector<Function> functions() {
  return {
      UNARY(exp, 2, exponent),
      UNARY(exp2, 2, binary_exponent),
      UNARY(log, 2, near_one),
      UNARY(log2, 3, near_one),
      UNARY(log10, 3, near_one),
      BINARY(pow, 2, base_and_power),
      UNARY(sin, 3, angle),
      UNARY(cos, 3, angle),
      UNARY(tan, 4, angle),
      UNARY(asin, 3, sine),
      UNARY(acos, 3, sine),
      UNARY(atan, 3, near_zero),
      BINARY(atan2, 4, near_zero),
      UNARY(sinh, 3, exponent),
      UNARY(cosh, 3, exponent),
      UNARY(tanh, 3, near_zero),
      UNARY(erf, 3, small_or_moderate),
      BINARY(fmod, 0, dividend_and_divisor),
      UNARY(sqrt, 1, near_one),
      FUNCTION("rsqrt", 2, near_one, sd::rsqrt, 1 / std::sqrt(x), 0),
      FUNCTION("divide", 1, near_zero, std::divides<>{}, x / y, 0, 1),
      only_drawn(FUNCTION("fma", 1, cancelling_product, sd::fma, std::fma(x, y, z), 0, 1, 2)),
      only_drawn(FUNCTION("lerp", 3, ends_and_share, sd::lerp, std::lerp(x, y, z), 0, 1, 2)),
      UNARY(abs, 0, near_zero),
      UNARY(floor, 0, near_halves),
      UNARY(ceil, 0, near_halves),
      UNARY(trunc, 0, near_halves),
      UNARY(round, 0, near_halves),
      BINARY(copysign, 0, near_zero),
      FUNCTION("fract", 0, near_halves, sd::fract, fraction_of<T>(x), 0),
      FUNCTION("sign", 0, near_zero, sd::sign, sign_of(x), 0),
      any_zero(FUNCTION("min", 0, near_zero, sd::min, std::fmin(x, y), 0, 1)),
      any_zero(FUNCTION("max", 0, near_zero, sd::max, std::fmax(x, y), 0, 1)),
      any_zero(FUNCTION("clamp", 0, near_zero, sd::clamp, std::fmin(std::fmax(x, y), z), 0, 1, 2)),
  };
}

template <class T>
Function function_named(std::string_view name) {
  const std::vector<Function> all = functions<T>();
  return *std::ranges::find(all, name, &Function::name);
}

// Calls and their exact results.
struct Expected {
  std::vector<Arguments> points;
  std::vector<Real> results;

  void add(const Arguments& point, Real result) {
    points.push_back(point);
    results.push_back(result);
  }

  void check(const Function& function) const {
    const std::vector<Real> found = function.evaluate(points);
    REQUIRE(found.size() == results.size());
    const auto wrong = static_cast<std::size_t>(std::ranges::mismatch(found, results).in1 - found.begin());
    if (wrong != found.size()) {
      CAPTURE(function.name, points[wrong][0], points[wrong][1]);
      CHECK(found[wrong] == results[wrong]);
    }
  }
};

template <class T>
std::vector<std::future<Worst>> measure_in_parallel() {
  std::vector<std::future<Worst>> results;
  for (const Function& function : functions<T>()) {
    // The exact functions have no worst case to look for.
    const int batches = function.bound == 0 ? 4 : 64;
    results.push_back(std::async(std::launch::async, measure, function, precision_of<T>, batches, 1 << 16));
  }
  return results;
}

template <class T>
constexpr bool is_near(T found, double truth) {
  return sd::abs(double{found} - truth) <= 4 * double{std::numeric_limits<T>::epsilon()} * sd::abs(truth);
}

template <class T>
constexpr bool is_negative_zero(T x) {
  return x == 0 && sd::copysign(T{1}, x) < 0;
}

template <class T>
constexpr T infinity = std::numeric_limits<T>::infinity();

template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

}  // namespace

TEMPLATE_TEST_CASE("each function is within its bound", "[maths]", float, double) {
  for (const Function& function : functions<TestType>()) {
    const Worst worst = measure(function, precision_of<TestType>, 1, 20000);
    INFO(worst.call);
    CHECK(worst.error <= function.bound);
  }
}

TEST_CASE("the worst errors over millions of points", "[.accuracy]") {
  auto floats = measure_in_parallel<float>();
  auto doubles = measure_in_parallel<double>();
  std::printf("Worst ULP on %s\n%-10s %6s %8s %8s\n", std::string(sd::default_device().name()).c_str(), "function",
              "bound", "float", "double");
  std::size_t row = 0;
  for (const Function& function : functions<float>()) {
    const Worst in_float = floats[row].get();
    const Worst in_double = doubles[row++].get();
    std::printf("%-10s %6.0f %8.2f %8.2f\n", function.name, function.bound, in_float.error, in_double.error);
    CAPTURE(in_float.call, in_double.call);
    CHECK(std::max(in_float.error, in_double.error) <= function.bound);
  }
}

TEMPLATE_TEST_CASE("pow takes negative bases, and round takes halves away from zero", "[maths]", float, double) {
  Expected{{{-1, 1}, {-2, 2}, {-2, 3}, {0, 0}}, {-1, 4, -8, 1}}.check(function_named<TestType>("pow"));
  Expected{{{0.5L}, {2.5L}, {-2.5L}}, {1, 3, -3}}.check(function_named<TestType>("round"));
}

TEMPLATE_TEST_CASE("whole powers of integers are exact", "[maths]", float, double) {
  const Real limit = std::ldexp(1.L, std::numeric_limits<TestType>::digits);
  Expected powers;
  for (Real base = 2; base <= 4096; ++base) {
    Real result = 1;
    for (int power = 0; result <= limit; ++power, result *= base) {
      powers.add({base, static_cast<Real>(power)}, result);
      powers.add({-base, static_cast<Real>(power)}, power % 2 == 0 ? result : -result);
    }
    powers.add({base * base, 0.5L}, base);
  }
  powers.check(function_named<TestType>("pow"));
}

TEMPLATE_TEST_CASE("powers of two and ten have exact logarithms", "[maths]", float, double) {
  using Limits = std::numeric_limits<TestType>;
  Expected powers_of_two;
  Expected binary_logarithms;
  for (Real power = Limits::min_exponent - 1; power < Limits::max_exponent; ++power) {
    powers_of_two.add({power}, std::exp2(power));
    binary_logarithms.add({std::exp2(power)}, power);
  }
  powers_of_two.check(function_named<TestType>("exp2"));
  binary_logarithms.check(function_named<TestType>("log2"));

  Expected decimal_logarithms;
  for (Real power = Limits::min_exponent10; power <= Limits::max_exponent10; ++power) {
    decimal_logarithms.add({std::pow(10.L, power)}, power);
  }
  decimal_logarithms.check(function_named<TestType>("log10"));
}

TEMPLATE_TEST_CASE("the values at zero and the limits are exact", "[maths]", float, double) {
  for (const char* name : {"exp", "cos", "cosh"}) {
    Expected{{{0}, {-0.L}}, {1, 1}}.check(function_named<TestType>(name));
  }
  for (const char* name : {"erf", "tanh"}) {
    Expected{{{30}, {-30}, {HUGE_VALL}, {-HUGE_VALL}}, {1, -1, 1, -1}}.check(function_named<TestType>(name));
  }
  Expected{{{1, std::nanl("")}, {std::nanl(""), 0}, {-1, HUGE_VALL}}, {1, 1, 1}}.check(function_named<TestType>("pow"));
  Expected{{{0.1F, 1e9F, 0}, {1e9F, 0.1F, 1}}, {0.1F, 0.1F}}.check(function_named<TestType>("lerp"));
}

TEMPLATE_TEST_CASE("erf never passes 1", "[maths]", float, double) {
  std::vector<Arguments> points;
  for (int step = 0; step < 40000; ++step) {
    points.push_back({3 + step / 10000.L});
  }
  CHECK(std::ranges::max(function_named<TestType>("erf").evaluate(points)) == 1);
}

TEMPLATE_TEST_CASE("isnan, isinf and isfinite classify every kind of value", "[maths]", float, double) {
  std::vector<TestType> values;
  std::vector<int> classes;
  for (const Real edge : edge_values(precision_of<TestType>)) {
    const auto value = static_cast<TestType>(edge);
    values.push_back(value);
    classes.push_back(std::isnan(value) + 2 * std::isinf(value) + 4 * std::isfinite(value));
  }
  const auto classify = [](auto x) { return sd::isnan(x) + 2 * sd::isinf(x) + 4 * sd::isfinite(x); };
  CHECK(sd::eval(sd::map(classify, sd::Stream<TestType>(values))).to_vector() == classes);
}

// Vulkan promises 2^-11 for the sine and the cosine, and the tangent is their ratio.
TEST_CASE("each fast function approximates its namesake", "[maths]") {
  static constexpr auto approximate = sd::kernel([](sd::In<float> x, sd::Scatter<float, 2> results, sd::Instance it) {
    namespace fast = sd::fast;
    int number = 0;
    for (const auto& result :
         {fast::exp(x), fast::exp2(x), fast::log(x), fast::log2(x), fast::log10(x), fast::pow(x + 1, x), fast::sin(x),
          fast::cos(x), fast::tan(x / 4), fast::sqrt(x), fast::rsqrt(x), fast::divide(x, x + 1)}) {
      results(it.index(0), number++) = result;
    }
  });
  std::vector<float> xs;
  std::vector<double> truths;
  for (double x = 1. / 64; x <= 3; x += 1. / 64) {
    xs.push_back(static_cast<float>(x));
    truths.insert(truths.end(),
                  {std::exp(x), std::exp2(x), std::log(x), std::log2(x), std::log10(x), std::pow(x + 1, x), std::sin(x),
                   std::cos(x), std::tan(x / 4), std::sqrt(x), 1 / std::sqrt(x), x / (x + 1)});
  }
  sd::Stream<float, 2> results(sd::Shape{xs.size(), truths.size() / xs.size()});
  approximate(sd::Stream<float>(xs), results);
  const std::vector<float> found = results.to_vector();
  for (std::size_t i = 0; i < truths.size(); ++i) {
    CAPTURE(i);
    REQUIRE_THAT(found[i], WithinAbs(truths[i], 0x1p-9 * std::max(1.0, std::abs(truths[i]))));
  }
}

TEST_CASE("a fast function is accurate in double", "[maths]") {
  CHECK_THAT(sd::eval(sd::fast::exp(sd::Stream<double>{1.0})).to_vector().at(0), WithinULP(std::numbers::e, 2));
}

TEMPLATE_TEST_CASE("ordinary arguments fold at compile time", "[maths]", float, double) {
  using T = TestType;
  using std::numbers::pi;
  STATIC_REQUIRE(sd::exp(T{0}) == 1);
  STATIC_REQUIRE(is_near(sd::exp(T{1}), std::numbers::e));
  STATIC_REQUIRE(sd::exp2(T{-3}) == T{0.125});
  STATIC_REQUIRE(is_near(sd::log(T{10}), std::numbers::ln10));
  STATIC_REQUIRE(sd::log2(T{1024}) == 10);
  STATIC_REQUIRE(sd::log10(T{1000}) == 3);
  STATIC_REQUIRE(sd::pow(T{-10}, T{3}) == -1000);
  STATIC_REQUIRE(is_near(sd::sin(T{1}), 0.8414709848078965));
  STATIC_REQUIRE(is_near(sd::cos(T{0x1p100}), 0.48917865697472145));
  STATIC_REQUIRE(is_near(sd::tan(T{2}), -2.185039863261519));
  STATIC_REQUIRE(is_near(sd::asin(T{0.5}), pi / 6));
  STATIC_REQUIRE(is_near(sd::acos(T{-1}), pi));
  STATIC_REQUIRE(is_near(sd::atan(T{1}), pi / 4));
  STATIC_REQUIRE(is_near(sd::atan2(T{1}, T{-1}), 3 * pi / 4));
  STATIC_REQUIRE(is_near(sd::sinh(T{2}), 3.626860407847019));
  STATIC_REQUIRE(is_near(sd::cosh(T{2}), 3.7621956910836314));
  STATIC_REQUIRE(is_near(sd::tanh(T{2}), 0.9640275800758169));
  STATIC_REQUIRE(is_near(sd::erf(T{1}), 0.8427007929497149));
  STATIC_REQUIRE(sd::fmod(T{-7.5}, T{2}) == T{-1.5});
  STATIC_REQUIRE(sd::fmod(T{0x1p100}, T{7}) == 2);
  STATIC_REQUIRE(sd::sqrt(T{49}) == 7);
  STATIC_REQUIRE(sd::fast::divide(T{1}, T{4}) == T{0.25});
}

TEMPLATE_TEST_CASE("special arguments fold at compile time", "[maths]", float, double) {
  using T = TestType;
  STATIC_REQUIRE(sd::exp(T{1000}) == infinity<T>);
  STATIC_REQUIRE(sd::exp(-infinity<T>) == 0);
  STATIC_REQUIRE(sd::isnan(sd::exp2(not_a_number<T>)));
  STATIC_REQUIRE(sd::log(T{0}) == -infinity<T>);
  STATIC_REQUIRE(sd::log2(infinity<T>) == infinity<T>);
  STATIC_REQUIRE(sd::isnan(sd::log10(T{-1})));
  STATIC_REQUIRE(sd::pow(-T{0}, T{-3}) == -infinity<T>);
  STATIC_REQUIRE(sd::isnan(sd::pow(T{-2}, T{0.5})));
  STATIC_REQUIRE(is_negative_zero(sd::sin(-T{0})));
  STATIC_REQUIRE(sd::isnan(sd::cos(infinity<T>)));
  STATIC_REQUIRE(is_negative_zero(sd::tan(-T{0})));
  STATIC_REQUIRE(sd::isnan(sd::asin(T{2})));
  STATIC_REQUIRE(sd::isnan(sd::acos(not_a_number<T>)));
  STATIC_REQUIRE(is_near(sd::atan(infinity<T>), std::numbers::pi / 2));
  STATIC_REQUIRE(is_near(sd::atan2(-T{0}, -T{0}), -std::numbers::pi));
  STATIC_REQUIRE(sd::sinh(T{-1000}) == -infinity<T>);
  STATIC_REQUIRE(sd::cosh(-infinity<T>) == infinity<T>);
  STATIC_REQUIRE(sd::tanh(infinity<T>) == 1);
  STATIC_REQUIRE(sd::erf(-std::numeric_limits<T>::max()) == -1);
  STATIC_REQUIRE(sd::isnan(sd::fmod(T{1}, T{0})));
  STATIC_REQUIRE(sd::fmod(T{3}, infinity<T>) == 3);
}

TEST_CASE("host arguments are promoted as in <cmath>, and vectors work per component", "[maths]") {
  STATIC_REQUIRE(std::is_same_v<decltype(sd::exp(1)), double>);
  STATIC_REQUIRE(std::is_same_v<decltype(sd::pow(2.F, 3)), float>);
  const sd::float3 bases{2, -3, 10};
  CHECK(sd::pow(bases, 2) == sd::float3{4, 9, 100});
  CHECK_THAT(sd::sin(std::stod("1e22")), WithinULP(std::sin(1e22), 3));
}

TEST_CASE("a kernel calls maths functions on host constants", "[maths]") {
  const auto scaled = [](auto x) { return sd::pow(x, 2.0) * sd::exp2(3.0) + sd::log10(100.F); };
  const sd::Stream<float> result = sd::eval(sd::map(scaled, sd::Stream<float>{1, -2, 3}));
  CHECK(result.to_vector() == std::vector<float>{10, 34, 74});
}

}  // namespace maths_test
